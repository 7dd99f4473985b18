// What a change of settings lets the client do that it could not.

import { isMapping } from "../../syntax/fields.js";
import { unplaced } from "../../syntax/json.js";
import type { Contents } from "../contents.js";
import type { PermissionChange } from "../permission-changes.js";
import { actionsOf, brief, isWiderMode, supportFiles } from "../permission-changes.js";
import type { Setting } from "./entries.js";
import { identityOf, isRestriction, pathRule, splitSettings } from "./entries.js";

/** Settings that hold a shell command. */
const RUNS = /^(?:statusLine|subagentStatusLine|fileSuggestion|\w+Helper|awsAuthRefresh|awsCredentialExport)$/;
/** Settings that can switch a guard off, switch other code on, or send requests elsewhere. */
const WIDENS =
  /^(?:env|sandbox|disableAllHooks|enableAllProjectMcpServers|enabledMcpjsonServers|enabledPlugins|extraKnownMarketplaces|allowedHttpHookUrls|httpHookAllowedEnvVars)$/;

/** What a setting grants when it arrives, if anything. */
export function grantOf({ type, keys, value }: Pick<Setting, "type" | "keys" | "value">): PermissionChange | undefined {
  const [top = "", inner = ""] = keys;
  const sets = `sets \`${keys.join(".")}\``;
  if (type === "container") return undefined;
  if (top === "hooks" && type === "member")
    return { code: "update-hook", says: `gains the hook ${inner}${actionsOf(value)}` };
  if (RUNS.test(top))
    return { code: "update-script", says: `${sets}${actionsOf(isMapping(value) ? value : { command: value })}` };
  // The value of a variable may be a secret.
  const says =
    top === "env"
      ? sets
      : `${type === "member" ? `adds to \`${keys.join(".")}\`:` : `${sets} to`} ${brief(JSON.stringify(value))}`;
  if (WIDENS.test(top)) return { code: "update-permission", says };
  if (top !== "permissions") return undefined;
  if (pathRule({ value }).isException) return { code: "update-permission", says };
  if (inner === "allow") return { code: "update-permission", says: `may use ${brief(String(value))} without asking` };
  const widens =
    inner === "additionalDirectories" || (inner === "defaultMode" && isWiderMode("default", String(value)));
  return widens ? { code: "update-permission", says } : undefined;
}

/** `after` is undefined for a piece that is gone. */
export function settingsChanges(before: Contents | undefined, after: Contents | undefined): PermissionChange[] {
  const [old, now] = [settingsIn(before), settingsIn(after)];
  const lost = [...old].flatMap(([key, setting]): PermissionChange[] => {
    const { keys, value } = setting;
    const isGuard = keys[0] === "hooks" && keys[1] === "PreToolUse" && setting.type === "member";
    if (now.has(key) || !(isRestriction(setting) || isGuard) || pathRule(setting).isException) return [];
    const says = isGuard
      ? `loses the hook PreToolUse${actionsOf(value)}`
      : `loses the ${keys[1]} rule ${brief(String(value))}`;
    return [{ code: "update-permission", says }];
  });
  const gained = [...now].flatMap(([key, setting]) => {
    const grant = old.has(key) ? undefined : grantOf(setting);
    return grant ? { ...grant, at: setting.keys } : [];
  });
  return [...gained, ...lost, ...(after ? supportFiles(before, after) : [])];
}

function settingsIn(contents: Contents | undefined): Map<string, Setting> {
  const settings = splitSettings(unplaced(contents?.fields ?? {}), "");
  return new Map(settings.map((setting) => [identityOf(setting), setting]));
}
