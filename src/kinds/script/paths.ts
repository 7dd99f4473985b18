// How a command names a file of its own set-up: from `.claude/`, or from the top of a plugin.

import { isMapping } from "../../syntax/fields.js";

const PROJECT = /"\$\{?CLAUDE_PROJECT_DIR\}?"\/|\$\{?CLAUDE_PROJECT_DIR(?::-[^}]{0,40})?\}?\/|(?<![\w/.~-])(?:\.\/)?/
  .source;
const PLUGIN = /"\$\{?CLAUDE_PLUGIN_ROOT\}?"|\$\{CLAUDE_PLUGIN_ROOT\}|\$CLAUDE_PLUGIN_ROOT\b/.source;
const SCRIPT_PATH = new RegExp(`((?:${PROJECT})\\.claude(?=/[\\w.])|${PLUGIN})((?:/[\\p{L}\\p{N}_.@+-]+)*)`, "gu");

export interface ScriptPath {
  /** All that stands for the folder, with any quotes that are around a variable alone. */
  root: string;
  /** Within that folder. Empty for the folder itself. */
  path: string;
  inPlugin: boolean;
  index: number;
}

function toScriptPath(root: string, rest: string, index: number): ScriptPath {
  return { root, path: rest.slice(1), inPlugin: root.includes("PLUGIN_ROOT"), index };
}

export function scriptPaths(text: string): ScriptPath[] {
  return [...text.matchAll(SCRIPT_PATH)].map(({ 1: root = "", 2: rest = "", index }) =>
    toScriptPath(root, rest, index),
  );
}

/**
 * Points paths at another folder, which `rootFor` gives, or leaves by giving none. In a `shell` command the folder is
 * quoted wherever it must be, since its path may hold a space.
 */
export function moveScriptPaths(
  text: string,
  rootFor: (found: ScriptPath) => string | undefined,
  shell: boolean,
): string {
  return text.replace(SCRIPT_PATH, (whole, root: string, rest: string, index: number) => {
    const moved = rootFor(toScriptPath(root, rest, index));
    if (moved === undefined) return whole;
    const quote = shell ? openQuote(text.slice(0, index)) : '"';
    if (quote === '"' && !root.startsWith('"')) return moved + rest;
    // A variable alone needs the quotes, which is also how people write it.
    const [, head = moved, tail = ""] = /^(\$\{\w+\})(.*)/.exec(moved) ?? [];
    return (quote === "'" ? `'"${head}"'` : `"${head}"`) + tail + rest;
  });
}

/** The same for every text of a hook, a server or a setting. Only a command with no `args` goes through a shell. */
export function moveScriptsIn(
  value: unknown,
  rootFor: (found: ScriptPath) => string | undefined,
  shell: boolean,
): unknown {
  if (typeof value === "string") return moveScriptPaths(value, rootFor, shell);
  if (Array.isArray(value)) return value.map((item) => moveScriptsIn(item, rootFor, shell));
  if (!isMapping(value)) return value;
  const isShell = (key: string): boolean =>
    shell && (key === "hooks" || (key === "command" && value.args === undefined));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, moveScriptsIn(item, rootFor, isShell(key))]),
  );
}

/** The quote that a shell command has left open. */
function openQuote(command: string): string | undefined {
  return /["']/.exec(command.replace(/\\.|"(?:[^"\\]|\\.)*"|'[^']*'|(["'])[\s\S]*/g, "$1"))?.[0];
}
