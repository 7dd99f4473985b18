import type { Fields } from "../../syntax/fields.js";
import type { Loss, McpServer, Prompt } from "../other-client.js";
import { ownServers } from "./tool-list.js";

const SHARED_KEYS = ["command", "args", "env", "url", "headers", "timeout"];

/** A server for a client that takes Claude Code's keys and variables, and `$NAME` too. No `config` if it cannot connect. */
export function plainServer({ id: of, config, place }: Omit<McpServer, "origin">): { config?: Fields; losses: Loss[] } {
  const lose = (lost: string): Loss => ({ lost, of, place });
  if (config.type === "ws") return { losses: [lose("WebSocket servers")] };
  if (config.url === "") return { losses: [lose("servers with an empty `url`")] };
  const keys = Object.keys(config).filter((key) => key !== "type");
  const losses = keys.flatMap((key) => (SHARED_KEYS.includes(key) ? [] : lose(`a server's \`${key}\``)));
  const own = Object.fromEntries(keys.flatMap((key) => (SHARED_KEYS.includes(key) ? [[key, config[key]]] : [])));
  if (/\$[A-Za-z_]/.test(JSON.stringify(own)))
    losses.push(lose("`$NAME` as plain text in a server, since it is filled in"));
  const type = config.url === undefined ? {} : { type: config.type === "sse" ? "sse" : "http" };
  return { config: { ...type, ...own }, losses };
}

/** The same for the servers that an agent defines, each with the keys of `more`. No `configs` if none can connect. */
export function plainAgentServers(
  { fields, placeOf }: Prompt,
  more: Fields = {},
): { configs?: Fields; losses: Loss[] } {
  const servers = Object.entries(ownServers(fields)).map(([id, config]) => ({
    id,
    ...plainServer({ id, config, place: () => placeOf("mcpServers") }),
  }));
  const carried = servers.flatMap(({ id, config }) => (config ? [[id, { ...config, ...more }]] : []));
  return {
    configs: carried.length > 0 ? Object.fromEntries(carried) : undefined,
    losses: servers.flatMap(({ losses }) => losses),
  };
}
