import { checkSettingsLifted } from "./lifted.js";

// The root's settings, hooks and servers, as a package needs them.

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Result } from "../../../diagnostics/result.js";
import type { Disk } from "../../../fs/disk.js";
import { rebase } from "../../../fs/rebase.js";
import { scriptPaths } from "../../../kinds/script/paths.js";
import { mayRunScripts } from "../../../kinds/script/resolve.js";
import { identityOf, isRestriction } from "../../../kinds/settings/entries.js";
import { checkExceptions } from "../../../kinds/settings/exceptions.js";
import { textArtifact } from "../../../output/artifact.js";
import type { Entry } from "../../../output/entries/entry.js";
import { winningEntries } from "../../../output/entries/entry.js";
import { isMapping, mapStrings } from "../../../syntax/fields.js";
import type { Output, PackageContext, PackageScope } from "../../client.js";
import { CLAUDE_FOLDER } from "../facts.js";
import { SETTINGS_FILE } from "../setup.js";
import { usersOwnEntries } from "../users-entries.js";
import { GUARD_FILE, GUARD_HOOK, guardScript } from "./guard.js";
import { readPathRule, rulesInPackage } from "./path-rules.js";
import { folderStart } from "./texts.js";

const SERVERS_FILE = "../.mcp.json";

/** The package's outputs after the root's entries, written by hand or not. Of two values for a key, the package's wins. */
export function withRootSetup(context: PackageContext, outputs: Output[]): Result<Output[]> {
  const { scope, root, disk } = context;
  const above = root.context.disk;
  const fromHere = (entry: Entry): Entry => {
    const origin = rebase(above, disk, entry.origin);
    return { ...entry, origin, place: () => ({ ...entry.place(), file: origin }) };
  };
  const all = winningEntries([
    ...usersOwnEntries(above, [SETTINGS_FILE, SERVERS_FILE]),
    ...root.outputs.flatMap(({ entries }) => entries.filter(({ type }) => type !== "block")),
  ]).map(fromHere);
  const keyOf = ({ file, keys }: Entry): string => JSON.stringify([file, keys]);
  const usersKeys = new Set(usersOwnEntries(disk, [SETTINGS_FILE, SERVERS_FILE]).map(keyOf));
  const wanted = all.filter((entry) => entry.type !== "key" || !usersKeys.has(keyOf(entry)));

  const settings = wanted.filter(({ file }) => file === SETTINGS_FILE);
  const inherited = settings.flatMap((entry) => settingInPackage(entry, scope).map((value) => ({ ...entry, value })));
  // The client has the root's servers already, and needs only those whose files it would not find.
  const servers = wanted.flatMap((entry) => {
    const value = entry.file === SERVERS_FILE ? serverInPackage(entry.value, above, scope) : entry.value;
    return isDeepStrictEqual(value, entry.value) ? [] : { ...entry, value };
  });

  // A hook of a piece that both have runs once, for the root.
  const sourceOf = (entry: Entry): string => `${entry.origin} ${identityOf(entry)}`;
  const rootHooks = new Set(settings.flatMap((entry) => (entry.keys[0] === "hooks" ? sourceOf(entry) : [])));
  const own = outputs.map((output) => ({
    ...output,
    entries: output.entries.filter((entry) => !rootHooks.has(sourceOf(entry))),
  }));
  const guard = guardOf(settings, scope);
  const rootRules = new Set(inherited.map(identityOf));
  const ownRules = own.flatMap(({ entries }) => entries.filter((entry) => !rootRules.has(identityOf(entry))));
  return {
    value: [
      { kind: "settings", id: "(root)", artifacts: [], entries: inherited },
      { kind: "mcp", id: "(root)", artifacts: [], entries: servers },
      ...guard,
      ...own,
    ].filter(({ artifacts, entries }) => artifacts.length + entries.length > 0) as Output[],
    diagnostics: [
      ...checkExceptions([
        { layer: "root", settings: inherited },
        { layer: "package", settings: ownRules },
      ]),
      ...checkSettingsLifted(
        [...inherited, ...guard.flatMap(({ entries }) => entries)],
        [...ownRules, ...usersOwnEntries(disk, [SETTINGS_FILE])],
      ),
    ],
  };
}

function guardOf(settings: Entry[], { toRoot }: PackageScope): Output[] {
  const rules = settings.filter(isRestriction).flatMap((entry) => {
    const list = entry.keys[1] ?? "";
    const rule = readPathRule(entry.value, list);
    return rule ? { ...rule, list, entry } : [];
  });
  const first = rules[0]?.entry;
  if (!first) return [];
  const artifacts = [textArtifact(GUARD_FILE, guardScript(rules, toRoot), first.origin)];
  return [
    { kind: "script", id: GUARD_FILE, artifacts, entries: [] },
    {
      kind: "settings",
      id: "(root rules)",
      artifacts: [],
      entries: [{ ...first, keys: ["hooks", "PreToolUse"], value: GUARD_HOOK }],
    },
  ];
}

/** The values that mean in the package what this one means at the root. None for a rule about other folders. */
function settingInPackage({ type, keys, value }: Entry, scope: PackageScope): unknown[] {
  const [top = "", list = ""] = keys;
  if (type === "container") return [value];
  if (top === "hooks") return [hookGroupInPackage(value, scope)];
  if (list === "additionalDirectories" || (top === "sandbox" && list === "filesystem")) {
    const isRelative = typeof value === "string" && !/^(?:[/~$]|[A-Za-z]:)/.test(value);
    return [isRelative ? posix.join(scope.toRoot, value) : value];
  }
  const rule = top === "permissions" ? readPathRule(value, list) : undefined;
  if (rule) return rulesInPackage(rule, scope.path);
  // The root's prompts run its scripts by their moved paths, and the package's own by the usual ones.
  if (top === "permissions" && String(value).startsWith("Bash("))
    return [...new Set([value, toRootFolder(value, scope)])];
  return [mayRunScripts(top) ? toRootFolder(value, scope) : value];
}

/** Points each path into `.claude/` at the root's. What stands before it, such as a quoted variable, stays as written. */
function toRootFolder(value: unknown, { toRoot }: PackageScope): unknown {
  return mapStrings(value, (text) => {
    const starts = scriptPaths(text).flatMap((found) => (found.inPlugin ? [] : folderStart(found)));
    return [0, ...starts].map((start, index) => text.slice(start, starts[index])).join(`${toRoot}/`);
  });
}

/** A root's hook runs as it would at the root: in its folder, and with CLAUDE_PROJECT_DIR naming that. */
function hookGroupInPackage(group: unknown, scope: PackageScope): unknown {
  if (!isMapping(group) || !Array.isArray(group.hooks)) return group;
  const { toRoot } = scope;
  const hooks = group.hooks.flatMap((hook: unknown) => {
    if (!isMapping(hook)) return [hook];
    const rule = readPathRule(hook.if, "allow");
    // `if` takes one rule. With none, or several, the hook itself is left to look at the path.
    const conditions = rule ? rulesInPackage(rule, scope.path) : [hook.if];
    if (conditions.length === 0) return [];
    const moved = { ...hook, ...(rule && { if: conditions.length === 1 ? conditions[0] : rule.tool }) };
    if (typeof hook.command !== "string") return [moved];
    if (hook.args === undefined) {
      const start =
        hook.shell === "powershell"
          ? `Set-Location -LiteralPath "$env:CLAUDE_PROJECT_DIR/${toRoot}"; $env:CLAUDE_PROJECT_DIR = "$PWD";`
          : `cd "$CLAUDE_PROJECT_DIR/${toRoot}" || exit 2; export CLAUDE_PROJECT_DIR="$PWD";`;
      return [{ ...moved, command: `${start} ${hook.command}` }];
    }
    // With `args` there is no shell, and the client fills in the variable itself.
    const fromRoot = (text: string): string =>
      text.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, `$&/${toRoot}`).replace(/^(?:\.\/|(?=\.claude\/))/, `${toRoot}/`);
    return [{ ...moved, command: fromRoot(hook.command), args: mapStrings(hook.args, fromRoot) }];
  });
  return { ...group, hooks };
}

/** A server is started in the package, where a path from the root leads nowhere. */
function serverInPackage(server: unknown, root: Disk, scope: PackageScope): unknown {
  const isFile = (text: string): boolean =>
    /^[\w.@][\w.@/ -]*$/.test(text) && !text.includes(`${CLAUDE_FOLDER}/`) && root.stat(text)?.kind === "file";
  if (!isMapping(server)) return server;
  const { command, args } = server;
  const fromRoot = (text: string): string => (isFile(text) ? posix.join(scope.toRoot, text) : text);
  const moved = {
    ...server,
    // A bare command is looked for on the PATH.
    ...(typeof command === "string" && command.includes("/") && { command: fromRoot(command) }),
    ...(args !== undefined && { args: mapStrings(args, fromRoot) }),
  };
  return toRootFolder(moved, scope);
}
