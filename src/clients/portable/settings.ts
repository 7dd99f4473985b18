import { splitRule } from "../../kinds/checks/permissions.js";
import type { Entry } from "../../output/entries/entry.js";
import { winningEntries } from "../../output/entries/entry.js";
import type { Fields } from "../../syntax/fields.js";
import { isMapping, mappingField, mapStrings, textField } from "../../syntax/fields.js";
import type { Hook, Loss, McpServer, PermissionRule } from "../other-client.js";
import type { Mover } from "./prompts.js";

// Claude Code's merged settings and servers, taken apart for the other clients.

export interface PortableSettings {
  hooks: Hook[];
  permissions: PermissionRule[];
  servers: McpServer[];
  /** The settings that only Claude Code has. */
  losses: Loss[];
}

/** Settings that hold the model back, other than rules and hooks. */
const RESTRICTS = /^(?:sandbox|permissions\.disable\w+|disabledMcpjsonServers)/;

export function splitEntries(entries: Entry[], { move }: Mover): PortableSettings {
  const split: PortableSettings = { hooks: [], permissions: [], servers: [], losses: [] };
  for (const { type, keys, value, origin, place } of winningEntries(entries)) {
    const [top, name = ""] = keys;
    const fields = mappingField(mapStrings(value, move));
    if (type === "container") continue;
    if (top === "mcpServers") split.servers.push({ id: name, config: fields, origin, place });
    else if (top === "hooks") for (const hook of hooksIn(name, fields, { origin, place })) split.hooks.push(hook);
    else if (top === "permissions" && (name === "allow" || name === "ask" || name === "deny")) {
      const text = String(value).trim();
      split.permissions.push({ list: name, text, ...splitRule(text), origin, place });
    } else {
      const of = top === "permissions" ? `${top}.${name}` : String(top);
      const restriction = RESTRICTS.test(of) || (of === "permissions.defaultMode" && value === "plan");
      split.losses.push({ lost: "Claude Code's own settings", of, restriction, place });
    }
  }
  return split;
}

/** The hooks of one member of an event's list, in the settings or in an agent. */
export function hooksIn(event: string, group: Fields, source: Pick<Hook, "origin" | "place">): Hook[] {
  const written = textField(group.matcher);
  // Claude Code also takes commas between names. The clients, and the scripts for them, know only bars.
  const spelt = /^[\w|, -]+$/.test(written) ? written.replace(/[|, ]+/g, "|") : written;
  const matcher = ["", "*"].includes(spelt) ? undefined : spelt;
  return [group.hooks]
    .flat()
    .filter(isMapping)
    .map((action) => ({ event, matcher, action, ...source }));
}
