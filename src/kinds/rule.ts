import { textField } from "../syntax/fields.js";
import { readMarkdown } from "../syntax/frontmatter.js";
import { checkCopiedText } from "./checks/copied-file.js";
import { checkRule, rulePatterns } from "./checks/rule.js";
import { checkClientsField } from "./client-fields.js";
import type { MarkdownKind } from "./markdown-kind.js";
import { markdownKind } from "./markdown-kind.js";
import { fillIn } from "./starter.js";

export const ruleKind: MarkdownKind = {
  ...markdownKind({
    name: "rule",
    folder: "rules",
    starterText: () =>
      `---\n# Without \`paths\`, the rule is in every conversation.\npaths: ["src/**"]\n---\n\n${fillIn("what holds for these files.")}\n`,
    check: (markdown, options) => [
      ...checkRule(markdown),
      ...checkClientsField(markdown.fields ?? {}, markdown.placeOf),
      ...checkCopiedText(markdown, options),
    ],
    optionalInSources: true,
  }),
  // Few rules have a description.
  describe({ source }) {
    const { fields = {}, body } = readMarkdown(source);
    const patterns = rulePatterns(fields).join(", ");
    const about = textField(fields.description) || (/[^#\s].{0,199}/u.exec(body)?.[0] ?? "");
    return patterns === "" ? about : `For ${patterns}: ${about}`;
  },
};
