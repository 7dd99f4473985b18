import type { Fields } from "../../syntax/fields.js";
import type { Loss, McpServer } from "../other-client.js";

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
