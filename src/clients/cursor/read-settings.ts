// Cursor's JSON files, in Claude Code's form.

import * as z from "zod";
import type { Code } from "../../diagnostics/catalogue.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import { texts, textsByName } from "../../kinds/checks/entry.js";
import { mapStrings } from "../../syntax/fields.js";
import { readJson } from "../../syntax/json.js";
import { checkSchema } from "../../syntax/schema.js";
import type { PlaceOf } from "../../syntax/yaml-place.js";
import { withoutEmpty } from "../portable/given-fields.js";
import type { Part } from "../portable/read-folder.js";
import { nativeEntry } from "../portable/read-folder.js";
import { CLAUDES_EVENTS } from "./facts.js";

function readChecked<T>(
  source: SourceFile,
  schema: z.ZodType<T>,
  code: Code,
  read: (data: T, placeOf: PlaceOf) => Part[],
): Part[] {
  const { value, diagnostics } = readJson(source);
  if (!value) return diagnostics;
  const options = { unknown: code, invalid: code, missing: code, loss: "Cursor cannot use it" };
  const faults = checkSchema(schema, value.data, value.placeOf, options);
  return faults.length > 0 ? faults : read(value.data as T, value.placeOf);
}

const serverSchema = z
  .looseObject({
    type: z.string(),
    command: z.string(),
    args: texts,
    env: textsByName,
    url: z.string(),
    headers: textsByName,
  })
  .partial();

export function readServers(source: SourceFile): Part[] {
  const schema = z.looseObject({ mcpServers: z.record(z.string(), serverSchema).optional() });
  return readChecked(source, schema, "invalid-server", ({ mcpServers = {} }, placeOf) =>
    Object.entries(mcpServers).map(([name, server]): Part => {
      const at = ["mcpServers", name];
      const { type, command, args, env, url, headers, ...rest } = server;
      if (command === undefined && url === undefined) {
        const message = `the server "${name}" has neither \`command\` nor \`url\`, so Cursor cannot use it`;
        return diagnostic("invalid-server", message, placeOf(at, "key"), "Give it one of the two.");
      }
      const own = Object.keys(rest)[0] ?? /\$\{(?!env:\w+\}|userHome\})[^}]*\}/.exec(JSON.stringify(server))?.[0];
      if (own) return { left: `the server "${name}", which has \`${own}\`` };
      const fields =
        url === undefined ? { command, args, env } : { type: type === "sse" ? type : "http", url, headers };
      const respell = (text: string): string => text.replaceAll("${env:", "${").replace(/\$\{userHome\}/g, `\${HOME}`);
      return nativeEntry(source.file, placeOf, at, at, mapStrings(withoutEmpty(fields), respell));
    }),
  );
}

const hookSchema = z
  .looseObject({ command: z.string(), matcher: z.string(), timeout: z.number().positive() })
  .partial();

const CLAUDES_TOOLS = new Map([
  ["Shell", "Bash"],
  ["Read", "Read"],
  ["Write", "Edit|Write"],
  ["Grep", "Grep"],
  ["Task", "Agent"],
]);

export function readHooks(source: SourceFile): Part[] {
  const schema = z.looseObject({ version: z.number().optional(), hooks: z.record(z.string(), z.array(hookSchema)) });
  return readChecked(source, schema, "invalid-hook", ({ hooks }, placeOf) =>
    Object.entries(hooks).flatMap(([name, list]) =>
      list.map(({ type = "command", command, matcher, timeout, ...rest }, index): Part => {
        const at = ["hooks", name, index];
        const event = [...CLAUDES_EVENTS].find(([, own]) => own === name)?.[0];
        if (CLAUDES_EVENTS.has(name)) {
          const help = `Did you mean "${CLAUDES_EVENTS.get(name)}"?`;
          return diagnostic("unknown-event", `this file has no event "${name}"`, placeOf(["hooks", name], "key"), help);
        }
        const tools = name.endsWith("ToolUse") ? matcher?.split("|").map((tool) => CLAUDES_TOOLS.get(tool)) : undefined;
        if (!event || type !== "command" || !command || Object.keys(rest).length > 0 || tools?.includes(undefined))
          return { left: `a hook of ${name} that only Cursor can run` };
        const group = { matcher: tools?.join("|") ?? matcher, hooks: [withoutEmpty({ type, command, timeout })] };
        return nativeEntry(source.file, placeOf, at, ["hooks", event], withoutEmpty(group));
      }),
    ),
  );
}

export function readPermissions(source: SourceFile): Part[] {
  const schema = z.looseObject({ permissions: z.looseObject({ allow: texts, deny: texts }).optional() });
  return readChecked(source, schema, "invalid-permission", ({ permissions }, placeOf) =>
    (["allow", "deny"] as const).flatMap((list) => {
      const tokens = permissions?.[list] ?? [];
      const all = new Set(tokens);
      return tokens.map((token, index): Part => {
        const at = ["permissions", list, index];
        const [, type, inner = ""] = /^(Shell|Read|Write|WebFetch|Mcp)\((.+)\)$/s.exec(token) ?? [];
        if (!type) {
          const help = "Write Shell(…), Read(…), Write(…), WebFetch(…) or Mcp(…).";
          return diagnostic("invalid-permission", `"${token}" is not a rule of Cursor's`, placeOf(at), help);
        }
        // `Shell(git:push)` beside `Shell(git:push *)` is one rule of Claude Code's.
        const rule = claudesRule(type, all.has(`Shell(${inner} *)`) && type === "Shell" ? `${inner} *` : inner);
        return rule
          ? nativeEntry(source.file, placeOf, at, ["permissions", list], rule)
          : { left: `the rule ${token}` };
      });
    }),
  );
}

function claudesRule(type: string, inner: string): string | undefined {
  const [first = "", second] = inner.split(/:(.*)/s);
  if (type === "Shell")
    return /^\*+$/.test(inner)
      ? "Bash"
      : `Bash(${second === undefined && first.endsWith("*") ? first : `${first} ${second ?? "*"}`})`;
  if (type === "WebFetch") return inner === "*" ? type : `WebFetch(domain:${inner})`;
  if (type === "Mcp")
    return /^[\w-]+$/.test(first) && second ? `mcp__${first}${second === "*" ? "" : `__${second}`}` : undefined;
  const tool = type === "Write" ? "Edit" : type;
  return inner === "**" ? tool : `${tool}(${/^(?:\*\*\/|~)/.test(inner) ? "" : "/"}${inner})`;
}
