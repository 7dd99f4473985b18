// Keeps frontmatter valid whatever its variables hold. The file is rendered a second time with a mark for each printed
// value. That text is the YAML which the author meant, and the values go into its parsed fields.

import { isDeepStrictEqual } from "node:util";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Fields } from "../fields.js";
import { isMapping } from "../fields.js";
import { formatFrontmatter } from "../format-frontmatter.js";
import { parseMarkdown } from "../frontmatter.js";
import { parseJsonObject } from "../json.js";
import { PROSE_KEYS } from "../yaml-prose.js";
import { repairFrontmatter } from "../yaml-repair.js";

/** What a tag printed. */
export interface Printed {
  value: unknown;
  text: string;
}

/** Private-use characters, which YAML takes for letters and no filter changes. */
const MARK = /\ue000(\d+)\ue001/g;
const ONLY_A_MARK = /^\ue000(\d+)\ue001$/;
const FRONTMATTER = /^(---[ \t]*\n)((?:.*\n)*?)(?=---[ \t]*(?:\n|$))/;
/** These are text, whatever a value looks like. */
const TEXT_KEYS = [...PROSE_KEYS, "name", "argument-hint"];

export function markFor(index: number): string {
  return `\ue000${index}\ue001`;
}

/** A source up to the end of its frontmatter, if there is Liquid in that. */
export function liquidHead(source: string): string | undefined {
  const end = /\n---[ \t]*(?:\n|$)/.exec(source);
  const head =
    end && /^\s*(?:\{%[\s\S]*?%\}\s*)*?---/.test(source.slice(0, end.index))
      ? source.slice(0, end.index + end[0].length)
      : "";
  return /\{[{%]/.test(head) ? head : undefined;
}

/**
 * `plain` is the file as Liquid renders it, and is the result wherever that means what was meant. `marked` has a mark
 * for each of `printed`. Throws a Failure when a value stands where no quoting could keep the frontmatter valid.
 */
export function withValidFrontmatter(source: SourceFile, plain: string, marked: string, printed: Printed[]): string {
  const fill = (text: string): string =>
    text.replace(MARK, (mark, index) => (printed[index] ? fill(printed[index].text) : mark));
  const [, opening = "", skeleton] = FRONTMATTER.exec(marked) ?? [];
  if (skeleton === undefined || fill(marked) !== plain || fill(skeleton) === skeleton) return plain;
  const { file } = source;

  // A value at the start of a line stands for keys, and not for text.
  const yaml = skeleton.replace(/^\ue000\d+\ue001/gm, fill);
  const { fields, diagnostics: ofAuthor } = repairFrontmatter({ file, text: yaml });
  if (!fields) {
    if (yaml === skeleton) return plain;
    const at = Math.max(0, source.text().search(/^\{\{/m));
    const help = "Write the key yourself, as in `description: {{ vars.text }}`. A value after a key is always safe.";
    throw new Failure(
      diagnostic(
        "template-error",
        "what this prints is not valid as frontmatter",
        locator(file, source.text())(at),
        help,
      ),
    );
  }

  const asRendered = fill(skeleton);
  const rendered = parseMarkdown(file, `---\n${asRendered}---\n`);
  const isWhole =
    rendered.body === "" &&
    !asRendered.includes("---") &&
    isDeepStrictEqual(Object.keys(rendered.fields ?? {}), Object.keys(fields));
  const isBare = (mark: string): boolean => !new RegExp(`["']${mark}|[|>][+-]?\\n\\s*${mark}`).test(yaml);
  const resolve = (value: unknown, asText: boolean): unknown => {
    if (Array.isArray(value)) return value.map((item) => resolve(item, asText));
    if (isMapping(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [fill(key), resolve(item, asText)]));
    if (typeof value !== "string") return value;
    const only = printed[Number(ONLY_A_MARK.exec(value)?.[1])];
    return only && isBare(value) ? typed({ ...only, text: fill(only.text) }, asText) : fill(value);
  };
  const meant = Object.entries(fields).map(([key, value]) => {
    const asText = TEXT_KEYS.includes(key);
    const seen = isWhole ? rendered.fields?.[key] : undefined;
    // A variable may hold a list or a number as YAML text.
    const isYaml =
      !asText && typeof value === "string" && ONLY_A_MARK.test(value) && seen !== undefined && typeof seen !== "string";
    return [fill(key), isYaml ? seen : resolve(value, asText)];
  });
  const wanted: Fields = Object.fromEntries(meant);
  const addsProblems = rendered.diagnostics.length > ofAuthor.length;
  if (isWhole && !addsProblems && isDeepStrictEqual(rendered.fields, wanted)) return plain;
  return `${opening}${formatFrontmatter(wanted)}\n${fill(marked.slice(opening.length + skeleton.length))}`;
}

/** A value that is all of a field keeps its type, and so does what `| json` made of one. */
function typed({ value, text }: Printed, asText: boolean): unknown {
  if (typeof value !== "string") return asText ? text : (value ?? null);
  const parsed = /^["[{]/.test(text) ? parseJsonObject(`{"value":${text}}`) : undefined;
  const isJson = parsed && Object.keys(parsed).length === 1 && (typeof parsed.value === "string" || !asText);
  return isJson ? parsed.value : text;
}
