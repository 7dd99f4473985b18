import { attemptInto, type Diagnostic } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import { checkText } from "../../kinds/checks/text.js";
import type { AgentDefinition } from "../../kinds/definition.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";

/** What can be said of an agent's source without compiling it. It may be only a base for others to extend. */
export function checkAgentSource({ form, source, partials, diagnostics }: AgentDefinition): Diagnostic[] {
  const found = [...diagnostics];
  for (const part of form === "file" ? [source] : Object.values(partials)) {
    if (part.file.endsWith(".liquid")) continue;
    attemptInto(found, () => {
      const text = part.text();
      const { body, bodyLine } = form === "file" ? parseMarkdown(part.file, text) : { body: text, bodyLine: 1 };
      found.push(...checkText(body, locator(part.file, body, bodyLine), { keepDelimiters: true }));
    });
  }
  return found;
}
