import type { Fields } from "../../syntax/fields.js";
import { isMapping, mappingField } from "../../syntax/fields.js";
import type { KeyPath } from "../../syntax/yaml-place.js";

// OpenCode's `permission`: an ordered list of rules, of which the last that matches wins.

type Action = "allow" | "ask" | "deny";

/** `tool` and `pattern` may both hold `*` and `?`. */
export interface Rule {
  tool: string;
  pattern: string;
  action: Action;
}

/**
 * A wildcard that ends in this also matches without it, so the key `bash *` means `bash`. Config files are merged by
 * key, and under `bash` itself a rule would replace the user's `"bash": "ask"`, or land before their `"*": "allow"`.
 */
const OWN_KEY = " *";

export function ownKey(tool: string): string {
  return tool + OWN_KEY;
}

/** In order. `at` leads to each from `permission`, and `isOwn` marks one under a key that `ownKey` made. */
export function rulesIn(permission: unknown): (Rule & { at: KeyPath; isOwn: boolean })[] {
  const isAction = (value: unknown): value is Action => value === "allow" || value === "ask" || value === "deny";
  if (isAction(permission)) return [{ tool: "*", pattern: "*", action: permission, at: [], isOwn: false }];
  return Object.entries(mappingField(permission)).flatMap(([key, value]) => {
    const isOwn = key.endsWith(OWN_KEY);
    const tool = isOwn ? key.slice(0, -OWN_KEY.length) : key;
    return Object.entries(isMapping(value) ? value : { "*": value }).flatMap(([pattern, action]) =>
      isAction(action) ? { tool, pattern, action, at: isMapping(value) ? [key, pattern] : [key], isOwn } : [],
    );
  });
}

/** The older `tools: { write: false }`, as `permission`. */
export function fromSwitches(tools: unknown): Fields {
  return Object.fromEntries(
    Object.entries(mappingField(tools)).map(([tool, isOn]) => [
      tool === "write" || tool === "patch" ? "edit" : tool,
      isOn ? "allow" : "deny",
    ]),
  );
}

/** Rules as `permission`, under agentcc's own keys. */
export function permissionOf(rules: Rule[]): Fields {
  const byTool = new Map<string, Map<string, Action>>();
  for (const { tool, pattern, action } of rules) {
    const patterns = byTool.get(tool) ?? new Map<string, Action>();
    if (pattern === "*") patterns.clear();
    patterns.delete(pattern);
    byTool.set(tool, patterns.set(pattern, action));
  }
  // Always with patterns: a bare "deny" would be replaced by the patterns of a config that is merged later.
  return Object.fromEntries([...byTool].map(([tool, patterns]) => [ownKey(tool), Object.fromEntries(patterns)]));
}

/** `*` matches any text, slashes too. */
export function matches(wildcard: string, text: string): boolean {
  if (wildcard.endsWith(" *") && matches(wildcard.slice(0, -2), text)) return true;
  // Only the last star is ever tried again, where a regular expression would try each.
  let [at, star, resume] = [0, -1, 0];
  for (let index = 0; index < text.length; ) {
    if (wildcard[at] === "*") [star, resume] = [at++, index];
    else if (wildcard[at] === "?" || wildcard[at] === text[index]) [at, index] = [at + 1, index + 1];
    else if (star === -1) return false;
    else [at, index] = [star + 1, ++resume];
  }
  return /^\**$/.test(wildcard.slice(at));
}

/** False only when no call can match both. */
export function mayOverlap(a: Rule, b: Rule): boolean {
  return mayShare(a.tool, b.tool) && mayShare(a.pattern, b.pattern);
}

function mayShare(a: string, b: string): boolean {
  const [partsA = [], partsB = []] = [a, b].map((wildcard) => wildcard.replace(/ \*$/, "*").split(/[*?]/));
  if (partsA.length === 1) return matches(b, a);
  if (partsB.length === 1) return matches(a, b);
  const [headA = "", headB = "", tailA = "", tailB = ""] = [partsA[0], partsB[0], partsA.at(-1), partsB.at(-1)];
  return (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA));
}
