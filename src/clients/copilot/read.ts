import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import { rulePatterns } from "../../kinds/checks/rule.js";
import { textField } from "../../syntax/fields.js";
import type { Markdown } from "../../syntax/frontmatter.js";
import { readMarkdown } from "../../syntax/frontmatter.js";
import { readJson } from "../../syntax/json.js";
import type { ClientReader } from "../native-setup.js";
import { withNative } from "../portable/given-fields.js";
import type { Part } from "../portable/read-folder.js";
import { readFolder } from "../portable/read-folder.js";
import { readServers } from "../portable/read-servers.js";
import { checkStrictly } from "../portable/strict-markdown.js";
import { readAgent } from "./read-agent.js";
import { readHooks } from "./read-hooks.js";

export const copilotReader: ClientReader = {
  skillFolders: ["skills", "../.agents/skills"],
  instructionFiles: ["copilot-instructions.md", "../AGENTS.md"],
  read: (workspace, dir, skip) =>
    readFolder(workspace, dir, skip, [
      { at: "agents", paths: /([^/]+?)(?:\.agent)?\.md$/, read: readAgent },
      { at: "instructions", paths: /^(.+)\.instructions\.md$/, read: readRule },
      {
        at: "prompts",
        paths: /^(.+)\.prompt\.md$/,
        read: () => [{ left: "a prompt file, which only an editor's Copilot reads" }],
      },
      { at: "hooks", paths: /^([^/]+)\.json$/, read: (source) => readHooks(workspace.disk, dir, source) },
      { at: "mcp.json", read: readServerFile },
      { at: "mcp-config.json", read: readServerFile },
    ]),
  checkSkill,
};

function readRule(source: SourceFile, id: string): Part[] {
  const markdown = readMarkdown(source);
  const { file, fields, body, placeOf } = markdown;
  const diagnostics = checkStrictly(markdown, [], "Copilot cannot tell where this rule applies");
  if (!fields) return diagnostics;
  const { applyTo, ...native } = fields;
  const paths = rulePatterns({ paths: applyTo });
  // As a rule without `paths`, it would be on in every conversation.
  if (paths.length === 0) return [{ left: "instructions with no `applyTo`" }, ...diagnostics];
  const rule = { kind: "rule" as const, id, file, fields: withNative("copilot", { paths }, native), body };
  return [{ ...rule, placeOf: (key) => placeOf([key === "paths" ? "applyTo" : key], "key") }, ...diagnostics];
}

function readServerFile(source: SourceFile): Part[] {
  const { value, diagnostics } = readJson(source);
  if (!value) return diagnostics;
  return readServers("Copilot", source.file, value, ({ tools, trust: _, ...rest }) =>
    String(tools) === "*" ? rest : { ...rest, tools },
  );
}

function checkSkill(markdown: Markdown): Diagnostic[] {
  const { fields = {}, placeOf } = markdown;
  const drops = "Copilot drops this skill";
  const invalid = (key: string, why: string, help: string): Diagnostic =>
    diagnostic("invalid-value", `\`${key}\` ${why}, so ${drops}`, placeOf([key]), help);
  const hint = fields["argument-hint"];
  return [
    ...checkStrictly(markdown, [], drops),
    ...Object.entries({ name: 64, description: 1024 }).flatMap(([key, limit]) =>
      textField(fields[key]).length > limit ? invalid(key, `has more than ${limit} characters`, "Shorten it.") : [],
    ),
    ...(hint == null || typeof hint === "string"
      ? []
      : [invalid("argument-hint", "is not text", "Put it in double quotes.")]),
  ];
}
