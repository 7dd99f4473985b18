import { Document, isScalar, Scalar, visit } from "yaml";
import type { Fields } from "./fields.js";
import { isMapping } from "./fields.js";
import { unicodeEscape } from "./unicode-escape.js";

/** Text that every YAML reader, old or new, takes for a string without quotes. */
const PLAIN = /^[A-Za-z](?:[\w .,;/()'+=?!*@&\u00a1-\u2027\u2030-\ud7ff-]|:(?! |$))*(?<! )$/;
const KEYWORD = /^(?:true|false|null|yes|no|on|off|y|n)$/i;

/** What JSON leaves raw but YAML may not, and any `---`, at which Claude Code would end the frontmatter. */
const UNSAFE = /-(?=--)|[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

function isPlain(text: string): boolean {
  return PLAIN.test(text) && !KEYWORD.test(text) && !text.includes("---");
}

/** YAML that Claude Code reads back exactly: one line a value, never folded. There is no final newline. */
export function formatFrontmatter(fields: Fields): string {
  return Object.entries(fields)
    .map(([key, value]) => formatField(key, value))
    .join("\n");
}

function formatField(key: string, value: unknown): string {
  if (isPlain(key) && key.length < 100) {
    if (typeof value === "boolean" || (typeof value === "string" && isPlain(value))) return `${key}: ${value}`;
    const pairs = isMapping(value) ? Object.entries(value) : [];
    // Such as the tools that an agent is denied. The general writer is slow.
    if (
      pairs.length > 0 &&
      pairs.every(([name, item]) => /^[\w*]{1,100}$/.test(name) && typeof item === "string" && isPlain(item))
    )
      return `${key}:${pairs.map(([name, item]) => `\n  ${isPlain(name) ? name : `"${name}"`}: ${item}`).join("")}`;
    if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === "string" && isPlain(item))) {
      return `${key}:${value.map((item) => `\n  - ${item}`).join("")}`;
    }
  }
  const document = new Document({ [key]: value }, { aliasDuplicateObjects: false });
  visit(document, (_, node) => {
    if (isScalar(node) && typeof node.value === "string")
      node.type = isPlain(node.value) ? Scalar.PLAIN : Scalar.QUOTE_DOUBLE;
  });
  // Only quoted scalars can hold these characters, so an escape is valid wherever one is found.
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .trimEnd()
    .replace(UNSAFE, (char) => (char === "-" ? "\\x2d" : unicodeEscape(char)));
}
