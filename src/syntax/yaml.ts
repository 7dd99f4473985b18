import { type Document, isScalar, parseDocument, visit, type YAMLError } from "yaml";
import { attempt, type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { locator } from "../diagnostics/position.js";
import { LIMITS } from "../fs/limits.js";
import type { SourceFile } from "../fs/source-file.js";
import { type Fields, isMapping } from "./fields.js";
import { parsePlainYaml } from "./plain-yaml.js";

/** YAML text and where it stands: a whole file, or the frontmatter of one. */
export interface YamlText {
  file: string;
  text: string;
  firstLine?: number;
}

export interface ParsedYaml {
  /** Undefined when the text is not a valid mapping. */
  data?: Fields;
  diagnostics: Diagnostic[];
}

const PROSE_KEYS = "description title usage usageGuidance cliDescription when_to_use initialPrompt".split(" ");
const PROSE_LINE = new RegExp(`^(${PROSE_KEYS.join("|")}):[ \\t]+(\\S.*)$`, "gm");

/** Parses a mapping. Prose that is invalid only for want of quotes is read as one string, as Claude Code reads it. */
export function parseYaml(source: YamlText): ParsedYaml {
  const first = parseMapping(source);
  if (first.data) return { data: first.data, diagnostics: cutValues(source) };
  const { text, diagnostics } = quoteProse(source);
  if (diagnostics.length === 0) return first;
  const second = parseMapping({ ...source, text });
  return { data: second.data, diagnostics: [...diagnostics, ...cutValues({ ...source, text }), ...second.diagnostics] };
}

/** Reads and parses a YAML file, adding what is wrong with it to `diagnostics`. */
export function readYaml(source: SourceFile, diagnostics: Diagnostic[]): Fields | undefined {
  const parsed = attempt(diagnostics, () => parseYaml({ file: source.file, text: source.text() }));
  diagnostics.push(...(parsed?.diagnostics ?? []));
  return parsed?.data;
}

/** Parses a mapping with no allowance for missing quotes. */
export function parseMapping(source: YamlText): ParsedYaml {
  const quick = parsePlainYaml(source.text);
  if (quick) return { data: quick, diagnostics: [] };
  const locate = locator(source.file, source.text, source.firstLine);
  const fail = (message: string, help: string, offset = 0): ParsedYaml => ({
    diagnostics: [diagnostic("invalid-yaml", message, locate(offset), help)],
  });
  const deep = tooDeep(source.text);
  if (deep !== undefined) return fail(`YAML nests deeper than ${LIMITS.yamlDepth} levels`, "Flatten it.", deep);
  const document = parseYamlDocument(source.text);
  // Later errors mostly follow from the first.
  const [error] = document.errors;
  const pasted = error || isScalar(document.contents) ? pastedText(source.text) : undefined;
  if (pasted) return fail(...pasted);
  if (error) return fail(`invalid YAML: ${describe(error)}`, adviceFor(error), offsetOf(error, source.text));
  // The caches are JSON, which would turn `.inf` and `.nan` into null, so those stay text.
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "number" && !Number.isFinite(node.value)) node.value = node.source;
    },
  });
  try {
    const data: unknown = document.toJS({ maxAliasCount: 100_000 }) ?? {};
    if (!isMapping(data)) return fail("expected keys and values", "Write each line as `key: value`.");
    if (withinLimits(data)) return { data, diagnostics: [] };
  } catch (problem) {
    const alias = /Unresolved alias.*: (.*)/.exec(String(problem))?.[1];
    const help = "Define it earlier with `&`, or put the value in quotes.";
    if (alias) return fail(`invalid YAML: no anchor is named "${alias}"`, help, source.text.indexOf(`*${alias}`));
    if (/merge/i.test(String(problem)))
      return fail("invalid YAML: `<<` needs a mapping", "Merge a mapping.", source.text.indexOf("<<"));
  }
  const offset = Math.max(0, source.text.lastIndexOf("*"));
  return fail("YAML aliases expand too far, or into themselves", "Write the values out.", offset);
}

export function parseYamlDocument(text: string): Document.Parsed {
  return parseDocument(text, { merge: true, prettyErrors: false, logLevel: "silent", resolveKnownTags: false });
}

/** Where a run of openers passes the limit. Checked first, because the parser recurses. */
function tooDeep(text: string): number | undefined {
  return new RegExp(`(?:[[{][ \\n]{0,80}|[-?] ){${LIMITS.yamlDepth}}`).exec(text)?.index;
}

function withinLimits(data: unknown): boolean {
  let count = 0;
  const visit = (value: unknown, depth: number): boolean =>
    ++count <= LIMITS.yamlValues &&
    depth <= LIMITS.yamlDepth &&
    (typeof value !== "object" || value === null || Object.values(value).every((child) => visit(child, depth + 1)));
  return visit(data, 0);
}

function quoteProse({ file, text, firstLine }: YamlText): { text: string; diagnostics: Diagnostic[] } {
  const locate = locator(file, text, firstLine);
  const diagnostics: Diagnostic[] = [];
  const quoted = text.replace(PROSE_LINE, (line: string, key: string, value: string, offset: number) => {
    if (/^["'[{|>]/.test(value) || parseMapping({ file, text: line }).data) return line;
    const place = locate(offset + line.length - value.length, value.length);
    const message = `${key} is not valid YAML without quotes, and was read as one string`;
    diagnostics.push(diagnostic("yaml-needs-quotes", message, place, "Put the value in double quotes."));
    return `${key}: ${JSON.stringify(value.trimEnd())}`;
  });
  return { text: quoted, diagnostics };
}

/** A quick look, which spares a second parse of a file whose comments all stand elsewhere. */
function commentFollowsProse(text: string): boolean {
  let lastKey = "";
  for (const [, key] of text.matchAll(/\b(\w{1,20}):(?=\s)|(?<=\S)[ \t]+#/g)) {
    if (key !== undefined) lastKey = key;
    else if (PROSE_KEYS.includes(lastKey)) return true;
  }
  return false;
}

function cutValues({ file, text, firstLine }: YamlText): Diagnostic[] {
  if (!text.includes(" #") || !commentFollowsProse(text)) return [];
  const found: Diagnostic[] = [];
  const locate = locator(file, text, firstLine);
  visit(parseYamlDocument(text), {
    Pair(_, { key, value }) {
      if (!PROSE_KEYS.includes(String(key)) || !isScalar(value) || value.type !== "PLAIN" || !value.range) return;
      const [start, end] = value.range;
      // A comment that is set off by two spaces and followed by one was meant as a comment.
      const comment = start === end ? /[ \t]*(#\S.*)/y : /(?: (?=#)|[ \t]+(?=#\S))(#.*)/y;
      comment.lastIndex = end;
      const cut = comment.exec(text)?.[1];
      if (cut === undefined) return;
      const place = locate(comment.lastIndex - cut.length, cut.length);
      const help = "Put the value in double quotes to keep all of it.";
      found.push(diagnostic("yaml-comment-cut", `YAML takes the rest of this ${key} for a comment`, place, help));
    },
  });
  return found;
}

/** What copying from a web page or a chat leaves in YAML, and the parser's own message would not name. */
function pastedText(text: string): [message: string, help: string, offset: number] | undefined {
  if (text.startsWith("```")) return ["invalid YAML: this is a Markdown code fence", "Remove both of its lines.", 0];
  const lead = /^ *(?:-|(?:- )?[\w-]+:)?\u00a0/m.exec(text);
  if (!lead) return undefined;
  const help = "Replace each no-break space (U+00A0) with an ordinary one.";
  return ["invalid YAML: this is a no-break space", help, lead.index + lead[0].length - 1];
}

function describe({ code, message }: YAMLError): string {
  if (code === "DUPLICATE_KEY") return "this key is given twice";
  if (code === "MULTIPLE_DOCS") return "a second document starts here";
  return message.charAt(0).toLowerCase() + message.slice(1);
}

function adviceFor({ code }: YAMLError): string {
  if (code === "TAB_AS_INDENT") return "Indent with spaces.";
  if (code === "DUPLICATE_KEY") return "Keep one of the two.";
  if (code === "MULTIPLE_DOCS") return "Remove the `---` line.";
  if (code === "BAD_DQ_ESCAPE") return "Double the backslash, or use single quotes.";
  return "Check the indentation, close every quote and bracket, and quote any value that holds `: `.";
}

/** An error at the very end, such as an open quote, is shown on the last line that has text. */
function offsetOf(error: YAMLError, text: string): number {
  return Math.min(error.pos[0], Math.max(0, text.trimEnd().length - 1));
}
