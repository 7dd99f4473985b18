// Rules about shell commands, for a client that matches a command by its first words.

import type { PermissionRule } from "../other-client.js";

/** `end` says what may follow the words: nothing, more words, or any text, even within the last word. */
export interface CommandPrefix {
  words: string[];
  end: "nothing" | "words" | "text";
}

/** Undefined unless the rule is about Bash, and is plain words with at most a wildcard at the end. */
export function commandPrefix({ tool, pattern }: PermissionRule): CommandPrefix | undefined {
  if (tool !== "Bash" || pattern === undefined) return undefined;
  const wildcard = /[ :]?\*$/.exec(pattern)?.[0] ?? "";
  const start = pattern.slice(0, pattern.length - wildcard.length).trim();
  if (start === "" || /[*?"'`$\\;&|<>(){}[\]~\p{Cc}\p{Cs}]|^\w+=/u.test(start)) return undefined;
  return { words: start.split(/\s+/), end: wildcard === "" ? "nothing" : wildcard === "*" ? "text" : "words" };
}

/** Whether a rule that the client will not enforce may forbid some of what an allow rule lets through. */
export function mayBeLimitedBy(allow: PermissionRule, lost: PermissionRule): boolean {
  const family = ({ tool }: PermissionRule): string =>
    tool.startsWith("mcp__") ? "mcp" : tool === "Write" ? "Edit" : tool;
  const startOf = ({ tool, pattern = "" }: PermissionRule): string => {
    if (tool.startsWith("mcp__")) return tool.split("*", 1)[0] ?? "";
    return tool === "Bash" ? (pattern.split(/:?\*/, 1)[0] ?? "").trimEnd() : "";
  };
  const [one, other] = [startOf(allow), startOf(lost)];
  return family(allow) === family(lost) && (one.startsWith(other) || other.startsWith(one));
}
