import { type Document, isScalar, parseDocument, visit, type YAMLError } from "yaml";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { type Locate, locator } from "../diagnostics/position.js";
import type { Result } from "../diagnostics/result.js";
import { LIMITS } from "../fs/limits.js";
import { type Fields, isMapping } from "./fields.js";
import { asFatal, checkMergeMarkers } from "./merge-markers.js";
import { parsePlainYaml } from "./plain-yaml.js";

/** YAML text and where it stands: a whole file, or the frontmatter of one. */
export interface YamlText {
  file: string;
  text: string;
  firstLine?: number;
}

/** Parses a mapping with no allowance for missing quotes. With `lastKeyWins`, a repeated key is only a warning. */
export function parseMapping(source: YamlText, { lastKeyWins = false } = {}): Result<Fields | undefined> {
  const locate = locator(source.file, source.text, source.firstLine);
  const merges = checkMergeMarkers(source.text, locate);
  if (merges.length > 0) return { value: undefined, diagnostics: asFatal(merges) };
  const quick = parsePlainYaml(source.text);
  if (quick) return { value: quick, diagnostics: [] };
  const fail = (message: string, help: string, offset = 0): Result<undefined> => ({
    value: undefined,
    diagnostics: [diagnostic("invalid-yaml", message, locate(offset), help)],
  });
  const deep = tooDeep(source.text);
  if (deep !== undefined) return fail(`YAML nests deeper than ${LIMITS.yamlDepth} levels`, "Flatten it.", deep);
  const document = parseYamlDocument(source.text);
  // Later errors mostly follow from the first.
  const error = document.errors.find(({ code }) => !lastKeyWins || code !== "DUPLICATE_KEY");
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
    if (withinLimits(data)) return { value: data, diagnostics: repeatedKeys(document, locate) };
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

/** Warns at each key that a later one overrules. */
function repeatedKeys(document: Document, locate: Locate): Diagnostic[] {
  const found: Diagnostic[] = [];
  if (document.errors.length === 0) return found;
  visit(document, {
    Map(_, { items }) {
      const last = new Map(items.map((pair) => [String(pair.key), pair]));
      for (const pair of items) {
        if (last.get(String(pair.key)) === pair || !isScalar(pair.key)) continue;
        const [start = 0, end = start] = pair.key.range ?? [];
        const message = `\`${pair.key}\` is given again below, and Claude Code reads only the last`;
        found.push(diagnostic("frontmatter-ignored", message, locate(start, end - start), "Keep one of them."));
      }
    },
  });
  return found;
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

/** Explains characters that were pasted from a web page or a chat, which the parser's own message would not name. */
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
