import * as z from "zod";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import { texts, textsByName } from "../../kinds/checks/entry.js";
import { mappingField } from "../../syntax/fields.js";
import { checkSchema } from "../../syntax/schema.js";
import { readToml } from "../../syntax/toml.js";
import type { PlaceOf } from "../../syntax/yaml-place.js";
import { withoutEmpty } from "../portable/given-fields.js";
import type { Part } from "../portable/read-folder.js";
import { nativeEntry } from "../portable/read-folder.js";

const mode = z.enum(["auto", "prompt", "writes", "approve"]);

/** The keys that a source can say. */
const serverSchema = z
  .object({
    command: z.string(),
    args: texts,
    env: textsByName,
    env_vars: z.array(z.unknown()),
    url: z.string(),
    bearer_token_env_var: z.string(),
    http_headers: textsByName,
    env_http_headers: textsByName,
    tool_timeout_sec: z.number().positive(),
    enabled: z.boolean(),
    disabled_tools: texts,
    default_tools_approval_mode: mode,
    tools: z.record(z.string(), z.looseObject({ approval_mode: mode.optional() })),
  })
  .partial();

const LIST_OF_MODE = new Map([
  ["approve", "allow"],
  ["prompt", "ask"],
]);

export function readConfig(source: SourceFile): Part[] {
  const { value, diagnostics } = readToml(source);
  if (!value) return diagnostics;
  const { file } = source;
  const { data, placeOf } = value;
  const { mcp_servers: servers, web_search: search, ...rest } = data;
  const noSearch = nativeEntry(file, placeOf, ["web_search"], ["permissions", "deny"], "WebSearch");
  const others = [...Object.keys(rest), ...(search === undefined || search === "disabled" ? [] : ["web_search"])];
  return [
    ...Object.entries(mappingField(servers)).flatMap(([name, server]) => readServer(name, server, file, placeOf)),
    ...(search === "disabled" ? [noSearch] : []),
    ...others.map((key) => ({ left: `the setting \`${key}\`` })),
  ];
}

function readServer(name: string, data: unknown, file: string, placeOf: PlaceOf): Part[] {
  const at = ["mcp_servers", name];
  const loss = "Codex does not start";
  const code = "invalid-server";
  const faults = checkSchema(serverSchema, data, placeOf, { unknown: code, invalid: code, above: at, loss });
  if (faults.length > 0) return faults;
  const server = data as z.infer<typeof serverSchema>;
  const { command, args, env, env_vars: forwarded = [], url, tools = {}, tool_timeout_sec: seconds } = server;
  if ((command === undefined) === (url === undefined)) {
    const message = `the server "${name}" needs either \`command\` or \`url\`, so ${loss}`;
    return [diagnostic(code, message, placeOf(at), "Give it one of the two.")];
  }
  const modes = [
    [`mcp__${name}`, server.default_tools_approval_mode],
    ...Object.entries(tools).map(([tool, own]) => [`mcp__${name}__${tool}`, own.approval_mode]),
  ].filter(([, given]) => given !== undefined);
  const unsaid = [
    ...Object.keys(server).filter((key) => !Object.hasOwn(serverSchema.shape, key)),
    ...Object.values(tools).flatMap((own) => Object.keys(own).filter((key) => key !== "approval_mode")),
    ...modes.flatMap(([, given = ""]) => (LIST_OF_MODE.has(given) ? [] : given)),
    ...(forwarded.every((item) => typeof item === "string") ? [] : ["env_vars"]),
    // A deny rule would not keep Claude Code from starting it.
    ...(server.enabled === false ? ["enabled = false"] : []),
  ];
  if (unsaid.length > 0) return [{ left: `the server "${name}", which has \`${unsaid[0]}\`` }];
  // Codex passes this on as it is, and a source would fill it in.
  const literal = /\$\{\w+(?::-[^}]*)?\}/.exec(JSON.stringify(server))?.[0];
  if (literal) return [{ left: `the server "${name}", in which Codex does not fill in ${literal}` }];

  const variable = (of: unknown): string => `\${${of}}`;
  const headers = {
    ...server.http_headers,
    ...Object.fromEntries(Object.entries(server.env_http_headers ?? {}).map(([key, of]) => [key, variable(of)])),
    ...(server.bearer_token_env_var && { Authorization: `Bearer ${variable(server.bearer_token_env_var)}` }),
  };
  const config = withoutEmpty({
    ...(url === undefined
      ? { command, args, env: { ...Object.fromEntries(forwarded.map((of) => [of, variable(of)])), ...env } }
      : { type: "http", url, headers }),
    timeout: seconds && Math.ceil(seconds * 1000),
  });
  const rules = [
    ...modes.map(([rule, given = ""]) => [LIST_OF_MODE.get(given), rule]),
    ...(server.disabled_tools ?? []).map((tool) => ["deny", `mcp__${name}__${tool}`]),
  ];
  return [
    nativeEntry(file, placeOf, at, ["mcpServers", name], config),
    ...rules.map(([list = "", rule]) => nativeEntry(file, placeOf, at, ["permissions", list], rule)),
  ];
}
