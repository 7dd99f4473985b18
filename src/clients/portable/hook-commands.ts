// What clients that run a hook as one shell command share.

import { TOOLS } from "../claude/facts.js";
import type { Hook, Loss } from "../other-client.js";
import { lostHook } from "./losses.js";

export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** A hook's command line, also for one that has `args` and so no shell. */
export function commandLine({ action: { command, args } }: Hook): string {
  if (!Array.isArray(args)) return String(command);
  const word = (text: unknown): string =>
    String(text)
      .split(/\$\{CLAUDE_PROJECT_DIR\}/)
      .map((part) => part && shellWord(part))
      .join('"$CLAUDE_PROJECT_DIR"') || "''";
  return [command, ...args].map(word).join(" ");
}

/** Why a client with these `events` and `types` cannot run a hook. Without its `if`, one would decide on other calls too. */
export function whyLeftOut(hook: Hook, events: string[], types = ["command"]): Loss | undefined {
  const { event, action } = hook;
  if (!events.includes(event)) return lostHook(hook, "hooks of events that it lacks");
  if (!types.includes(String(action.type))) return lostHook(hook, `hooks of the type "${action.type}"`);
  if (action.if !== undefined) return lostHook(hook, "hooks with `if`");
  return action.shell === "powershell" ? lostHook(hook, "PowerShell hooks") : undefined;
}

/** A loss for each field of a hook that runs all the same. */
export function lostHookFields(hook: Hook, handled: string[]): Loss[] {
  return Object.keys(hook.action)
    .filter((key) => !["type", "command", "args", "shell", "timeout", ...handled].includes(key))
    .map((key) => ({ ...lostHook(hook, `a hook's \`${key}\``), restriction: false }));
}

export function isToolList(matcher: string): boolean {
  return /^[\w|-]+$/.test(matcher);
}

/** The tools that a matcher names, or those of Claude Code's own that it matches. */
export function matchedTools(matcher: string): string[] {
  if (isToolList(matcher)) return matcher.split("|").filter(Boolean);
  try {
    const pattern = new RegExp(matcher);
    return TOOLS.filter((tool) => pattern.test(tool));
  } catch {
    // The check of the settings has reported it.
    return [];
  }
}
