import { isScalar, visit } from "yaml";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { locator } from "../diagnostics/position.js";
import { parseYamlDocument, type YamlText } from "./yaml.js";

/** The keys that hold sentences, which people write without quotes. */
export const PROSE_KEYS = "description title usage usageGuidance cliDescription when_to_use initialPrompt".split(" ");

/** A cheap test that avoids a second parse when no comment follows a description. */
function commentFollowsProse(text: string): boolean {
  let lastKey = "";
  for (const [, key] of text.matchAll(/\b(\w{1,20}):(?=\s)|(?<=\S)[ \t]+#/g)) {
    if (key !== undefined) lastKey = key;
    else if (PROSE_KEYS.includes(lastKey)) return true;
  }
  return false;
}

/** Warns where an unquoted ` #` cuts a sentence short. */
export function checkCommentCuts({ file, text, firstLine }: YamlText): Diagnostic[] {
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
