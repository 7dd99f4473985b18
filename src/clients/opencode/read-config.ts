import type { Result } from "../../diagnostics/result.js";
import { Collector } from "../../diagnostics/result.js";
import type { Setting } from "../../kinds/settings/entries.js";
import type { Fields } from "../../syntax/fields.js";
import { isMapping, mappingField, mapStrings } from "../../syntax/fields.js";
import type { JsonFile } from "../../syntax/json.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import type { NativeSetup } from "../native-setup.js";
import { checkFields } from "./check-fields.js";
import { configSchema, localServerSchema, remoteServerSchema } from "./facts.js";
import { ruleTexts } from "./read-permission.js";
import { rulesIn } from "./rules.js";

/** The servers and rules of one config file. `servers` has the names from all of them. */
export function readConfig(
  file: string,
  { data, placeOf }: JsonFile,
  servers: string[],
): Result<Pick<NativeSetup, "entries" | "left">> {
  const found = new Collector();
  const read: Pick<NativeSetup, "entries" | "left"> = { entries: [], left: [] };
  const leave = (what: string): number => read.left.push({ file, what });
  const add = (at: KeyPath, setting: Pick<Setting, "type" | "keys" | "value">): number =>
    read.entries.push({ file, at, setting: { ...setting, origin: file, place: () => placeOf(at, "key") } });
  found.add(checkFields(configSchema, data, placeOf));

  for (const [name, server] of Object.entries(mappingField(data.mcp))) {
    if (!isMapping(server)) continue;
    // `enabled` alone switches a server of another file.
    const isSwitch = server.type === undefined && typeof server.enabled === "boolean";
    const schema = server.type === "remote" ? remoteServerSchema : localServerSchema;
    const problems = isSwitch ? [] : checkFields(schema, server, placeOf, ["mcp", name]);
    found.add(problems);
    const value = isSwitch || problems.length > 0 ? undefined : asServer(server);
    if (value) add(["mcp", name], { type: "key", keys: ["mcpServers", name], value });
    else leave(`the server "${name}"`);
  }

  const rules = rulesIn(data.permission);
  const texts = ruleTexts(rules, servers);
  for (const [index, { at, action }] of rules.entries()) {
    const value = texts[index];
    if (value) add(["permission", ...at], { type: "member", keys: ["permissions", action], value });
    else if (value === undefined) leave(`the rule \`${["permission", ...at].join(".")}\``);
  }
  for (const key of Object.keys(data)) if (!["$schema", "mcp", "permission"].includes(key)) leave(`\`${key}\``);
  return found.result(read);
}

/** Undefined when .mcp.json cannot say all of it. */
function asServer(server: Fields): unknown {
  const { type, command, environment: env, url, headers, oauth, timeout, enabled, ...rest } = server;
  const { clientId: _id, callbackPort: _port, ...otherOauth } = mappingField(oauth);
  const hasMore = Object.keys({ ...rest, ...otherOauth }).length > 0 || oauth === false || enabled === false;
  if (hasMore || /\{file:|\$\{/.test(JSON.stringify(server))) return undefined;
  const [program, ...args] = [command].flat();
  const fields =
    type === "local"
      ? { command: program, args: args.length > 0 ? args : undefined, env }
      : { type: "http", url, headers, oauth };
  const given: unknown = JSON.parse(JSON.stringify({ ...fields, timeout }));
  return mapStrings(given, (text) => text.replace(/\{env:([^}]+)\}/g, "$${$1}"));
}
