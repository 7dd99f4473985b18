import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../fs/disk.js";
import { isHome } from "../../fs/project-root.js";
import type { SourceFile } from "../../fs/source-file.js";
import { readToml } from "../../syntax/toml.js";
import type { ClientReader } from "../native-setup.js";
import type { Part } from "../portable/read-folder.js";
import { readFolder } from "../portable/read-folder.js";
import { checkStrictly } from "../portable/strict-markdown.js";
import { SETTINGS_FILE } from "./facts.js";
import { readAgent, readCommand } from "./read-prompts.js";
import { readSettings } from "./read-settings.js";

export const geminiReader: ClientReader = {
  skillFolders: ["skills", "../.agents/skills"],
  instructionFiles: ["../GEMINI.md"],
  read: (workspace, dir, skip) =>
    readFolder(workspace, dir, skip, [
      {
        at: "agents",
        paths: /^([^_].*)\.md$/,
        read: (source, id) => (id.includes(":") ? inSubfolder(source) : readAgent(source, id)),
      },
      { at: "commands", paths: /^(.+)\.toml$/, read: readCommand },
      { at: "policies", paths: /^([^/]+)\.toml$/, read: (source) => readPolicies(workspace.disk, source) },
      { at: SETTINGS_FILE, read: (source) => readSettings(workspace.disk, dir, source) },
    ]),
  // It reads a skill's name and description even from invalid YAML.
  checkSkill: (markdown) =>
    checkStrictly(markdown, ["name", "description"], "Gemini drops this skill").filter(
      ({ code }) => code !== "invalid-yaml",
    ),
};

function inSubfolder({ file }: SourceFile): Part[] {
  const message = "Gemini does not look for agents in sub-folders";
  return [diagnostic("not-loaded", message, { file }, "Move it up into agents/.")];
}

/** Policies have priorities, which permission rules cannot say. */
function readPolicies(disk: Disk, source: SourceFile): Part[] {
  const { file } = source;
  const ignored = diagnostic(
    "not-loaded",
    "Gemini ignores a project's policies",
    { file },
    "Move it to ~/.gemini/policies/.",
  );
  return [{ left: "policies" }, ...(isHome(disk.root) ? readToml(source).diagnostics : [ignored])];
}
