import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import { listField } from "../../kinds/list-field.js";
import { textField } from "../../syntax/fields.js";
import { bodyLocator, readMarkdown } from "../../syntax/frontmatter.js";
import { checkSchema } from "../../syntax/schema.js";
import { readToml } from "../../syntax/toml.js";
import { givenFields, withNative } from "../portable/given-fields.js";
import type { Part } from "../portable/read-folder.js";
import { checkStrictly } from "../portable/strict-markdown.js";
import { commandSchema } from "./commands.js";
import { agentSchema, CLAUDES_TOOLS, isTool, TOOL_NAMES } from "./facts.js";
import { TEMPLATE_VARIABLE } from "./template-variables.js";

/** The inputs that Gemini gives every agent. */
const INPUTS = ["query", "cliVersion", "activeModel", "today"];

export function readAgent(source: SourceFile, stem: string): Part[] {
  const markdown = readMarkdown(source);
  const { file, fields, body, placeOf } = markdown;
  if (fields?.kind === "remote" || fields?.agent_card_url) return [{ left: "a remote agent" }];
  const loss = "Gemini drops this agent";
  const diagnostics = checkStrictly(markdown, ["name", "description"], loss);
  if (!fields) return diagnostics;
  diagnostics.push(
    ...checkSchema(agentSchema, fields, placeOf, { unknown: "invalid-value", invalid: "invalid-value", loss }),
  );
  const variable = [...body.matchAll(TEMPLATE_VARIABLE)].find(({ 1: word = "" }) => !INPUTS.includes(word));
  if (variable) {
    const message = `Gemini takes ${variable[0]} for an input, and fails when this agent is called`;
    const place = bodyLocator(markdown)(variable.index, variable[0].length);
    diagnostics.push(
      diagnostic("template-artifact", message, place, `Write $${variable[1]}, or put spaces inside the braces.`),
    );
  }
  const { name, description, tools, max_turns: maxTurns, ...rest } = fields;
  const id = textField(name) || stem;
  const listed = listField(tools)?.filter(isTool);
  const mapped = listed && [...new Set(listed.flatMap((tool) => claudesTool(tool) ?? []))];
  // Where Claude Code's names would give Gemini other tools, its own list stays too.
  const again = mapped?.flatMap((tool) => TOOL_NAMES.builtIn.get(tool) ?? tool);
  const known = Object.entries(rest).filter(([key]) => Object.hasOwn(agentSchema.shape, key));
  const native = { ...Object.fromEntries(known), tools: again?.length === listed?.length ? undefined : listed };
  const claudes = withNative("gemini", { name: id, description, tools: mapped, maxTurns }, native);
  return [{ kind: "agent", id, file, fields: claudes, body, placeOf: (key) => placeOf([key], "key") }, ...diagnostics];
}

/** Gemini itself ends a server's name at the first underscore. */
function claudesTool(tool: string): string | undefined {
  const [, server, name] = /^mcp_([^_*]+)_(.+)$/.exec(tool) ?? [];
  if (server) return name === "*" ? `mcp__${server}` : `mcp__${server}__${name}`;
  return tool === "*" ? tool : CLAUDES_TOOLS.get(tool);
}

export function readCommand(source: SourceFile, id: string): Part[] {
  const { value: toml, diagnostics: invalid } = readToml(source);
  if (!toml) return invalid;
  const { file } = source;
  const { data, placeOf } = toml;
  const diagnostics = checkSchema(commandSchema.loose(), data, placeOf, {
    unknown: "unknown-key",
    invalid: "invalid-value",
    loss: "Gemini drops this command",
  });
  if (typeof data.prompt !== "string") return diagnostics;
  const body = inClaudesSpelling(data.prompt);
  if (body === undefined) {
    const message = "a `!{` or `@{` is never closed, so this command fails when it is run";
    const unclosed = diagnostic(
      "invalid-value",
      message,
      placeOf(["prompt"]),
      "Balance its braces, or put a space before the brace.",
    );
    return [{ left: "a command with unbalanced braces" }, ...diagnostics, unclosed];
  }
  const fields = givenFields({ description: textField(data.description) || undefined });
  return [{ kind: "command", id, file, fields, body, placeOf: (key) => placeOf([key]) }, ...diagnostics];
}

/** Undefined when a brace never closes. */
function inClaudesSpelling(prompt: string): string | undefined {
  const filled = (text: string): string => text.replaceAll("{{args}}", () => "$ARGUMENTS");
  const asText = (text: string): string => filled(text.replace(/\$(?:ARGUMENTS\b|\d(?!\w))/g, "\\$&"));
  let [result, from] = ["", 0];
  for (const { 0: opening, index } of prompt.matchAll(/[!@]\{/g)) {
    if (index < from) continue;
    let end = index + 2;
    for (let depth = 1; depth > 0; end++) {
      if (end >= prompt.length) return undefined;
      depth += prompt[end] === "{" ? 1 : prompt[end] === "}" ? -1 : 0;
    }
    const inner = prompt.slice(index + 2, end - 1).trim();
    // Gemini quotes the arguments in a command, and Claude Code does not.
    const line = inner.replaceAll("{{args}}", () => '"$ARGUMENTS"');
    const before = asText(prompt.slice(from, index));
    if (opening === "@{") result += `${before}@${filled(inner)}`;
    else if (/[`\n]/.test(line)) result += `${before}${/[^\n]$/.test(before) ? "\n" : ""}\`\`\`!\n${line}\n\`\`\``;
    else result += `${before}${/\S$/.test(before) ? " " : ""}!\`${line}\``;
    from = end;
  }
  return result + asText(prompt.slice(from));
}
