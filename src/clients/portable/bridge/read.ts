import type { Disk } from "../../../fs/disk.js";
import type { Fields } from "../../../syntax/fields.js";
import { isMapping } from "../../../syntax/fields.js";
import { jsonFields } from "../../../syntax/json.js";
import { BRIDGE_VERSION } from "./emit.js";

/** A member of a list in Claude Code's settings. */
interface Member {
  keys: string[];
  value: unknown;
}

export function hookMember(event: string, matcher: unknown, action: Fields): Member {
  return { keys: ["hooks", event], value: { ...(matcher ? { matcher } : {}), hooks: [action] } };
}

/** The hook or the rules that a command has the bridge in `dir` run. Undefined for any other command. */
export function readBridged(disk: Disk, dir: string, command: string): Member[] | undefined {
  const [, folder, job = ""] = /\/(agentcc-(?:hooks|rules|fields))\/run\.mjs'? (\w+)$/.exec(command) ?? [];
  const { version, hooks, rules } = folder ? jsonFields(disk.find(`${dir}/${folder}/hooks.json`)) : ({} as Fields);
  if (version !== BRIDGE_VERSION) return undefined;
  if (job === "fields") return [];
  if (job === "rules")
    return [rules]
      .flat()
      .filter(isMapping)
      .map(({ list, text }) => ({ keys: ["permissions", String(list)], value: text }));
  const hook: unknown = [hooks].flat()[Number(job)];
  return isMapping(hook) && isMapping(hook.action)
    ? [hookMember(String(hook.event), hook.matcher, hook.action)]
    : undefined;
}
