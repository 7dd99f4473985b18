import { diagnostic } from "../../diagnostics/diagnostic.js";
import { attempt } from "../../diagnostics/result.js";
import type { SourceFile } from "../../fs/source-file.js";
import { rulePatterns } from "../../kinds/checks/rule.js";
import type { Fields } from "../../syntax/fields.js";
import { textField } from "../../syntax/fields.js";
import type { Markdown } from "../../syntax/frontmatter.js";
import { parseMarkdown, readMarkdown } from "../../syntax/frontmatter.js";
import { checkSchema } from "../../syntax/schema.js";
import type { ClientReader, NativePrompt } from "../native-setup.js";
import { withoutEmpty } from "../portable/given-fields.js";
import type { Part } from "../portable/read-folder.js";
import { readFolder, VISIBLE } from "../portable/read-folder.js";
import { EDIT_TOOLS } from "../portable/tools.js";
import { agentSchema, HOOKS_FILE, PERMISSIONS_FILES, SERVERS_FILE } from "./facts.js";
import { readHooks, readPermissions, readServers } from "./read-settings.js";

export const cursorReader: ClientReader = {
  skillFolders: ["skills", "../.agents/skills"],
  instructionFiles: ["../AGENTS.md", "../.cursorrules"],
  read: (workspace, dir, skip) =>
    readFolder(workspace, dir, skip, [
      { at: "agents", paths: VISIBLE, read: readAgent },
      { at: "commands", paths: VISIBLE, read: readCommand },
      { at: "rules", paths: VISIBLE, read: readRule },
      { at: SERVERS_FILE, read: readServers },
      { at: HOOKS_FILE, read: readHooks },
      { at: PERMISSIONS_FILES.project, read: readPermissions },
      { at: PERMISSIONS_FILES.user, read: readPermissions },
      { at: "permissions.json", read: () => [{ left: "the editor's lists of what runs without asking" }] },
    ]),
  checkSkill: ({ file, fields }) =>
    ["name", "description"].flatMap((key) =>
      fields && textField(fields[key]) === ""
        ? diagnostic("missing-field", `Cursor requires a skill's \`${key}\``, { file, line: 1 }, "Add it.")
        : [],
    ),
};

function promptOf(
  kind: NativePrompt["kind"],
  id: string,
  { file, body, placeOf }: Markdown,
  fields: Fields,
): NativePrompt {
  const text = `${body.replace(/^\s*\n/, "").trimEnd()}\n`;
  return {
    kind,
    id,
    file,
    fields: withoutEmpty(fields),
    body: text,
    placeOf: (key) => placeOf([KEYS.get(key) ?? key], "key"),
  };
}

const KEYS = new Map([
  ["disallowedTools", "readonly"],
  ["background", "is_background"],
  ["paths", "globs"],
]);

function wrongExtension({ file }: SourceFile, extension: string): Part[] {
  return [diagnostic("not-loaded", `Cursor loads only the ${extension} files of this folder`, { file }, "Rename it.")];
}

function readAgent(source: SourceFile, path: string): Part[] {
  if (!source.file.endsWith(".md")) return wrongExtension(source, ".md");
  const markdown = readMarkdown(source);
  if (!markdown.fields) return markdown.diagnostics;
  const { name, description, model, readonly, is_background: background } = markdown.fields;
  const id = path.split(":").at(-1) ?? path;
  const fields = {
    name: textField(name) || id,
    description,
    disallowedTools: readonly === true ? EDIT_TOOLS.join(", ") : undefined,
    background: background === true || undefined,
    clients: model == null || model === "inherit" ? undefined : { cursor: { model } },
  };
  const faults = checkSchema(agentSchema, withoutEmpty(markdown.fields), markdown.placeOf, {
    unknown: "unknown-field",
    invalid: "invalid-value",
  });
  const asCursors = faults.map((entry) =>
    entry.code === "unknown-field" ? { ...entry, message: `Cursor ignores the field "${entry.subject}"` } : entry,
  );
  return [promptOf("agent", id, markdown, fields), ...asCursors];
}

function readCommand(source: SourceFile, id: string): Part[] {
  if (!source.file.endsWith(".md")) return wrongExtension(source, ".md");
  const markdown = readMarkdown(source);
  if (!markdown.fields) return markdown.diagnostics;
  // Cursor fills in nothing, so `$1` is text, as in a price. Only the user can call a command.
  const body = markdown.body.replace(/(?<!\\)\$(?=\d(?!\w))/g, "\\$");
  return [promptOf("command", id, { ...markdown, body }, { ...markdown.fields, "disable-model-invocation": true })];
}

function readRule(source: SourceFile, id: string): Part[] {
  if (!source.file.endsWith(".mdc")) return wrongExtension(source, ".mdc");
  const { value: text, diagnostics } = attempt(() => source.text());
  if (text === undefined) return diagnostics;
  // Cursor writes `globs: *.ts`, which YAML would take for an alias.
  const quote = (head: string): string =>
    head.replace(
      /^(globs:[ \t]+)([^\s"'[].*)$/m,
      (_, key: string, value: string) => key + JSON.stringify(value.trimEnd()),
    );
  const markdown = parseMarkdown(source.file, text.replace(/^---[ \t]*\n.*?\n---/s, quote));
  if (!markdown.fields) return markdown.diagnostics;
  const { description, globs, alwaysApply } = markdown.fields;
  const isAlwaysOn = String(alwaysApply) === "true";
  const paths = isAlwaysOn ? [] : rulePatterns({ paths: globs });
  if (!isAlwaysOn && paths.length === 0) return [{ left: "a rule that the user or the model must ask for" }];
  return [promptOf("rule", id, markdown, { description, paths })];
}
