import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Locate } from "../../diagnostics/position.js";
import { LIMITS } from "../../fs/limits.js";
import { indentedCode } from "../../syntax/markdown/mask.js";
import { Masked, type Range } from "../../syntax/markdown/masked.js";
import { findTags, type Tag, unmatchedTags } from "../../syntax/markdown/tags.js";

/** Names that stand for a value to fill in, as in a line holding only `<filename>`. */
const STAND_IN = /^(?:your[-_].*|.*(?:name|path|url)|.*[-_](?:id|here))$/i;

const NESTING = "A fence that holds other fences needs more backticks than they have.";

/** Checks that tags balance and fences close. */
export function checkXml(masked: Masked, locate: Locate): Diagnostic[] {
  const { text, inert, fences, openFence } = masked;
  const found: Diagnostic[] = [];
  if (openFence !== undefined) {
    const help = `Close it. ${NESTING}`;
    found.push(diagnostic("broken-fence", "this code fence never closes", locate(openFence, 3), help));
  }
  const tags = findTags(masked);
  const suspects = unmatchedTags(tags).filter((tag) => tag.block || opensText(masked.markup, tag));
  if (suspects.length === 0) return found;

  const { markup } = masked;
  const closedNames = new Set(tags.filter((tag) => tag.closes).map((tag) => tag.name));
  const unmasked = new Masked(text, [], inert);
  const unbalancedAnyway = new Set(
    unmatchedTags(findTags(unmasked)).flatMap((tag) => (tag.block || opensText(text, tag) ? tag.name : [])),
  );
  const indented = indentedCode(markup);
  const loose = looseOpeners(markup, tags);
  let range = 0;
  for (const tag of suspects.sort((a, b) => a.at - b.at)) {
    if (found.length >= LIMITS.findings) break;
    const { name, at, closes } = tag;
    while ((indented[range]?.[1] ?? Number.POSITIVE_INFINITY) <= at) range++;
    if ((indented[range]?.[0] ?? Number.POSITIVE_INFINITY) <= at) continue;
    if (!closedNames.has(name) && STAND_IN.test(name)) continue;
    const openers = closes ? loose.get(name) : undefined;
    if ((openers?.at(-1) ?? at) < at) {
      openers?.pop();
      continue;
    }
    const place = locate(at, tag.length);
    if (!unbalancedAnyway.has(name)) {
      // The open fence is the cause, and has been reported.
      if (openFence !== undefined || !tag.block) continue;
      // Each search reads the whole text, so only the first 50 get this hint.
      const fence = found.length < 50 ? fenceOfPartner(text, tag, fences) : undefined;
      const where = fence === undefined ? "code" : `the code fence that opens at line ${locate(fence).line}`;
      const message = `${closes ? `<${name}>` : `</${name}>`}, which belongs to this tag, is inside ${where}`;
      found.push(diagnostic("broken-fence", message, place, `Check where that fence closes. ${NESTING}`));
    } else if (closes) {
      found.push(
        diagnostic("xml-unopened", `</${name}> closes nothing`, place, `Add <${name}> above it, or remove it.`),
      );
    } else {
      const help = tag.block
        ? `Add </${name}>.`
        : `Add </${name}>, or put the tag in backticks if it is only mentioned.`;
      found.push(
        diagnostic(tag.block ? "xml-unclosed" : "xml-inline-unclosed", `<${name}> is never closed`, place, help),
      );
    }
  }
  return found;
}

/**
 * Lines that look like an opening tag but were not parsed as one, such as `<details open>`. They need no closing tag,
 * but they excuse one. Grouped by name, last first.
 */
function looseOpeners(markup: string, tags: Tag[]): Map<string, number[]> {
  const read = new Set(tags.map(({ at }) => at));
  const byName = new Map<string, number[]>();
  for (const { 0: lead, 1: name = "", index } of markup.matchAll(/^[ \t]*<([A-Za-z_][\w.:-]{0,99})(?=\s)/gm)) {
    const at = index + lead.indexOf("<");
    if (read.has(at)) continue;
    const known = byName.get(name) ?? [];
    if (known.push(at) === 1) byName.set(name, known);
  }
  for (const places of byName.values()) places.reverse();
  return byName;
}

function fenceOfPartner(text: string, { name, at, closes }: Tag, fences: Range[]): number | undefined {
  const partner = closes ? text.lastIndexOf(`<${name}`, at) : text.indexOf(`</${name}>`, at);
  return fences.find(([start, end]) => start <= partner && partner < end)?.[0];
}

/** `<note>Text` at the start of a line, as opposed to `<T>` or a mention such as `<note> tags are…`. */
function opensText(text: string, { startsLine, name, at, length }: Tag): boolean {
  return startsLine && name.length > 2 && /^[a-z]/.test(name) && /\p{L}/u.test(text[at + length] ?? "");
}
