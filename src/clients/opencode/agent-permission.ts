import type { Fields } from "../../syntax/fields.js";
import { isMapping } from "../../syntax/fields.js";
import { toolName } from "../claude/facts.js";
import type { Loss, Prompt, Setup } from "../other-client.js";
import { oncePerSetup } from "../portable/once-per-setup.js";
import { mcpTool, toolsOf } from "../portable/tools.js";
import { PERMISSIONS, SERVER_TOOLS } from "./facts.js";
import { permissionName } from "./patterns.js";
import { projectRules } from "./permissions.js";
import type { Rule } from "./rules.js";
import { fromSwitches, matches, mayOverlap, permissionOf, rulesIn } from "./rules.js";

// An agent's rules come after every config's, so `read: allow` would lift each deny rule for reading. A list of tools
// is therefore written as a denial of the others.

/** `native` is checked already. */
export function agentPermission(agent: Prompt, native: Fields, setup: Setup): { permission: Fields; losses: Loss[] } {
  const { allowed, denied, has } = toolsOf(agent.fields);
  const losses: Loss[] = [];
  const lose = (lost: string, restriction = false): number =>
    losses.push({ lost, of: agent.id, restriction, place: () => agent.placeOf(allowed ? "tools" : "disallowedTools") });
  const permission = new Map<string, unknown>();
  const put = (key: string, value: unknown): void => {
    permission.delete(key);
    permission.set(key, value);
  };

  if (allowed) {
    const kept = new Set(allowed.map((tool) => permissionName(toolName(tool))));
    for (const name of [...PERMISSIONS, ...customTools(setup), SERVER_TOOLS]) if (!kept.has(name)) put(name, "deny");
    // `SERVER_TOOLS` matches this permission too, and user-wide skills lie outside the project.
    if (setup.scope.type === "user") put("external_directory", USER_SKILLS);
    for (const tool of allowed.map(toolName)) {
      const name = permissionName(tool);
      if (!name) lose(`the tool ${tool}`);
      else if (name === "task") lose("a subagent's power to start agents");
      else if (name === SERVER_TOOLS) continue;
      // A subagent has no to-do list unless its rules name that tool.
      else if (mcpTool(tool) || name === "todowrite") for (const [key, action] of grant(name, setup)) put(key, action);
    }
  }
  const removed = denied.map(toolName);
  const edits = ["Edit", "Write"].filter((tool) => has(tool) && !removed.includes(tool));
  for (const name of removed.map(permissionName))
    if (name && (name !== "edit" || edits.length === 0)) put(name, "deny");
  if (edits.length === 1) lose("having only one of Edit and Write", true);

  const written = typeof native.permission === "string" ? { "*": native.permission } : native.permission;
  const own = { ...fromSwitches(native.tools), ...(isMapping(written) && written) };
  for (const [key, value] of Object.entries(own)) put(key, value);
  const lifts = rulesIn(own).filter(({ action }) => action !== "deny");
  const again = (lifts.length > 0 ? projectRules(setup) : []).flatMap((rule) =>
    lifts
      .filter((lift) => rule.action === "deny" && mayOverlap(lift, rule))
      .map(({ tool }) => (matches(rule.tool, tool) ? { ...rule, tool } : rule)),
  );
  for (const [key, value] of Object.entries(permissionOf(again))) put(key, value);
  return { permission: Object.fromEntries(permission), losses };
}

const USER_SKILLS = Object.fromEntries(
  ["~/.agents", "~/.claude", "~/.config/opencode"].map((dir) => [`${dir}/skills/*`, "allow"]),
);

/** Gives a tool that takes no pattern back, as far as the project's rules allow it. */
function grant(name: string, setup: Setup): [string, string][] {
  const asked: Rule = { tool: name, pattern: "*", action: "allow" };
  const rules = projectRules(setup).filter((rule) => rule.pattern === "*" && mayOverlap(rule, asked));
  return [asked, ...rules].flatMap(({ tool, action }): [string, string][] => {
    if (matches(tool, name)) return [[name, action]];
    // A rule that reaches beyond the tools asked for must grant nothing there.
    return matches(name, tool) || action === "deny" ? [[tool, action]] : [];
  });
}

/** The user's own tools, each named for its file. */
const customTools = oncePerSetup(({ disk, dir }): string[] =>
  ["tool", "tools"]
    .filter((folder) => disk.isFolder(`${dir}/${folder}`))
    .flatMap((folder) => disk.list(`${dir}/${folder}`))
    .flatMap(({ name }) => /^(.+)\.[jt]s$/.exec(name)?.[1] ?? [])
    .filter((name) => !PERMISSIONS.includes(name)),
);
