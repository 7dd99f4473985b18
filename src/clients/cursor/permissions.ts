import { pathRule } from "../../kinds/settings/entries.js";
import type { Entry } from "../../output/entries/entry.js";
import type { PermissionRule, Setup, Translated } from "../other-client.js";
import { commandPrefix, mayBeLimitedBy } from "../portable/command-rules.js";
import { lostRule } from "../portable/losses.js";
import { mcpTool } from "../portable/tools.js";
import { PERMISSIONS_FILES } from "./facts.js";

export function emitPermissions(rules: PermissionRule[], { scope }: Setup): Translated[] {
  const file = PERMISSIONS_FILES[scope.type === "user" ? "user" : "project"];
  const tokens = new Map(rules.map((rule) => [rule, rule.list === "ask" ? [] : tokensOf(rule, scope.type === "user")]));
  const isException = ({ text }: PermissionRule): boolean => pathRule({ value: text }).isException;
  const unenforced = rules.filter((rule) => rule.list !== "allow" && !isException(rule) && !tokens.get(rule)?.length);
  return rules.flatMap((rule): Translated[] => {
    const { list, origin, place } = rule;
    if (isException(rule)) return [lostRule(rule, "exceptions to rules")];
    const own = tokens.get(rule) ?? [];
    if (own.length === 0) return [lostRule(rule)];
    if (list === "allow" && unenforced.some((other) => mayBeLimitedBy(rule, other)))
      return [lostRule(rule, "allow rules that a rule which it lacks would limit")];
    const entry = { file, origin, place };
    return [
      ...own.map((value): Entry => ({ ...entry, type: "member", keys: ["permissions", list], value })),
      // Cursor requires both lists.
      { ...entry, type: "container", keys: ["permissions", list === "allow" ? "deny" : "allow"], value: [] },
      ...(list === "deny" ? [lostRule(rule, "deny rules in its editor, but only on its command line")] : []),
    ];
  });
}

/** Empty for a rule that has no form which allows no more, or denies no less. */
function tokensOf(rule: PermissionRule, isUsers: boolean): string[] {
  const { list, tool, pattern } = rule;
  const server = mcpTool(tool);
  if (server) return pattern === undefined ? [`Mcp(${server.server}:${server.tool ?? "*"})`] : [];
  if (tool === "Bash") return pattern === undefined || pattern === "*" ? ["Shell(*)"] : commandTokens(rule);
  if (tool === "WebFetch")
    return pattern?.startsWith("domain:") === false ? [] : [`WebFetch(${pattern?.slice(7) ?? "*"})`];
  if (tool === "Write" && pattern === undefined && list === "deny") return ["Write(**)"];
  if (tool !== "Read" && tool !== "Edit") return [];
  // In a user's settings, `/x` starts from their own folder.
  if (pattern?.startsWith("!") || (isUsers && /^\/(?!\/)/.test(pattern ?? ""))) return [];
  const glob = globOf(pattern ?? "**", list === "deny");
  // A file that may not be read may not be changed.
  const names = tool === "Edit" ? ["Write"] : list === "deny" ? ["Read", "Write"] : ["Read"];
  // Cursor's documentation does not say that it expands `~`.
  return pattern?.startsWith("~") ? [] : names.map((name) => `${name}(${glob})`);
}

/** `Shell(git)` stands for every git command, and `Shell(git:push *)` for those whose arguments match. */
function commandTokens(rule: PermissionRule): string[] {
  const { words: [program, ...args] = [], end } = commandPrefix(rule) ?? {};
  if (program === undefined || program.includes(":")) return [];
  if (args.length === 0)
    return end === "nothing" && rule.list === "allow" ? [] : [`Shell(${program}${end === "text" ? "*" : ""})`];
  const start = `${program}:${args.join(" ")}`;
  return { nothing: [start], words: [start, `${start} *`], text: [`${start}*`] }[end ?? "nothing"].map(
    (text) => `Shell(${text})`,
  );
}

/** Claude Code's patterns are those of .gitignore: one with no slash matches at any depth. */
function globOf(pattern: string, isDenied: boolean): string {
  if (pattern.startsWith("/")) return pattern.slice(1).replace(/\/$/, "/**");
  const plain = pattern.replace(/^\.\//, "");
  const glob = plain.replace(/\/$/, "/**");
  return isDenied && plain !== "**" && !/\/./.test(plain) ? `**/${glob}` : glob;
}
