import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { attempt } from "../diagnostics/result.js";
import { nearest } from "../diagnostics/suggest.js";
import type { Disk } from "../fs/disk.js";
import { SOURCES } from "../kinds/layer.js";
import { SERVER_FILES } from "../kinds/mcp/server.js";
import { DEFINITION_FOLDERS } from "../kinds/registry.js";
import { HOOKS_FILE } from "../kinds/script/layer-scripts.js";

const NAMES = [
  ...DEFINITION_FOLDERS,
  "templates",
  ...["config.yaml", "config.yml", "CLAUDE.md", "CLAUDE.md.liquid", "lock.yaml"],
  ...["settings.json", "settings.yaml", "settings.yml", ...SERVER_FILES],
];
/** Files that are ignored when a preferred one exists. */
const OUTRANKED = new Map([
  ["config.yml", "config.yaml"],
  ["CLAUDE.md", "CLAUDE.md.liquid"],
]);

/** What the client reads and no kind compiles, with where it belongs. */
const CLIENT_ONLY = new Map([
  ["settings.local.json", ".claude/settings.local.json"],
  ["AGENTS.md", "the project's root"],
]);
/** Names that no did-you-mean would find. */
const MEANT: [RegExp, string][] = [
  [/^config\./i, "config.yaml"],
  [/^settings\.(?:jsonc?|json5|ya?ml|toml)\b/i, "settings.json"],
  [/^\.?mcp\.(?:jsonc?|json5|ya?ml|toml)\b/i, "mcp.json"],
  [/^hooks\.(?:json|ya?ml)$/i, HOOKS_FILE],
  [/^rules?$/i, "rules"],
  [/^hooks?$/i, "hooks"],
  [/^settings?$/i, "settings"],
];
/** Ordinary names, such as roles/, books/ and settings.md, lie too near these for a guess. */
const NOT_GUESSED = /^(?:rules|hooks|settings|\.?mcp)\b/;

/** Finds misnamed files and folders in .claude-src/. Ignoring one would silently apply defaults and prune outputs. */
export function checkLayout(disk: Disk): Diagnostic[] {
  if (!disk.isFolder(SOURCES)) return disk.stat(SOURCES) ? [notAFolder(SOURCES)] : [];
  const { value: entries = [], diagnostics } = attempt(() => disk.list(SOURCES));
  const names = entries.map(({ name }) => name);
  return [...diagnostics, ...names.flatMap((name) => checkEntry(disk, name, names) ?? [])];
}

function checkEntry(disk: Disk, name: string, names: string[]): Diagnostic | undefined {
  const file = `${SOURCES}/${name}`;
  const unused = (help: string): Diagnostic => diagnostic("unused-file", `nothing reads ${file}`, { file }, help);
  if (NAMES.includes(name)) {
    if (!disk.stat(file))
      return diagnostic("unreadable-file", "this link leads nowhere", { file }, "Restore its target, or remove it.");
    if (DEFINITION_FOLDERS.includes(name) && !disk.isFolder(file)) return notAFolder(file);
    const winner = OUTRANKED.get(name);
    return winner && names.includes(winner) ? unused(`${winner} is used instead. Delete one of the two.`) : undefined;
  }
  if (name === "_templates") return unused(`A project's templates go in ${SOURCES}/templates/.`);
  const home = CLIENT_ONLY.get(name);
  if (home) return unused(`agentcc does not compile this. Claude Code reads it from ${home}.`);
  const meant =
    MEANT.find(([pattern]) => pattern.test(name))?.[1] ??
    (/^[._]/.test(name)
      ? undefined
      : nearest(
          name,
          NAMES.filter((other) => !NOT_GUESSED.test(other)),
        ));
  // If the correct name exists too, this one is a backup or a note.
  if (!meant || names.includes(meant) || disk.stat(`${SOURCES}/${meant}`)) return undefined;
  const help = `Did you mean ${meant}? If it is only a note, start its name with _. Until then, old outputs are kept.`;
  return { ...unused(help), subject: meant };
}

function notAFolder(file: string): Diagnostic {
  const help = "If git checked out a link as a file, set core.symlinks and check it out again. Otherwise remove it.";
  return diagnostic("unreadable-file", `${file} is not a folder`, { file }, help);
}
