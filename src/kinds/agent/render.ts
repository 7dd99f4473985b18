import { attemptInto, type Diagnostic, Failure, hasErrors } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import { sha256 } from "../../fs/hash.js";
import type { SourceFile } from "../../fs/source-file.js";
import { encode } from "../../fs/text.js";
import type { Artifact } from "../../output/artifact.js";
import { cachedArtifact } from "../../output/cached-artifact.js";
import type { ResolvedAgent } from "../../project/resolve.js";
import type { Fields } from "../../syntax/fields.js";
import { formatFrontmatter } from "../../syntax/format-frontmatter.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { maskCode } from "../../syntax/markdown/mask.js";
import { checkText } from "../checks/text.js";
import { type CompileContext, placesFor } from "../render-context.js";
import { checkRendered, type Piece } from "./check-rendered.js";
import { PARTIAL_NAMES, PARTIALS } from "./read.js";
import { sanitizePartial } from "./sanitize.js";
import { type AgentMetadata, agentMetadata, agentVariable } from "./variables.js";

interface Job {
  agent: ResolvedAgent;
  metadata: AgentMetadata;
  sanitize: boolean;
  template: string;
  context: CompileContext;
}

/** Sanitizes, renders and validates one agent. */
export function compileAgent(agent: ResolvedAgent, context: CompileContext, into: Diagnostic[]): Artifact[] {
  const { config, cache, renderer, target } = context;
  const sanitize = agent.settings.sanitize ?? config.sanitize ?? true;
  // A single-file agent is its own frame, and only its skills are rendered.
  const template = agent.body ? "skills" : (agent.settings.template ?? "agent");
  if (!attemptInto(into, () => renderer.template(template, () => agent.placeOf("template")))) return [];
  // Outside the cache, because these warnings can point into the config, whose lines move.
  const metadata = agentMetadata(agent, sanitize, target, into);
  const sources = [agent.body, ...Object.values(agent.partials)].map(
    (source) => source && `${source.file} ${source.stamp}`,
  );
  const skills = agent.skills.map(({ skill, delivery }) => `${delivery} ${skill.definition.source.stamp}`);
  const stamp = sha256(JSON.stringify([context.stamp, metadata, sanitize, template, agent.vars, sources, skills]));
  const make = (found: Diagnostic[]): Buffer => encode(render({ agent, metadata, sanitize, template, context }, found));
  return cachedArtifact(
    cache,
    { path: `agents/${agent.id}.md`, origin: agent.chain[0].source.file, stamp, make },
    into,
  );
}

function render(job: Job, into: Diagnostic[]): string {
  const { agent, metadata, template, context } = job;
  const { renderer } = context;
  const skills = agent.skills.map(({ skill }, index) => {
    const variable = metadata.skills[index] as AgentMetadata["skills"][number];
    return { ...variable, content: variable.embedded ? skill.body() : "" };
  });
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
  };

  const pieces: Piece[] = [];
  const unreadable: Diagnostic[] = [];
  const texts = PARTIAL_NAMES.map((name) => {
    const source = agent.partials[name];
    const piece = source && attemptInto(unreadable, () => readPartial(job, source, scope, into));
    if (piece) pieces.push(piece);
    return [PARTIALS[name], piece?.text ?? ""];
  });
  if (hasErrors(unreadable)) throw new Failure(unreadable);
  Object.assign(scope, Object.fromEntries(texts));
  // A skill's own problems are reported once, at the skill.
  for (const { content } of skills) if (content) pieces.push({ text: content, faulty: true });

  let output: string;
  if (agent.body) {
    const body = readBody(job, agent.body, pieces, into);
    const added = skills.length > 0 ? renderer.render(template, scope).trim() : "";
    const gap = body.endsWith("\n") ? "\n" : "\n\n";
    output = `---\n${frontmatter}\n---\n${body}${added && `${gap}${added}\n`}`;
  } else {
    output = trimToLine(renderer.render(template, scope));
  }

  const source = renderer.template(template);
  const problems = checkRendered({
    output,
    fields: metadata.fields,
    pieces,
    preloaded: skills.flatMap(({ id, embedded, content }, index) =>
      embedded ? { id, content, once: agent.skills[index]?.delivery !== "both" } : [],
    ),
    keepDelimiters: !job.sanitize,
    template: { file: source.file, line: 1 },
    findInTemplates: (text) => renderer.find(text, source),
  });
  for (const fault of problems) into.push(fault);
  return output;
}

/** Trims, and ends with one newline. Slicing spares a copy of the whole prompt. */
function trimToLine(text: string): string {
  const trimmed = text.trimStart();
  const end = trimmed.trimEnd().length;
  return trimmed[end] === "\n" ? trimmed.slice(0, end + 1) : `${trimmed.slice(0, end)}\n`;
}

function readPartial(
  { sanitize, context: { renderer } }: Job,
  source: SourceFile,
  scope: Fields,
  into: Diagnostic[],
): Piece {
  const raw = renderer.text(source, scope);
  // Delimiters that a .liquid file prints, as under {% raw %}, are there on purpose.
  const strip = sanitize && !source.file.endsWith(".liquid");
  const found = maskCode(raw);
  const text = strip ? sanitizePartial(raw, locator(source.file, raw), into, found) : raw;
  const masked = text === raw ? found : maskCode(text);
  const problems = checkText(text, placesFor(renderer, source, text), { keepDelimiters: !strip, masked });
  for (const fault of problems) into.push(fault);
  // Leading spaces may be an indented block, so only blank lines are trimmed there.
  const start = text.lastIndexOf("\n", text.length - text.trimStart().length) + 1;
  return { text: text.slice(start).trimEnd(), faulty: problems.length > 0 || !strip };
}

function readBody({ sanitize }: Job, source: SourceFile, pieces: Piece[], into: Diagnostic[]): string {
  const { body, bodyLine } = parseMarkdown(source.file, source.text());
  for (const fault of checkText(body, locator(source.file, body, bodyLine), { keepDelimiters: !sanitize }))
    into.push(fault);
  pieces.unshift({ text: body.trim(), faulty: true });
  return body;
}
