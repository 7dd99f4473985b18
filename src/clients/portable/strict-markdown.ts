import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { textField } from "../../syntax/fields.js";
import type { Markdown } from "../../syntax/frontmatter.js";

/** What voids a Markdown file in a client that forgives less than Claude Code. `loss` is as in "Copilot drops this agent". */
export function checkStrictly(markdown: Markdown, required: string[], loss: string): Diagnostic[] {
  const { file, fields, flaw, diagnostics } = markdown;
  const top = { file, line: 1 };
  const found = diagnostics.map((entry) =>
    entry.code === "yaml-needs-quotes"
      ? diagnostic("invalid-yaml", `this value is not valid YAML, so ${loss}`, entry, "Put it in double quotes.")
      : entry,
  );
  if (!fields) return found;
  if (flaw) {
    const message = `the frontmatter ${flaw === "late" ? "does not start on the first line" : "never closes"}, so ${loss}`;
    return [
      ...found,
      diagnostic("frontmatter-missing", message, top, "Start the file with `---`, and end the fields with it."),
    ];
  }
  const missing = required.filter((key) => textField(fields[key]) === "");
  return [
    ...found,
    ...missing.map((key) => diagnostic("missing-field", `\`${key}\` is required, so ${loss}`, top, "Add it, as text.")),
  ];
}
