import { inspect } from "node:util";

/** Whatever was thrown, as a line of text. `fetch` and others keep the reason in `cause`. */
export function messageOf(thrown: unknown): string {
  if (!(thrown instanceof Error)) return typeof thrown === "string" ? thrown : inspect(thrown);
  const message = thrown.message || thrown.name;
  const cause = thrown.cause instanceof Error ? thrown.cause.message : "";
  return message.includes(cause) ? message : `${message} (${cause})`;
}
