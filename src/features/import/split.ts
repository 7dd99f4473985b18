import { isDeepStrictEqual } from "node:util";
import { textSource } from "../../fs/source-file.js";
import { compilerFields, readAgentYaml } from "../../kinds/agent/read.js";
import { sanitizePartial } from "../../kinds/agent/sanitize.js";
import type { Fields } from "../../syntax/fields.js";
import { formatFrontmatter } from "../../syntax/format-frontmatter.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { stripDelimiters } from "../../syntax/liquid/delimiters.js";
import type { ImportedFile } from "./item.js";
import { cutIntoPartials } from "./sections.js";

const COMPILER_KEYS = ["id", "extends", ...Object.keys(compilerFields)];

/** The folder form of a single-file agent, or else why it has none. */
export function splitAgent(id: string, text: string): ImportedFile[] | string {
  const { yaml = { file: "", text: "" }, fields = {}, body } = parseMarkdown("", text);
  // The template writes the title as the first heading.
  const heading = /^\n*# +(\S.*)\n/.exec(body);
  const titled = heading && cutIntoPartials(body.slice(heading[0].length).replace(/^\n+/, ""));
  const partials = titled || cutIntoPartials(body.replace(/^\n+/, ""));
  if (!partials) return "its prompt has no second section or paragraph";

  const added: Fields = { ...(fields.name == null && { name: id }), ...(titled && { title: heading[1]?.trimEnd() }) };
  const values = Object.values({ ...fields, ...added }).flat();
  const stripped =
    values.some((value) => typeof value === "string" && stripDelimiters(value) !== value) ||
    Object.values(partials).some((partial) => sanitizePartial(partial, () => ({})).value !== partial);
  if (stripped) added.sanitize = false;

  // The frontmatter is kept as it was written, comments included.
  const head = `${yaml.text}${formatFrontmatter(added)}\n`.replace(/\n\n$/, "\n");
  const read = readAgentYaml(textSource("agent.yaml", head), id).fields;
  if (!read) return "its frontmatter is not written one key a line";
  // A blank `tools` means no tools to the client, but all tools in agent.yaml.
  const changed = Object.keys(fields).find(
    (key) =>
      COMPILER_KEYS.includes(key) ||
      (key === "tools" && fields.tools === null) ||
      !isDeepStrictEqual(read[key], fields[key]),
  );
  if (changed !== undefined) return `its field "${changed}" would mean something else in agent.yaml`;
  return [
    { name: "agent.yaml", bytes: Buffer.from(head) },
    ...Object.entries(partials).map(([name, partial]) => ({ name: `${name}.md`, bytes: Buffer.from(partial) })),
  ];
}
