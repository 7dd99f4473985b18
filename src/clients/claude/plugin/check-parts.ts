import { posix } from "node:path";
import * as z from "zod";
import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import type { Result } from "../../../diagnostics/result.js";
import type { Disk } from "../../../fs/disk.js";
import { childOf } from "../../../fs/paths.js";
import type { SourceFile } from "../../../fs/source-file.js";
import { checkEntry, texts } from "../../../kinds/checks/entry.js";
import { checkHooks, checkStrayEvents } from "../../../kinds/checks/hooks.js";
import { checkLspServers } from "../../../kinds/checks/servers.js";
import { mapping } from "../../../kinds/frontmatter-fields.js";
import { type Fields, mappingField } from "../../../syntax/fields.js";
import { checkJson } from "../../../syntax/json.js";
import type { PlaceOf } from "../../../syntax/yaml-place.js";
import { checkServersFile } from "../check/configuration.js";
import { PLUGIN_LOST } from "./check-fields.js";
import { pathsInPlugin } from "./manifest.js";

const NO_HOOKS = "Claude Code loads no hook from this file";

/** The manifest's key for more files of a kind, the file that is found by itself, and the check of both. */
const PARTS: [key: string, usual: string, check: (source: SourceFile, disk: Disk) => Diagnostic[]][] = [
  [
    "hooks",
    "hooks/hooks.json",
    (source, disk) =>
      checkJson(source, NO_HOOKS, (data, placeOf) => [
        ...checkHooksFile(data, placeOf),
        ...checkModules(disk, source.file, data, placeOf),
      ]),
  ],
  ["mcpServers", ".mcp.json", (source) => checkServersFile(source, { inPlugin: true })],
  [
    "lspServers",
    ".lsp.json",
    (source) =>
      checkJson(source, "Claude Code loads no server from it", (data, placeOf) => checkLspServers(data, placeOf, [])),
  ],
];

/** Checks a plugin's files of hooks and servers. The value is those files. */
export function checkParts(disk: Disk, dir: string, fields: Fields): Result<string[]> {
  const checked = PARTS.flatMap(([key, usual, check]) =>
    [...new Set([childOf(dir, usual), ...pathsInPlugin(dir, [fields[key]].flat())])]
      .filter((file) => file.endsWith(".json") && disk.stat(file) && !disk.isFolder(file))
      .map((file) => ({ file, diagnostics: check(disk.open(file), disk) })),
  );
  return { value: checked.map(({ file }) => file), diagnostics: checked.flatMap(({ diagnostics }) => diagnostics) };
}

const hooksFile = z.object({ description: z.string(), hooks: mapping, modules: texts }).partial();

/** A module's path starts at the file that names it. */
function checkModules(disk: Disk, file: string, { modules }: Fields, placeOf: PlaceOf): Diagnostic[] {
  return (Array.isArray(modules) ? modules : []).flatMap((path: unknown, index) => {
    if (typeof path !== "string" || disk.stat(posix.join(posix.dirname(file), path))) return [];
    const help = "Give it from this file's folder.";
    return diagnostic("bad-plugin-path", `the path "${path}" leads nowhere`, placeOf(["modules", index]), help);
  });
}

function checkHooksFile(data: Fields, placeOf: PlaceOf): Diagnostic[] {
  const found = [
    ...checkStrayEvents(data, placeOf, PLUGIN_LOST),
    ...checkEntry(hooksFile, data, { placeOf, above: [], code: "invalid-hook", loss: NO_HOOKS }),
    ...checkHooks(mappingField(data.hooks), placeOf, ["hooks"], PLUGIN_LOST),
  ];
  if (found.length > 0 || data.hooks !== undefined || data.modules !== undefined) return found;
  const help = 'Put the events within "hooks": { … }.';
  return [diagnostic("invalid-hook", `there is no \`hooks\`, so ${NO_HOOKS}`, placeOf([]), help)];
}
