// What Claude Code asks of MCP and LSP servers, as of client 2.1.358.

import * as z from "zod";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { lazy } from "../../fs/cache.js";
import { type Fields, isMapping } from "../../syntax/fields.js";
import { checkSchema, keys } from "../../syntax/schema.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import { checkEntry, checkVariant, type EntryContext, someText, texts, textsByName } from "./entry.js";

const transports = lazy(() => {
  const common = {
    type: z.string().optional(),
    timeout: z.int().positive().optional(),
    alwaysLoad: z.boolean().optional(),
  };

  const local = keys({ ...common, command: someText, args: texts.optional(), env: textsByName.optional() });

  const remote = keys({
    ...common,
    // An empty one is a server that the user is still to set up.
    url: z.string().refine((url) => url === "" || url.includes("${") || URL.canParse(url), "a whole URL"),
    headers: textsByName.optional(),
    headersHelper: z.string().optional(),
    oauth: z.object({ clientId: z.string().optional(), callbackPort: z.int().positive().optional() }).optional(),
  });

  return { stdio: local, http: remote, "streamable-http": remote, sse: remote, ws: remote };
});

/** A .mcp.json, for editors. */
export function mcpFileSchema(): z.ZodType {
  const { stdio, http } = transports();
  return z.looseObject({ mcpServers: z.record(z.string(), z.union([stdio, http])) });
}

const SKIPPED = "Claude Code skips this server";

/** Checks MCP servers by name. `above` leads to them, and `loss` is what follows from a broken one. */
export function checkMcpServers(servers: Fields, placeOf: PlaceOf, above: KeyPath, loss = SKIPPED): Diagnostic[] {
  return Object.entries(servers).flatMap(([name, server]) => {
    const context: EntryContext = { placeOf, above: [...above, name], code: "invalid-server", loss };
    if (!isMapping(server) || server.type !== undefined) return checkVariant(transports(), "type", server, context);
    if (server.url === undefined || server.command !== undefined)
      return checkEntry(transports().stdio, server, context);
    const message = `the server "${name}" has a \`url\` and no \`type\`, so ${loss}`;
    return [diagnostic("invalid-server", message, placeOf(context.above, "key"), 'Add "type": "http".')];
  });
}

/** An agent's `mcpServers`: a list whose items each name a server of the project, or define one. */
export function checkAgentServers(value: unknown, placeOf: PlaceOf, above: KeyPath): Diagnostic[] {
  if (isMapping(value) && Object.keys(value).length > 0) {
    const message = "an agent's `mcpServers` must be a list, so Claude Code starts none of these";
    return [diagnostic("invalid-server", message, placeOf(above, "key"), "Put `- ` before each server's name.")];
  }
  return (Array.isArray(value) ? value : []).flatMap((item: unknown, index) => {
    if (!isMapping(item)) return [];
    if (typeof item.command !== "string" && typeof item.url !== "string")
      return checkMcpServers(item, placeOf, [...above, index]);
    const message = `this server's settings are not under its name, so ${SKIPPED}`;
    return diagnostic("invalid-server", message, placeOf([...above, index]), "Write it as `- NAME: { command: … }`.");
  });
}

/** Checks a .mcp.json. Only a plugin's may list its servers without `mcpServers` around them. */
export function checkMcpFile(data: Fields, placeOf: PlaceOf, { inPlugin = false } = {}): Diagnostic[] {
  if (isMapping(data.mcpServers)) return checkMcpServers(data.mcpServers, placeOf, ["mcpServers"]);
  if (inPlugin && data.mcpServers === undefined) return checkMcpServers(data, placeOf, []);
  const loss = "Claude Code loads no server from this file";
  const schema = z.object({ mcpServers: z.record(z.string(), z.unknown()) });
  return checkEntry(schema, data, { placeOf, above: [], code: "invalid-server", loss });
}

const lspServer = lazy(() =>
  keys({
    command: someText.refine(
      (text) => text.startsWith("/") || !text.includes(" "),
      "a program, with the rest in `args`",
    ),
    extensionToLanguage: z
      .record(z.string().regex(/^\../, "an extension with its dot, such as .go"), someText)
      .refine((languages) => Object.keys(languages).length > 0, 'at least one pair, such as ".go": "go"'),
    args: z.array(someText).optional(),
    transport: z.enum(["stdio", "socket"]).optional(),
    env: textsByName.optional(),
    initializationOptions: z.unknown().optional(),
    settings: z.unknown().optional(),
    workspaceFolder: z.string().optional(),
    startupTimeout: z.int().positive().optional(),
    shutdownTimeout: z.int().positive().optional(),
    restartOnCrash: z.boolean().optional(),
    maxRestarts: z.int().nonnegative().optional(),
    diagnostics: z.boolean().optional(),
  }),
);

/** Checks LSP servers by name. The client refuses one with a key that it does not know. */
export function checkLspServers(servers: Fields, placeOf: PlaceOf, above: KeyPath, loss = SKIPPED): Diagnostic[] {
  const code = "invalid-server";
  const options = { unknown: code, invalid: code, missing: code, above, loss } as const;
  return checkSchema(z.record(z.string(), lspServer()), servers, placeOf, options);
}
