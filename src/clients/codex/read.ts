import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import { textField } from "../../syntax/fields.js";
import type { Markdown } from "../../syntax/frontmatter.js";
import { checkSchema } from "../../syntax/schema.js";
import { readToml } from "../../syntax/toml.js";
import { TomlEditor } from "../../syntax/toml-editor.js";
import type { ClientReader, NativePrompt } from "../native-setup.js";
import type { Part } from "../portable/native-parts.js";
import { NO_EDITS, readParts, withoutEmpty } from "../portable/native-parts.js";
import { agentSchema, CONFIG_FILE, EFFORTS, HOOKS_FILE } from "./facts.js";
import { readConfig } from "./read-config.js";
import { readHooks } from "./read-hooks.js";
import { readRules, withoutRules } from "./read-rules.js";

const LONGEST_SKILL_NAME = 64;
const DROPS = { unknown: "invalid-value", invalid: "invalid-value", loss: "Codex drops this agent" } as const;

export const codexReader: ClientReader = {
  skillFolders: ["skills", "../.agents/skills"],
  instructionFiles: ["../AGENTS.override.md", "../AGENTS.md"],
  read: (workspace, dir, skip) =>
    readParts(workspace, dir, skip, {
      "agents/": readAgent,
      [CONFIG_FILE]: readConfig,
      [HOOKS_FILE]: readHooks,
      "rules/": readRules,
    }),
  checkSkill,
  without(text, entries) {
    if (entries[0]?.file.endsWith(".rules")) return withoutRules(text, entries);
    const editor = new TomlEditor(text);
    for (const { at } of entries) editor.remove(at.map(String));
    return editor.toString();
  },
};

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
      disallowedTools: isReadOnly ? NO_EDITS : undefined,
      effort,
      clients: withoutEmpty({ codex: own }),
    }),
    body: `${textField(body)}\n`,
    placeOf: (key) => placeOf([KEYS.get(key) ?? key], "key"),
  };
  // A file that config.toml names with `config_file` may be settings alone.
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
