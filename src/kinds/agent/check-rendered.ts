import { type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import type { Result } from "../../diagnostics/result.js";
import type { Fields } from "../../syntax/fields.js";
import type { Range } from "../../syntax/markdown/masked.js";
import { parseMapping } from "../../syntax/yaml.js";
import { checkText } from "../checks/text.js";
import { listField } from "../list-field.js";

/** A partial or a skill's text in a prompt, which has been checked in its own file. */
export interface Piece {
  text: string;
  /** Set when it has, or may have, problems that must not be blamed on the template. */
  mayHaveProblems: boolean;
}

export interface Rendered {
  output: string;
  fields: Fields;
  /** Those fields as YAML, which is known to read back the same. */
  frontmatter: string;
  pieces: Piece[];
  /** The skills to embed. `once` is false under `preload: both`. */
  preloaded: { id: string; content: string; once?: boolean }[];
  keepDelimiters: boolean;
  /** The template's first line. */
  template: Place;
  /** Where a template holds this text, if one does. */
  findInTemplates(text: string): Place | undefined;
}

const LISTS = new Set(["tools", "disallowedTools", "skills"]);
const FRONTMATTER_HELP = "Start the template with three lines: `---`, `{{ frontmatter }}` and `---`.";

/** A rendered agent's frontmatter, and all that follows its closing `---`. */
export interface RenderedParts {
  fields: Fields;
  body: string;
}

/** Checks a rendered agent. Its partials were checked before, so any problem found here is the template's. */
export function checkRendered(rendered: Rendered): Result<RenderedParts | undefined> {
  const { output, fields, frontmatter, template } = rendered;
  // As the client reads it: from a first line of `---` to the next `---`, wherever that stands.
  const end = /^--- *\n/.test(output) ? output.indexOf("---", 3) : -1;
  const yaml = end === -1 ? undefined : output.slice(output.indexOf("\n") + 1, end);
  const seen = yaml === `${frontmatter}\n` ? fields : yaml && parseMapping({ file: "", text: yaml }).value;
  if (!seen) {
    const message = yaml
      ? "the template writes frontmatter that is not valid YAML"
      : "the template writes no frontmatter";
    return { value: undefined, diagnostics: [diagnostic("frontmatter-changed", message, template, FRONTMATTER_HELP)] };
  }
  const body = output.slice(end + 3);
  const changed = Object.keys(fields).filter((key) => !survives(key, fields[key], seen[key]));
  const found = changed.map((key) => {
    const message = `the template ${seen[key] === undefined ? "loses" : "changes"} the field "${key}" of "${fields.name}"`;
    return diagnostic("frontmatter-changed", message, template, FRONTMATTER_HELP);
  });
  found.push(...checkPreloads(rendered, body, listField(seen.skills) ?? []), ...checkTemplateText(rendered, body));
  return { value: { fields: seen, body }, diagnostics: found };
}

function survives(key: string, wanted: unknown, seen: unknown): boolean {
  if (wanted === seen) return true;
  const [before, after] = LISTS.has(key) ? [listField(wanted), listField(seen)] : [wanted, seen];
  // A template may list more skills than the compiler did.
  if (key === "skills" && Array.isArray(before))
    return before.every((id) => (after as string[] | undefined)?.includes(id));
  return JSON.stringify(before) === JSON.stringify(after);
}

function checkPreloads({ preloaded, fields, template }: Rendered, body: string, listed: string[]): Diagnostic[] {
  return preloaded.flatMap(({ id, content, once }) => {
    const embedded = content !== "" && (body.includes(content) || body.includes(longestLine(content)));
    if (embedded && once && listed.includes(id)) {
      const message = `the template both embeds and lists "${id}", so a subagent reads it twice`;
      return diagnostic(
        "preload-twice",
        message,
        template,
        "Write `{{ frontmatter }}`, which lists only what is not embedded.",
      );
    }
    if (embedded || listed.includes(id) || content === "") return [];
    const message = `the template neither embeds nor lists "${id}", which is preloaded for "${fields.name}"`;
    return diagnostic(
      "preload-lost",
      message,
      template,
      'Add {% render "skills" %} to it, or set `preload: frontmatter`.',
    );
  });
}

/** A template may indent or quote a skill, and its longest line still shows that it is there. */
function longestLine(text: string): string {
  return text.split("\n").reduce((longest, line) => (line.trim().length > longest.length ? line.trim() : longest), "");
}

/** Checks the prompt with its pieces cut out, so that their problems are not reported a second time. */
function checkTemplateText(
  { pieces, keepDelimiters, template, findInTemplates }: Rendered,
  body: string,
): Diagnostic[] {
  const cuts: Range[] = [];
  for (const { text, mayHaveProblems } of pieces) {
    // Don't cut out a short piece that has no problems: the match might be in the template's own text.
    if (text === "" || (text.length < 64 && !mayHaveProblems)) continue;
    const at = findOutsideCuts(body, text, cuts);
    if (at !== -1) cuts.push([at, at + text.length]);
    else if (mayHaveProblems) return [];
  }
  cuts.sort((a, b) => a[0] - b[0]);
  const frame = [...cuts, [body.length]]
    .map(([start], index) => body.slice(cuts[index - 1]?.[1] ?? 0, start))
    .join("text");
  let lines: string[] | undefined;
  return checkText(frame, locator(undefined, frame), { keepDelimiters }).flatMap((entry) => {
    lines ??= frame.split("\n");
    const start = (entry.column ?? 1) - 1;
    const place = findInTemplates(lines[(entry.line ?? 1) - 1]?.slice(start, start + (entry.length ?? 1)) ?? "");
    // A warning whose text is in no template came from a description. Drop it rather than point at the wrong file.
    if (!place && entry.severity === "warning") return [];
    return diagnostic(entry.code, entry.message, place ?? template, entry.help);
  });
}

/** Where `text` stands in `body`, clear of `cuts`. Pieces mostly come in order, so it looks after the last cut first. */
function findOutsideCuts(body: string, text: string, cuts: Range[]): number {
  // A piece that is only `example` must not be found within `<examples>`.
  const isWhole = (at: number): boolean =>
    !/[\w<]$|<\/$/.test(body.slice(Math.max(0, at - 2), at)) && !/\w/.test(body[at + text.length] ?? "");
  const fits = (at: number): boolean =>
    isWhole(at) && cuts.every(([start, end]) => at >= end || at + text.length <= start);
  const next = body.indexOf(text.slice(0, 6), cuts.at(-1)?.[1]);
  if (next !== -1 && body.slice(next, next + text.length) === text && fits(next)) return next;
  let at = body.indexOf(text);
  while (at !== -1 && !fits(at)) at = body.indexOf(text, at + text.length);
  return at;
}
