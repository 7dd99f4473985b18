import { isDeepStrictEqual } from "node:util";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import { attempt, Collector, type Result } from "../../diagnostics/result.js";
import type { SourceFile } from "../../fs/source-file.js";
import { isLiquid } from "../../fs/source-file.js";
import { withOneLineEnd } from "../../fs/text.js";
import type { Fields } from "../../syntax/fields.js";
import { formatFrontmatter } from "../../syntax/format-frontmatter.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { section } from "../../syntax/liquid/engine.js";
import type { Renderer } from "../../syntax/liquid/renderer.js";
import { checkText } from "../checks/text.js";
import type { IdReference } from "../lookup.js";
import { placesFor, type RenderContext } from "../render-context.js";
import { checkRendered, type Piece, type RenderedParts } from "./check-rendered.js";
import type { MergedAgent } from "./merge.js";
import { PARTIAL_NAMES, PARTIAL_TAGS, PARTIALS, RENAMED_PARTIALS } from "./partials.js";
import { sanitizePartial } from "./sanitize.js";
import { type AgentMetadata, agentVariable, type Qualifier, withContent } from "./variables.js";

/** All that one agent's text is made from, other than the templates and the project's variables. */
export interface AgentInputs extends Pick<MergedAgent, "partials" | "body" | "vars" | "prepend" | "append"> {
  metadata: AgentMetadata;
  sanitize: boolean;
  template: string;
  /** For each of the metadata's skills whose text goes into the prompt. `once` is false under `preload: both`. */
  embedded: ({ source: SourceFile; text(): string; once: boolean } | undefined)[];
  qualifier?: Qualifier;
}

export interface RenderedAgent extends RenderedParts {
  text: string;
}

type Context = Pick<RenderContext, "renderer" | "shared" | "partials">;

/** Sanitizes, renders and checks one agent's text. */
export function renderAgent(agent: AgentInputs, context: Context): Result<RenderedAgent | undefined> {
  const { metadata, template, embedded, qualifier } = agent;
  const { renderer } = context;
  const found = new Collector();
  const skills = metadata.skills.map((skill, index) => withContent(skill, embedded[index]?.text() ?? ""));
  const preloadedSkills = skills.filter((skill) => skill.preloaded);
  const frontmatter = formatFrontmatter(metadata.fields);
  const scope: Fields = {
    frontmatter,
    agent: agentVariable(metadata),
    skills,
    preloadedSkills,
    dynamicSkills: skills.filter((skill) => !skill.preloaded),
    preloadedSkillIds: preloadedSkills.map((skill) => skill.id),
    vars: { ...context.shared.vars, ...agent.vars },
    project: context.shared.project,
    client: context.shared.client,
  };

  const partials = PARTIAL_NAMES.map((name) => {
    const source = agent.partials[name];
    if (!source) return NO_PIECE;
    const known = isLiquid(source) ? undefined : context.partials?.[agent.sanitize ? "sanitized" : "verbatim"];
    const piece = known?.get(source) ?? readPartial(agent, renderer, source, scope);
    known?.set(source, piece);
    return found.take(piece);
  });
  if (!partials.every((piece) => piece !== undefined)) return found.result(undefined);
  for (const { variable, index } of PARTIAL_VARIABLES) scope[variable] = partials[index]?.text;
  const body = agent.body && found.take(readBody(agent, renderer, agent.body, scope));
  const before = found.take(renderFragments(agent.prepend, renderer, scope));
  const after = found.take(renderFragments(agent.append, renderer, scope));
  if ((agent.body && body === undefined) || before === undefined || after === undefined) return found.result(undefined);

  const needsTemplate = body === undefined || skills.length > 0;
  const rendered = needsTemplate ? found.take(attempt(() => renderer.render(template, scope))) : "";
  if (rendered === undefined) return found.result(undefined);
  const output =
    body === undefined
      ? withOneLineEnd(rendered.trimStart())
      : joinSingleFile(frontmatter, body, rendered.trim(), partials);

  const source = renderer.template(template);
  const parts = found.take(
    checkRendered({
      output,
      fields: metadata.fields,
      frontmatter,
      pieces: [
        ...partials,
        { text: body?.trim() ?? "", mayHaveProblems: true },
        // A skill's own problems are reported once, at the skill.
        ...skills.map(({ content }) => ({ text: content, mayHaveProblems: true })),
      ],
      preloaded: skills
        .map(({ id, content }, index) => ({ id, content, once: embedded[index]?.once }))
        .filter(({ once }) => once !== undefined),
      keepDelimiters: !agent.sanitize,
      template: { file: source.file, line: 1 },
      findInTemplates: (text) => renderer.find(text, source),
    }),
  );
  if (!parts) return found.result({ text: output, fields: {}, body: output });
  const whole = around(parts.body, before, after);
  const text = whole === parts.body ? output : output.slice(0, output.length - parts.body.length) + whole;
  const result = { text, fields: parts.fields, body: whole };
  return found.result(qualifier ? qualified(result, qualifier) : result);
}

/** Each variable that holds a partial, and which of `PARTIAL_NAMES` that is. */
const PARTIAL_VARIABLES = [
  ...PARTIAL_NAMES.map((name) => [PARTIALS[name], name] as const),
  ...Object.entries(RENAMED_PARTIALS),
].map(([variable, name]) => ({ variable, index: PARTIAL_NAMES.indexOf(name) }));

const NO_PIECE: Piece = { text: "", mayHaveProblems: false };

/** Partials that were added to a single file stand where, and in the tags that, the built-in template gives them. */
function joinSingleFile(frontmatter: string, body: string, skillSection: string, partials: Piece[]): string {
  const sections = PARTIAL_NAMES.map((name, index) => section(partials[index]?.text, PARTIAL_TAGS[name]).trim());
  const workflow = PARTIAL_NAMES.indexOf("workflow");
  const [before, after] = [sections.slice(0, workflow), [skillSection, ...sections.slice(workflow)]];
  return `---\n${frontmatter}\n---${around(`\n${body}`, paragraphs(before), paragraphs(after))}`;
}

function paragraphs(texts: string[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** `body` starts with the line end of the closing `---`. */
function around(body: string, before: string, after: string): string {
  const start = before === "" ? body : `\n${before}\n\n${body.replace(/^\s*\n/, "")}`;
  return after === "" ? start : `${start}${start.endsWith("\n") && start !== "\n" ? "\n" : "\n\n"}${after}\n`;
}

function renderFragments(names: IdReference[], all: Renderer, scope: Fields): Result<string | undefined> {
  const found = new Collector();
  if (names.length === 0) return found.result("");
  const texts = names.map(({ id, place }) => {
    const renderer = all.at(place);
    const text = found.take(attempt(() => renderer.render(id, scope)));
    if (text !== undefined)
      found.add(checkText(text, placesFor(renderer, renderer.template(id), text), { keepDelimiters: true }));
    return text?.replace(/^\s*\n/, "").trimEnd();
  });
  return found.result(texts.every((text) => text !== undefined) ? paragraphs(texts) : undefined);
}

/**
 * Qualifies the names in the rendered prose, and in fields that the template added. The other fields were qualified
 * before.
 */
function qualified({ text, fields, body }: RenderedAgent, qualifier: Qualifier): RenderedAgent {
  const [wanted, prose] = [qualifier.fields(fields), qualifier.text(body)];
  const head = isDeepStrictEqual(wanted, fields)
    ? text.slice(0, text.length - body.length)
    : `---\n${formatFrontmatter(wanted)}\n---`;
  return { text: head + prose, fields: wanted, body: prose };
}

function readPartial(
  { sanitize }: AgentInputs,
  renderer: Renderer,
  source: SourceFile,
  scope: Fields,
): Result<Piece | undefined> {
  const found = new Collector();
  const raw = found.take(attempt(() => renderer.text(source, scope)));
  if (raw === undefined) return found.result(undefined);
  // Delimiters that a .liquid file prints, as under {% raw %}, are there on purpose.
  const strip = sanitize && !source.file.endsWith(".liquid");
  const check = (text: string): Diagnostic[] =>
    checkText(text, placesFor(renderer, source, text), { keepDelimiters: !strip });
  const ofRaw = check(raw);
  // Without a problem, it has no delimiter to strip.
  const text = strip && ofRaw.length > 0 ? found.take(sanitizePartial(raw, locator(source.file, raw))) : raw;
  const problems = text === raw ? ofRaw : check(text);
  found.add(problems);
  // Leading spaces may be an indented block, so only blank lines are trimmed there.
  const start = text.lastIndexOf("\n", text.length - text.trimStart().length) + 1;
  return found.result({
    text: text.slice(start).trimEnd(),
    mayHaveProblems: problems.length > 0 || (!strip && /\{[{%]/.test(text)),
  });
}

function readBody(
  { sanitize }: AgentInputs,
  renderer: Renderer,
  source: SourceFile,
  scope: Fields,
): Result<string | undefined> {
  const { value: text, diagnostics } = attempt(() => renderer.markdown(source, scope));
  if (text === undefined) return { value: undefined, diagnostics };
  const { body, bodyLine } = parseMarkdown(source.file, text);
  const keepDelimiters = !sanitize || isLiquid(source);
  return { value: body, diagnostics: checkText(body, placesFor(renderer, source, body, bodyLine), { keepDelimiters }) };
}
