import { type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import { hasFatal } from "../../diagnostics/fatal.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import type { SourceFile } from "../../fs/source-file.js";
import { type Fields, isMapping } from "../../syntax/fields.js";
import { placesIn } from "../../syntax/frontmatter.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import type { ClientFields } from "../client-fields.js";
import { mergeClientFields } from "../client-fields.js";
import type { Index } from "../definition.js";
import { agentFields } from "../frontmatter-fields.js";
import { extendsChain, type IdReference } from "../lookup.js";
import type { AgentDefinition } from "./definition.js";
import type { PartialName } from "./partials.js";
import { additionFields, checkDescription, compilerFields } from "./read.js";

interface AgentSettings {
  title?: string;
  template?: string;
  sanitize?: boolean;
  maxTokens?: number;
}

/** An agent with what it extends, and the config's overrides, folded in. */
export interface MergedAgent {
  id: string;
  /** Its own definition first, then what it extends. */
  chain: [AgentDefinition, ...AgentDefinition[]];
  /** What goes into the frontmatter, less the name. */
  fields: Fields;
  settings: AgentSettings;
  vars: Fields;
  partials: Partial<Record<PartialName, SourceFile>>;
  /** Set when the prompt is the body of a single-file agent, around which any partials go. */
  body?: SourceFile;
  /** The templates to put before and after it. */
  prepend: IdReference[];
  append: IdReference[];
  clients: ClientFields;
  /** Where a field or setting got its value. */
  placeOf(key: string, part?: Parameters<PlaceOf>[1]): Place;
}

/** Fields, and where they stand. */
export interface FieldSource {
  fields: Fields;
  source: SourceFile;
  path: KeyPath;
  /** Set for a single-file agent, whose keys all go to the client, even those that agent.yaml reserves. */
  verbatim?: boolean;
}

/** `overrides` are nearest first. The value is undefined when the agent is too broken to render. */
export function mergeAgent(
  index: Index<AgentDefinition>,
  definition: AgentDefinition,
  overrides: FieldSource[] = [],
): Result<MergedAgent | undefined> {
  const found = new Collector();
  const chain = found.take(extendsChain("agent", index, definition, parentOf)) as MergedAgent["chain"] | undefined;
  for (const link of chain ?? [definition]) found.add(link.diagnostics);
  if (!chain || chain.some((link) => !link.fields)) return found.result(undefined);

  const sources: FieldSource[] = chain.map(({ fields = {}, source, form }) => ({
    fields,
    source,
    path: [],
    verbatim: form === "file",
  }));
  sources.unshift(...overrides);
  const { fields, settings, vars } = mergeFields(sources);
  const { partials, body } = choosePrompt(chain);
  const agent: MergedAgent = {
    id: definition.id,
    chain,
    fields,
    settings,
    vars,
    partials,
    body,
    prepend: fragmentsIn(sources, "prepend"),
    append: fragmentsIn(sources, "append"),
    clients: mergeClientFields(...sources.toReversed().map(({ fields }) => fields.clients)),
    placeOf(key, part) {
      const { source, path } = sources.find(({ fields }) => fields[key] !== undefined) ?? {
        source: definition.source,
        path: [],
      };
      return placesIn(source)([...path, key], part);
    },
  };
  const missing = checkComplete(agent);
  found.add(missing);
  // A bad field does not stop the partials from being checked in the same run, but it is kept out of the render.
  if (chain.some((link) => hasFatal(link.diagnostics)) || missing.length > 0) {
    return found.result({
      ...agent,
      fields: { description: agent.id, ...validFields(agent.fields) },
      settings: { sanitize: agent.settings.sanitize !== false },
    });
  }
  return found.result(agent);
}

function validFields(fields: Fields): Fields {
  const schemas = new Map(Object.entries(agentFields));
  return Object.fromEntries(
    Object.entries(fields).filter(([key, value]) => schemas.get(key)?.safeParse(value).success ?? true),
  );
}

function parentOf({ form, fields, source }: AgentDefinition): IdReference | undefined {
  const id = fields?.extends;
  return form === "folder" && typeof id === "string" ? { id, place: () => placesIn(source)(["extends"]) } : undefined;
}

function mergeFields(nearestFirst: FieldSource[]): Pick<MergedAgent, "fields" | "settings" | "vars"> {
  const fields = new Map<string, unknown>();
  const settings = new Map<string, unknown>();
  let vars: Fields = {};
  for (const { fields: given, verbatim } of nearestFirst.toReversed()) {
    for (const [key, value] of Object.entries(given)) {
      if (key === "name" || Object.hasOwn(additionFields, key) || (!verbatim && (key === "id" || key === "extends")))
        continue;
      const target = !verbatim && Object.hasOwn(compilerFields, key) ? settings : fields;
      if (target === settings && key === "vars") vars = isMapping(value) ? { ...vars, ...value } : {};
      else if (value === null && !verbatim) target.delete(key);
      else target.set(key, value);
    }
  }
  return { fields: Object.fromEntries(fields), settings: Object.fromEntries(settings), vars };
}

/** They add up, the base's first, and each comes once. `null` drops those that came before. */
function fragmentsIn(nearestFirst: FieldSource[], key: "prepend" | "append"): IdReference[] {
  if (nearestFirst.every(({ fields }) => fields[key] === undefined)) return [];
  const found = new Map<string, IdReference>();
  for (const { fields, source, path } of nearestFirst.toReversed()) {
    if (fields[key] === null) found.clear();
    for (const id of [fields[key]].flat())
      if (typeof id === "string") found.set(id, { id, place: () => placesIn(source)([...path, key], { text: id }) });
  }
  return [...found.values()];
}

function choosePrompt(chain: AgentDefinition[]): Pick<MergedAgent, "partials" | "body"> {
  const partials: MergedAgent["partials"] = Object.assign({}, ...chain.map((link) => link.partials).reverse());
  const base = chain.at(-1);
  // An intro and a workflow are a whole prompt, and take the body's place.
  if (base?.form === "file" && !(partials.intro && partials.workflow)) return { partials, body: base.source };
  const format = partials["output-format"] ?? chain.find((link) => link.categoryFormat)?.categoryFormat;
  return { partials: format ? { ...partials, "output-format": format } : partials };
}

function checkComplete({ id, chain: [{ source }], fields, partials, body }: MergedAgent): Diagnostic[] {
  const place = { file: source.file, line: 1 };
  const found = (body ? [] : (["intro", "workflow"] as const))
    .filter((name) => !partials[name])
    .map((name) =>
      diagnostic("missing-partial", `the agent "${id}" has no ${name}.md`, place, `Add ${name}.md beside this file.`),
    );
  return [...found, ...checkDescription(id, fields, source.file)];
}

/** The files that hold an agent's own text. */
export function promptFiles({ body, partials }: MergedAgent): SourceFile[] {
  return body ? [body, ...Object.values(partials)] : Object.values(partials);
}

/** The template around an agent's text. A single file keeps its own, and gets only the section on its skills. */
export function frameOf({ body, settings }: MergedAgent): string {
  return body ? "skills" : (settings.template ?? "agent");
}
