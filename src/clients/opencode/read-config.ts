import type { Fields } from "../../syntax/fields.js";
import { isMapping, mappingField, mapStrings } from "../../syntax/fields.js";
import type { JsonFile } from "../../syntax/json.js";
import type { Part } from "../portable/read-folder.js";
import { nativeEntry } from "../portable/read-folder.js";
import { checkFields } from "./check-fields.js";
import { configSchema, localServerSchema, remoteServerSchema } from "./facts.js";
import { ruleTexts } from "./read-permission.js";
import { rulesIn } from "./rules.js";

/** The servers and rules of one config file. `servers` has the names from all of them. */
export function readConfig(file: string, { data, placeOf }: JsonFile, servers: string[]): Part[] {
  const parts: Part[] = checkFields(configSchema, data, placeOf);
  const leave = (left: string): number => parts.push({ left });

  for (const [name, server] of Object.entries(mappingField(data.mcp))) {
    if (!isMapping(server)) continue;
    // `enabled` alone switches a server of another file.
    const isSwitch = server.type === undefined && typeof server.enabled === "boolean";
    const schema = server.type === "remote" ? remoteServerSchema : localServerSchema;
    const problems = isSwitch ? [] : checkFields(schema, server, placeOf, ["mcp", name]);
    for (const problem of problems) parts.push(problem);
    const value = isSwitch || problems.length > 0 ? undefined : asServer(server);
    if (value) parts.push(nativeEntry(file, placeOf, ["mcp", name], ["mcpServers", name], value));
    else leave(`the server "${name}"`);
  }

  const rules = rulesIn(data.permission);
  const texts = ruleTexts(rules, servers);
  for (const [index, { at, action }] of rules.entries()) {
    const value = texts[index];
    if (value) parts.push(nativeEntry(file, placeOf, ["permission", ...at], ["permissions", action], value));
    else if (value === undefined) leave(`the rule \`${["permission", ...at].join(".")}\``);
  }
  for (const key of Object.keys(data)) if (!["$schema", "mcp", "permission"].includes(key)) leave(`\`${key}\``);
  return parts;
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
