// Entries of shared files as they are shown: with no secret, and on one line.

import { hideSecrets } from "../../diagnostics/credentials.js";
import type { Entry } from "../../output/entries/entry.js";
import { type Fields, isMapping, mappingField } from "../../syntax/fields.js";

export type BareEntry = Pick<Entry, "type" | "keys" | "value">;

const HIDDEN = "***";
const PRIVATE_KEYS = ["env", "headers", "environment", "http_headers"];

/** An entry's value with every variable, every header and all that looks like a secret hidden. */
export function shownValue({ keys, value }: Pick<Entry, "keys" | "value">): unknown {
  // A server may itself be named `env`.
  const above = keys[0] === "mcpServers" ? keys.slice(2) : keys;
  return hide(value, `${above.at(-1) ?? ""}=`, above.some(isPrivate));
}

function isPrivate(key: string): boolean {
  return PRIVATE_KEYS.includes(key);
}

/** `before` is the key or the flag that the value follows, which tells whether it is a secret. */
function hide(value: unknown, before: string, always: boolean): unknown {
  if (Array.isArray(value))
    return value.map((item, at) =>
      hide(item, /^-[\w-]+$/.test(String(value[at - 1])) ? `${value[at - 1]} ` : "", always),
    );
  if (isMapping(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, hide(item, `${key}=`, always || isPrivate(key))]),
    );
  if (always) return HIDDEN;
  if (typeof value !== "string") return value;
  return hideSecrets(`${before}word`).endsWith(HIDDEN) ? HIDDEN : hideSecrets(value);
}

/** Such as `hooks.PreToolUse: on Bash, runs ./guard.sh`. It is never cut short, since the end of a command counts too. */
export function entryLine(entry: BareEntry): string {
  const { keys, type } = entry;
  const value = shownValue(entry);
  const says = keys[0] === "hooks" && type === "member" && isMapping(value) ? hookText(value) : valueText(value);
  return `${keys.join(".")}: ${says}`;
}

function hookText({ matcher, hooks }: Fields): string {
  const actions = [hooks ?? []].flat().map(valueText).join("; ");
  return matcher ? `on ${valueText(matcher)}, ${actions}` : actions;
}

function valueText(value: unknown): string {
  if (typeof value === "string") return value;
  const { type: _, command, args, url, prompt, ...rest } = mappingField(value);
  const action =
    (typeof command === "string" && `runs ${[command, args ?? []].flat().map(valueText).join(" ")}`) ||
    (typeof url === "string" && `calls ${url}`) ||
    (typeof prompt === "string" && `asks a model: ${prompt}`);
  if (!action) return JSON.stringify(value);
  const more = Object.entries(rest).flatMap(([key, item]) => {
    const text = isPrivate(key) ? Object.keys(mappingField(item)).join(", ") : valueText(item);
    return text === "" ? [] : `${key}: ${text}`;
  });
  return more.length > 0 ? `${action} (${more.join("; ")})` : action;
}
