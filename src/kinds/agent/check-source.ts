import { locator } from "../../diagnostics/position.js";
import { attempt, Collector, type Result } from "../../diagnostics/result.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { checkRawText } from "../checks/raw-text.js";
import { checkText } from "../checks/text.js";
import type { AgentDefinition } from "./definition.js";

/** What can be said of an agent's source without compiling it. It may be only a base for others to extend. */
export function checkAgentSource({ form, source, partials }: AgentDefinition): Result<string[]> {
  const found = new Collector();
  for (const part of form === "file" ? [source] : Object.values(partials)) {
    const text = part.file.endsWith(".liquid") ? undefined : found.take(attempt(() => part.text()));
    if (text === undefined) continue;
    const { body, bodyLine } = form === "file" ? parseMarkdown(part.file, text) : { body: text, bodyLine: 1 };
    found.add(
      checkText(body, locator(part.file, body, bodyLine), { keepDelimiters: true }),
      checkRawText(part.file, text),
    );
  }
  return found.result([source, ...Object.values(partials)].map(({ file }) => file));
}
