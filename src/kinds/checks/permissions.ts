// What Claude Code asks of permissions, as of client 2.1.358.

import * as z from "zod";
import { PERMISSION_MODES, RETIRED_TOOLS, TOOLS } from "../../clients/claude/facts.js";
import { type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import type { Fields } from "../../syntax/fields.js";
import { keys } from "../../syntax/schema.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import { checkEntry, texts, typoOf } from "./entry.js";

export const LISTS = ["allow", "ask", "deny"];
const rules = z.array(z.unknown());

export const permissionsSchema = keys({
  allow: rules,
  ask: rules,
  deny: rules,
  defaultMode: z.enum(PERMISSION_MODES),
  additionalDirectories: texts,
  disableBypassPermissionsMode: z.literal("disable"),
  disableAutoMode: z.literal("disable"),
}).partial();

export const PERMISSION_KEYS = Object.keys(permissionsSchema.shape);

/** Tools whose paths the client looks up under another tool's rules. */
const COVERED_BY = new Map([
  ["Write", "Edit"],
  ["NotebookEdit", "Edit"],
  ["MultiEdit", "Edit"],
  ["Glob", "Read"],
]);

/** Checks the `permissions` of settings. `above` leads to them, and `loss` is what follows from a wrong value. */
export function checkPermissions(permissions: Fields, placeOf: PlaceOf, above: KeyPath, loss: string): Diagnostic[] {
  const found: Diagnostic[] = [];
  const rest = { ...permissions };
  for (const [key, value] of Object.entries(permissions)) {
    const meant = typoOf(key, PERMISSION_KEYS);
    if (meant) {
      const message = `unknown key "${key}", so Claude Code ignores what it holds`;
      found.push(
        diagnostic("invalid-permission", message, placeOf([...above, key], "key"), `Did you mean "${meant}"?`),
      );
      delete rest[key];
    }
    if (!LISTS.includes(key) || !Array.isArray(value)) continue;
    for (const [index, rule] of value.entries())
      found.push(...checkPermissionRule(rule, key, value, () => placeOf([...above, key, index])));
  }
  return [...found, ...checkEntry(permissionsSchema, rest, { placeOf, above, code: "invalid-permission", loss })];
}

/** The parts of `Tool(pattern)`. `tool` is empty for text of any other form. */
export function splitRule(rule: string): { tool: string; pattern?: string } {
  const [, tool = "", pattern] = /^([^()]+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
  return { tool, pattern };
}

function checkPermissionRule(rule: unknown, list: string, siblings: unknown[], place: () => Place): Diagnostic[] {
  const skipped = (why: string, help: string): Diagnostic[] => [
    diagnostic("invalid-permission", `${why}, so Claude Code skips this ${list} rule`, place(), help),
  ];
  const { tool, pattern } = splitRule(typeof rule === "string" ? rule : "");
  if (tool === "") return skipped("this is neither Tool nor Tool(pattern)", "Write it as in Bash(npm run *).");
  const problem = toolProblem(tool, list) ?? (pattern === undefined ? undefined : patternProblem(tool, pattern, list));
  if (problem) return skipped(...problem);
  if (/[\u00a0\u200b]/.test(String(rule))) {
    const message = "this rule holds a no-break or zero-width space, so it matches less than it seems to";
    return [diagnostic("ignored-value", message, place(), "Type it again with ordinary spaces.")];
  }
  const meant = tool.includes("*") ? undefined : typoOf(tool, TOOLS);
  if (meant) return [diagnostic("unknown-tool", `no tool is named "${tool}"`, place(), `Did you mean "${meant}"?`)];
  const cover = pattern === undefined || pattern === "*" ? undefined : COVERED_BY.get(tool);
  if (!cover || siblings.includes(cover) || siblings.includes(`${cover}(${pattern})`)) return [];
  const help = `Write ${cover}(${pattern}), which covers ${tool} too.`;
  return [diagnostic("ignored-value", `a ${tool} rule with a path matches nothing`, place(), help)];
}

type Problem = [why: string, help: string];

function toolProblem(tool: string, list: string): Problem | undefined {
  const [, name, rest] = /^(\w+):(.*)/.exec(tool) ?? [];
  if (name && (TOOLS.includes(name) || RETIRED_TOOLS.has(name)))
    return [`no tool is named "${tool}"`, rest === "*" ? `Write ${name} alone.` : `Write ${name}(${rest}).`];
  if (list === "allow" && tool.includes("*") && !/^mcp__[^*]+__/.test(tool))
    return ["a wildcard may allow only the tools of one server", "Name each tool, or write mcp__SERVER__*."];
  if (/^[a-z][^_]*$/.test(tool))
    return ["a tool's name starts with a capital", `Write ${typoOf(tool, TOOLS) ?? `Bash(${tool}) for a command`}.`];
  return undefined;
}

function patternProblem(tool: string, pattern: string, list: string): Problem | undefined {
  if (pattern === "") return ["the parentheses are empty", `Write ${tool} alone for every use.`];
  if (/(?<!\\)(?:\\\\)*\\$/.test(pattern))
    return ["a backslash hides the closing parenthesis", "Double it, or remove it."];
  if (tool.startsWith("mcp__") && (list === "allow" || tool.split("__").length < 3))
    return ["only a deny or an ask rule for one MCP tool takes a pattern", `Write ${tool} alone.`];
  if (tool === "Bash" && pattern === ":*")
    return ["no command comes before `:*`", "Write Bash alone for every command."];
  if (tool === "WebFetch" && !/^(?:domain:(?!.*:\/\/)|\*$)/.test(pattern))
    return ["WebFetch takes a domain", "Write it as WebFetch(domain:example.com)."];
  if (tool === "WebSearch" && /[*?]/.test(pattern)) return ["WebSearch takes no wildcard", "Write WebSearch alone."];
  if (["Read", "Edit", ...COVERED_BY.keys()].includes(tool) && pattern.includes(":*"))
    return ["`:*` is for commands", "Use * or ** in a path."];
  return undefined;
}
