import * as z from "zod";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { attempt } from "../../diagnostics/result.js";
import { cached } from "../../fs/cache.js";
import { splitPath } from "../../fs/paths.js";
import type { SourceFile } from "../../fs/source-file.js";
import { isLiquid } from "../../fs/source-file.js";
import { type Fields, textField, withoutNulls } from "../../syntax/fields.js";
import { type Markdown, parseMarkdown, placesIn, readMarkdown } from "../../syntax/frontmatter.js";
import { liquidHead } from "../../syntax/liquid/frontmatter.js";
import { checkSchema, keys } from "../../syntax/schema.js";
import type { PlaceOf } from "../../syntax/yaml-place.js";
import { readYaml } from "../../syntax/yaml-repair.js";
import { checkReadable } from "../checks/frontmatter.js";
import { clientsField } from "../client-fields.js";
import { agentFields, checkClientNames, mapping } from "../frontmatter-fields.js";
import { checkId } from "../ids.js";
import type { RenderContext } from "../render-context.js";
import type { AgentDefinition } from "./definition.js";

const fragments = z.union([z.string(), z.array(z.string())]).optional();

/** The keys that steer the compiler in a single file's frontmatter too. */
export const additionFields = {
  prepend: fragments.describe("Fragments of the template folders to put before the prompt."),
  append: fragments.describe("Fragments of the template folders to put after the prompt."),
  clients: clientsField,
};

/** Keys of agent.yaml that steer the compiler and stay out of the output. */
export const compilerFields = {
  ...additionFields,
  title: z.string().optional().describe("The heading of the prompt."),
  template: z.string().optional().describe('The template to render. Default: "agent".'),
  vars: mapping.optional().describe("Values for templates and .md.liquid files."),
  sanitize: z.boolean().optional().describe("false keeps Liquid delimiters in prose and metadata."),
  maxTokens: z.int().positive().optional().describe("A budget of estimated tokens for an agent's prompt."),
};

export const agentSchema = keys({
  id: z.string().optional().describe("Default: the folder's name."),
  extends: z.string().optional().describe("An agent whose fields and partials fill in what this one lacks."),
  ...compilerFields,
  ...agentFields,
});

const singleFileSchema = keys({ ...agentFields, ...additionFields });

/** What the agents-inc CLI put in agent.yaml: renamed, or of no use here. */
const OLDER_KEYS = new Map([
  ["permission_mode", "permissionMode"],
  ["disallowed_tools", "disallowedTools"],
  ...["$schema", "outputFormat", "output_format", "custom", "domain"].map((key) => [key, undefined] as const),
]);

export interface AgentHead {
  id: string;
  /** A null takes away what `extends` would bring. Undefined when the file cannot be parsed. */
  fields?: Fields;
  diagnostics: Diagnostic[];
}

export function readAgentYaml(source: SourceFile, folderName: string): AgentHead {
  const { value: data, diagnostics } = readYaml(source);
  if (!data) return { id: writtenId(attempt(() => source.text()).value, "id", "name") ?? folderName, diagnostics };
  const fields = Object.keys(data).some((key) => OLDER_KEYS.has(key)) ? withNewerKeys(data) : data;
  // Only an inherited list can be taken away. Otherwise this would grant every tool, where the client grants none.
  if (fields.tools === null && fields.extends == null) {
    const help = "Write `tools: []` for no tools, or remove the key for every tool.";
    diagnostics.push(diagnostic("invalid-value", "`tools` has no value", placesIn(source)(["tools"], "key"), help));
  }
  return check(placesIn(source), agentSchema, fields, fields.id == null ? "name" : "id", folderName, diagnostics);
}

function withNewerKeys(data: Fields): Fields {
  const renamed = Object.entries(data).map(([key, value]) => [OLDER_KEYS.has(key) ? OLDER_KEYS.get(key) : key, value]);
  return Object.fromEntries(renamed.filter(([key]) => key !== undefined));
}

/** A single-file agent as far as it can be read without variables. */
export function readAgentFile(source: SourceFile): AgentHead & Pick<AgentDefinition, "hasLiquidHead"> {
  const fileName = splitPath(source.file)[1].replace(/\.md(?:\.liquid)?$/, "");
  const head = isLiquid(source) ? liquidHead(attempt(() => source.text()).value ?? "") : undefined;
  if (head === undefined) return parseAgentFile(readMarkdown(source), fileName);
  return { id: writtenId(head, "name") ?? fileName, fields: {}, diagnostics: [], hasLiquidHead: true };
}

/** The same once its frontmatter is rendered, with the project's variables and its own `vars`. */
export function renderedAgent(agent: AgentDefinition, context: RenderContext, vars: Fields): AgentDefinition {
  const { id, source } = agent;
  const { cache, renderer, shared } = context;
  const head = cached(
    cache,
    `head ${source.file}`,
    JSON.stringify([source.stamp, context.stamp, vars]),
    (): AgentHead => {
      const scope = { ...shared, vars: { ...shared.vars, ...vars } };
      const { value: text, diagnostics } = attempt(() => renderer.markdown(source, scope, liquidHead(source.text())));
      const read = text === undefined ? { id, diagnostics } : parseAgentFile(parseMarkdown(source.file, text), id);
      if (read.id === id) return read;
      const help = "Write it out, or remove `name` so that the file's name counts.";
      const message = "an agent's name cannot come from a variable, since the config chooses it by that name";
      return { id, diagnostics: [diagnostic("invalid-id", message, placesIn(source)(["name"], "key"), help)] };
    },
  );
  return {
    ...agent,
    fields: head.fields,
    diagnostics: [...head.diagnostics, ...agent.diagnostics.filter(({ code }) => code === "duplicate-id")],
  };
}

/** A single-file agent. `fileName` is its id when it has no `name`. */
export function parseAgentFile(markdown: Markdown, fileName: string): AgentHead {
  const { yaml, fields, placeOf } = markdown;
  const diagnostics = checkReadable(markdown, { required: true });
  if (!yaml || !fields) return { id: writtenId(yaml?.text, "name") ?? fileName, diagnostics };
  return check(placeOf, singleFileSchema, fields, "name", fileName, [...diagnostics, ...checkOpenLists(markdown)]);
}

/** `disallowedTools: [Bash` is repaired into one name, `[Bash`, which denies nothing. */
function checkOpenLists({ fields = {}, placeOf }: Markdown): Diagnostic[] {
  return ["tools", "disallowedTools", "skills"]
    .filter((key) => /^\[[^\]]*$/.test(textField(fields[key])))
    .map((key) =>
      diagnostic("invalid-value", `the list in \`${key}\` never closes`, placeOf([key]), "End it with `]`."),
    );
}

/** Claude Code chooses an agent by its description, and drops one that has none. */
export function checkDescription(id: string, fields: Fields, file: string): Diagnostic[] {
  if (fields.description != null) return [];
  const help = "Add `description`, saying when Claude Code should delegate to this agent.";
  return [diagnostic("missing-field", `the agent "${id}" has no description`, { file, line: 1 }, help)];
}

/** The id in YAML that cannot be parsed, so that naming the agent reports the real problem and not an unknown id. */
function writtenId(text: string | undefined, ...idKeys: string[]): string | undefined {
  return idKeys
    .map((key) => text?.match(new RegExp(`^${key}:[ \\t]+["']?(\\w[\\w.-]*)["']?[ \\t]*$`, "m"))?.[1])
    .find(Boolean);
}

function check(
  placeOf: PlaceOf,
  schema: z.ZodType,
  fields: Fields,
  idKey: string,
  fallback: string,
  earlier: Diagnostic[],
): AgentHead {
  const given = fields[idKey];
  const id = typeof given === "string" ? given : fallback;
  const diagnostics = [
    ...earlier,
    ...checkId(id, () => placeOf([idKey])),
    ...checkSchema(schema, withoutNulls(fields), placeOf, { unknown: "unknown-field", invalid: "invalid-value" }),
    ...checkClientNames(fields, placeOf, [], "agent"),
  ];
  return { id, fields, diagnostics };
}
