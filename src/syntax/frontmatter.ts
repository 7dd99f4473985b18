import matter from "gray-matter";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { LIMITS } from "../fs/limits.js";
import type { SourceFile } from "../fs/source-file.js";
import type { YamlText } from "./yaml.js";
import { type PlaceOf, yamlPlaces } from "./yaml-place.js";

export interface Markdown {
  /** Undefined when there is no frontmatter. */
  yaml?: YamlText;
  /** `late`: something precedes the opening `---`, so Claude Code sees no frontmatter. `unclosed`: it never ends. */
  flaw?: "late" | "unclosed";
  body: string;
  bodyLine: number;
}

// Options turn off gray-matter's cache, and this engine leaves the YAML to our own parser.
const SPLIT_ONLY = { language: "yaml", engines: { yaml: (): object => ({}) } };

/** Splits decoded Markdown. Throws a Failure for a language tag, which gray-matter would run as code. */
export function splitFrontmatter(file: string, text: string): Markdown {
  const tag = /^---[ \t]*([A-Za-z][\w-]*)[ \t]*(?:\n|$)/.exec(text)?.[1];
  if (tag !== undefined) {
    const place = { file, line: 1, length: text.split("\n", 1)[0]?.length };
    const help = "Frontmatter is YAML, and opens with `---` alone.";
    throw new Failure(diagnostic("frontmatter-language", `frontmatter in "${tag}" is not allowed`, place, help));
  }
  const start = openingOffset(text);
  if (start === undefined) return { body: text, bodyLine: 1 };
  const rest = text.slice(start);
  const close = /\n---[ \t]*(?:\n|$)/.exec(rest);
  if (!close) return { body: text, bodyLine: 1, ...(start === 0 && { flaw: "unclosed" }) };
  if (close.index > LIMITS.frontmatterChars) {
    const message = `the frontmatter is longer than ${LIMITS.frontmatterChars / 1024} KB`;
    throw new Failure(diagnostic("file-too-large", message, { file, line: 1 }, "Move the long text into the body."));
  }
  const block = matter(`---${rest.slice(rest.indexOf("\n"), close.index + 4)}`, SPLIT_ONLY).matter;
  const firstLine = lineCount(text.slice(0, start)) + 1;
  return {
    yaml: { file, text: `${block.slice(1)}\n`, firstLine },
    body: rest.slice(close.index + close[0].length),
    bodyLine: firstLine + lineCount(rest.slice(0, close.index)),
    ...(start > 0 && { flaw: "late" }),
  };
}

/** Where `---` opens frontmatter: at the top, or after only blank lines and comments when a key follows it. */
function openingOffset(text: string): number | undefined {
  if (/^---[ \t]*\n/.test(text)) return 0;
  const head = text.slice(0, 2000);
  const late = /^---[ \t]*\n(?=(?:name|description):)/m.exec(head)?.index;
  if (late === undefined) return undefined;
  return head
    .slice(0, late)
    .replace(/<!--[^>]*-->|^#.*/gm, "")
    .trim() === ""
    ? late
    : undefined;
}

function lineCount(text: string): number {
  return text.split("\n").length;
}

const places = new WeakMap<SourceFile, PlaceOf>();

/** Finds values in a YAML file, or in the frontmatter of a Markdown file. */
export function placesIn(source: SourceFile): PlaceOf {
  let known = places.get(source);
  if (!known) {
    const { file } = source;
    known = yamlPlaces(() =>
      /\.ya?ml$/.test(file)
        ? { file, text: source.text() }
        : (splitFrontmatter(file, source.text()).yaml ?? { file, text: "" }),
    );
    places.set(source, known);
  }
  return known;
}
