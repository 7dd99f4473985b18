import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import type { Result } from "../../../diagnostics/result.js";
import type { SourceFile } from "../../../fs/source-file.js";
import type { Workspace } from "../../../fs/workspace.js";
import { checkAsWritten, checkReadable } from "../../../kinds/checks/frontmatter.js";
import { checkRule } from "../../../kinds/checks/rule.js";
import { checkMcpFile } from "../../../kinds/checks/servers.js";
import { checkSettings, SETTINGS_LOST } from "../../../kinds/checks/settings.js";
import { readMarkdown } from "../../../syntax/frontmatter.js";
import { checkJson } from "../../../syntax/json.js";
import type { ClientFolder } from "../../client-folder.js";
import { readConfiguration } from "../read.js";
import { checkEncoding } from "./agent.js";

/** Checks the settings, rules and output styles of a folder. The value is the files that were checked. */
export function checkConfiguration(workspace: Workspace, folder: ClientFolder): Result<string[]> {
  const { value: files, diagnostics } = readConfiguration(workspace, folder);
  const each = (names: string[], check: (source: SourceFile) => Diagnostic[]): Diagnostic[] =>
    names.map((file) => workspace.disk.open(file)).flatMap((source) => [...checkEncoding(source), ...check(source)]);
  return {
    value: Object.values(files).flat(),
    diagnostics: [
      ...diagnostics,
      ...each(files.settings, (source) => checkJson(source, SETTINGS_LOST, checkSettings)),
      ...each(files.rules, (source) => checkRule(readMarkdown(source))),
      ...each(files.styles, checkStyle),
    ],
  };
}

/** Checks a .mcp.json. */
export function checkServersFile(source: SourceFile, options: { inPlugin: boolean }): Diagnostic[] {
  const loss = "Claude Code loads no server from it";
  return checkJson(source, loss, (data, placeOf) => checkMcpFile(data, placeOf, options));
}

function checkStyle(source: SourceFile): Diagnostic[] {
  const markdown = readMarkdown(source);
  return [...checkReadable(markdown, { required: false }), ...checkAsWritten(markdown, { required: false })];
}
