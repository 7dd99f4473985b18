import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { placesIn } from "../../../syntax/frontmatter.js";
import type { Listed } from "../check/listing.js";

const NAME = /^[\p{Ll}\p{Lo}\d]+(?:-[\p{Ll}\p{Lo}\d]+)*$/u;
const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 1024;

/** Claude Code loads these, but a published skill is also read by tools that follow the Agent Skills specification. */
export function checkSkillSpec({ id, info, source }: Listed): Diagnostic[] {
  const warn = (key: string, message: string, help: string): Diagnostic => ({
    ...diagnostic(
      "skill-spec",
      `${message}, so tools that follow the Agent Skills specification refuse it`,
      placesIn(source)([key]),
      help,
    ),
    subject: key,
  });
  const badName = [id, info.alias ?? id].find((name) => !NAME.test(name) || name.length > LONGEST_NAME);
  const found: Diagnostic[] = [];
  if (badName !== undefined) {
    const help = `Name the skill and its folder with up to ${LONGEST_NAME} lower-case letters, digits and single hyphens.`;
    found.push(warn("name", `the name "${badName}" is not in kebab case`, help));
  }
  if (info.description.length > LONGEST_DESCRIPTION)
    found.push(
      warn(
        "description",
        `the description is over ${LONGEST_DESCRIPTION} characters`,
        "Move the detail into the body.",
      ),
    );
  return found;
}
