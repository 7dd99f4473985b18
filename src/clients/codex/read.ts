import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../fs/disk.js";
import type { SourceFile } from "../../fs/source-file.js";
import { mappingField, textField } from "../../syntax/fields.js";
import type { Markdown } from "../../syntax/frontmatter.js";
import { checkSchema } from "../../syntax/schema.js";
import { readToml } from "../../syntax/toml.js";
import { TomlEditor } from "../../syntax/toml-editor.js";
import type { ClientReader, NativePrompt } from "../native-setup.js";
import { withoutEmpty } from "../portable/given-fields.js";
import type { Part } from "../portable/read-folder.js";
import { readFolder, VISIBLE } from "../portable/read-folder.js";
import { EDIT_TOOLS } from "../portable/tools.js";
import { agentSchema, CONFIG_FILE, EFFORTS, HOOKS_FILE } from "./facts.js";
import { readConfig } from "./read-config.js";
import { readHooks } from "./read-hooks.js";
import { readRules, withoutRules } from "./read-rules.js";

const LONGEST_SKILL_NAME = 64;
const DROPS = { unknown: "invalid-value", invalid: "invalid-value", loss: "Codex drops this agent" } as const;

export const codexReader: ClientReader = {
  skillFolders: ["skills", "../.agents/skills"],
  instructionFiles: ["../AGENTS.override.md", "../AGENTS.md"],
  read(workspace, dir, skip) {
    const roles = roleFiles(workspace.disk, dir);
    return readFolder(workspace, dir, skip, [
      {
        at: "agents",
        paths: VISIBLE,
        read: (source, id) =>
          roles.has(workspace.disk.absolute(source.file)) ? readRole(source) : readAgent(source, id),
      },
      { at: CONFIG_FILE, read: readConfig },
      { at: HOOKS_FILE, read: readHooks },
      { at: "rules", paths: VISIBLE, read: readRules },
    ]);
  },
  checkSkill,
  without(text, entries) {
    if (entries[0]?.file.endsWith(".rules")) return withoutRules(text, entries);
    const editor = new TomlEditor(text);
    for (const { at } of entries) editor.remove(at.map(String));
    return editor.toString();
  },
};

/** The absolute paths that the tables `[agents.NAME]` of config.toml give as `config_file`. */
function roleFiles(disk: Disk, dir: string): Set<string> {
  const source = disk.find(`${dir}/${CONFIG_FILE}`);
  const roles = Object.values(mappingField(source && readToml(source).value?.data.agents));
  const files = roles.map((role) => textField(mappingField(role).config_file).replace(/^~(?=\/)/, () => homedir()));
  return new Set(files.map((file) => resolve(disk.absolute(dir), file)));
}

/** Its table gives it a name and a description, and it needs no prompt. As a source, it would leave that table without a file. */
function readRole(source: SourceFile): Part[] {
  const { value, diagnostics } = readToml(source);
  if (!value) return diagnostics;
  const left = `a role that ${CONFIG_FILE} names with \`config_file\``;
  return [{ left }, ...checkSchema(agentSchema.partial(), value.data, value.placeOf, DROPS)];
}

function readAgent(source: SourceFile, path: string): Part[] {
  const { file } = source;
  if (!file.endsWith(".toml"))
    return [diagnostic("not-loaded", "Codex loads only the .toml files of this folder", { file }, "Write it as TOML.")];
  const { value, diagnostics } = readToml(source);
  if (!value) return diagnostics;
  const { data, placeOf } = value;
  const { name, description, developer_instructions: body, ...own } = data;
  const effort = EFFORTS.find((known) => known === own.model_reasoning_effort);
  const isReadOnly = own.sandbox_mode === "read-only";
  if (effort) delete own.model_reasoning_effort;
  if (isReadOnly) delete own.sandbox_mode;
  const id = path.split(":").at(-1) ?? path;
  const agent: NativePrompt = {
    kind: "agent",
    id,
    file,
    fields: withoutEmpty({
      name: textField(name) || id,
      description,
      disallowedTools: isReadOnly ? EDIT_TOOLS.join(", ") : undefined,
      effort,
      clients: withoutEmpty({ codex: own }),
    }),
    body: `${textField(body)}\n`,
    placeOf: (key) => placeOf([KEYS.get(key) ?? key], "key"),
  };
  const isSettings = name === undefined && body === undefined && description === undefined;
  return [isSettings ? { left: "settings with no prompt" } : agent, ...checkSchema(agentSchema, data, placeOf, DROPS)];
}

const KEYS = new Map([
  ["disallowedTools", "sandbox_mode"],
  ["effort", "model_reasoning_effort"],
]);

function checkSkill({ file, fields, flaw, placeOf }: Markdown, id: string): Diagnostic[] {
  if (!fields) return [];
  const dropped = "so Codex drops this skill";
  const top = { file, line: 1 };
  if (flaw === "late")
    return [diagnostic("not-loaded", `the frontmatter is not at the very top, ${dropped}`, top, "Move it there.")];
  if (textField(fields.description) === "")
    return [diagnostic("missing-field", `\`description\` is required, ${dropped}`, top, "Say when to use it.")];
  if ((textField(fields.name) || id).length <= LONGEST_SKILL_NAME) return [];
  const message = `the name has more than ${LONGEST_SKILL_NAME} characters, ${dropped}`;
  return [diagnostic("invalid-id", message, placeOf(["name"]), "Shorten it.")];
}
