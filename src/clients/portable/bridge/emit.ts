import { sep } from "node:path";
import type { Artifact } from "../../../output/artifact.js";
import { textArtifact } from "../../../output/artifact.js";
import type { Fields } from "../../../syntax/fields.js";
import { formatJson } from "../../../syntax/json.js";
import type { Hook, Loss, PermissionRule, Setup } from "../../other-client.js";
import { isToolEvent, isToolList, matchedTools, shellWord, whyLeftOut } from "../hook-commands.js";
import { lostHook, lostRule } from "../losses.js";
import type { RuleTest } from "./rules.js";
import { ruleTest } from "./rules.js";
import { BRIDGE_SCRIPT } from "./script.js";

// The bridge is a script in a client's folder. The client runs it as a hook, and it runs Claude Code's hooks and rules.

/** Its jobs are emitted apart, so each has a copy of the script, in a folder of this name. */
export type BridgeFolder = "agentcc-hooks" | "agentcc-rules" | "agentcc-fields";

/** How a client words a call. */
export interface Dialect {
  /** Claude Code's names for each of its tools. */
  tools: Record<string, string[]>;
  /** By Claude Code's tool, what Claude Code calls each field of the input. */
  fields: Record<string, Record<string, string>>;
}

export interface BridgeData {
  hooks: { event: string; matcher?: string; subject?: string; condition?: RuleTest; action: Fields }[];
  rules: (RuleTest & Pick<PermissionRule, "list" | "text">)[];
}

export const BRIDGE_VERSION = 1;

/** Claude Code's, in seconds. The other clients give up sooner. */
export const DEFAULT_TIMEOUT = 600;

/** The field of the input that a matcher is compared with, where that is no tool's name. */
const SUBJECTS = new Map([
  ["SessionStart", "source"],
  ["SessionEnd", "reason"],
  ["PreCompact", "trigger"],
  ["SubagentStop", "agent_type"],
]);

/** `job` is the number of a hook, `rules`, or `fields` to add Claude Code's field names to a call. */
export function bridgeCommand({ scope, disk, dir }: Setup, folder: BridgeFolder, job: number | string): string {
  const script = `${dir}/${folder}/run.mjs`;
  if (scope.type !== "user") return `node ${script} ${job}`;
  return `node ${shellWord(disk.absolute(script).replaceAll(sep, "/"))} ${job}`;
}

export function bridgeFiles(
  { client, scope }: Setup,
  dialect: Dialect,
  folder: BridgeFolder,
  data: Partial<BridgeData>,
  sources: { origin: string }[],
): Artifact[] {
  const parts = [...new Set(sources.map(({ origin }) => origin))];
  const [origin] = parts;
  if (origin === undefined) return [];
  const whole = { version: BRIDGE_VERSION, client, userWide: scope.type === "user", ...dialect, ...data };
  return [
    { ...textArtifact(`${folder}/hooks.json`, formatJson(whole), origin), parts: () => parts },
    { ...textArtifact(`${folder}/run.mjs`, BRIDGE_SCRIPT, origin), parts: () => parts },
  ];
}

/** Why the bridge cannot run a hook at all. `events` are those that the client has, by Claude Code's names. */
export function whyNotBridged(hook: Hook, events: string[], dialect: Dialect): Loss | undefined {
  const { event, matcher, action } = hook;
  const why = whyLeftOut(hook, events, ["if", "powershell"]);
  if (why) return why;
  const isMatched = isToolEvent(event) || SUBJECTS.has(event) || ["Stop", "UserPromptSubmit"].includes(event);
  if (matcher !== undefined && !isMatched) return lostHook(hook, "hooks with a matcher that it has no value for");
  if (typeof action.if === "string" && !ruleTest(action.if)) return lostHook(hook, "hooks with an `if` of this kind");
  return clientsTools(hook, dialect)?.length === 0 ? lostHook(hook, "hooks for tools that it lacks") : undefined;
}

export function bridgedHook({ event, matcher, action }: Hook): BridgeData["hooks"][number] {
  const subject = SUBJECTS.get(event);
  const condition = typeof action.if === "string" ? ruleTest(action.if) : undefined;
  return { event, matcher: subject || isToolEvent(event) ? matcher : undefined, subject, condition, action };
}

/** The client's tools that a list such as `Edit|Write` names. Undefined for any other matcher: the bridge tests that. */
export function clientsTools({ event, matcher = "" }: Hook, { tools }: Dialect): string[] | undefined {
  if (!isToolEvent(event) || !isToolList(matcher) || matcher.includes("mcp__")) return undefined;
  const wanted = matchedTools(matcher);
  return Object.keys(tools).filter((tool) => tools[tool]?.some((name) => wanted.includes(name)));
}

/** Deny and ask rules for the bridge. An allow rule is lost, since a hook that said yes would overrule the user. */
export function bridgedRules(all: PermissionRule[]): {
  kept: PermissionRule[];
  data: Partial<BridgeData>;
  losses: Loss[];
} {
  const tested = all.map((rule) => ({ rule, test: rule.list === "allow" ? undefined : ruleTest(rule.text) }));
  const losses = tested.flatMap(({ rule, test }) => {
    if (!test) return lostRule(rule, rule.list === "allow" ? undefined : "rules with a pattern for this tool");
    const hidesFiles = test.tool === "Read" && !test.isException;
    return hidesFiles ? lostRule(rule, "Read rules when a whole folder is searched") : [];
  });
  const rules = tested.flatMap(({ rule: { list, text }, test }) => (test ? { list, text, ...test } : []));
  return { kept: tested.flatMap(({ rule, test }) => (test ? rule : [])), data: { rules }, losses };
}
