import * as z from "zod";
import { catalogue } from "../diagnostics/catalogue.js";
import type { CodeEntry } from "../diagnostics/codes/entry.js";
import { type Diagnostic, diagnostic, hasErrors } from "../diagnostics/diagnostic.js";
import { hasFatal } from "../diagnostics/fatal.js";
import type { Rules } from "../diagnostics/rules.js";
import { didYouMean } from "../diagnostics/suggest.js";
import type { SourceFile } from "../fs/source-file.js";
import { compilerFields } from "../kinds/agent/read.js";
import type { ClientId } from "../kinds/client-fields.js";
import { CLIENT_IDS } from "../kinds/client-fields.js";
import { agentFields, checkClientNames } from "../kinds/frontmatter-fields.js";
import type { KindKey } from "../kinds/registry.js";
import { kindsFor } from "../kinds/registry.js";
import { assignmentsSchema, idLists, stackIds } from "../kinds/stack/schema.js";
import { modelsSchema } from "../llm/settings.js";
import { type Fields, withoutNulls } from "../syntax/fields.js";
import { placesIn } from "../syntax/frontmatter.js";
import { checkSchema, keys } from "../syntax/schema.js";
import type { PlaceOf } from "../syntax/yaml-place.js";
import { readYaml } from "../syntax/yaml-repair.js";

const CONFIG_VERSION = 1;

const ids = z.array(z.string()).optional();
const anything = z.unknown().optional();
const selection = idLists(kindsFor("add")) as Record<KindKey, typeof ids>;
const skillsOf = z.record(z.string(), z.array(z.string())).optional().describe("Skills to take from one agent only.");

// What is lazy takes time to make, and is in few configs.
const override = z.lazy(() => {
  const { name: _name, ...overridable } = { ...compilerFields, ...agentFields };
  return keys(Object.fromEntries(Object.entries(overridable).map(([key, type]) => [key, type.nullable()])));
});
const severities = z.record(z.string(), z.enum(["off", "warn", "error"])).optional();
const sourceEntry = z.lazy(() =>
  keys({
    name: z.string().optional(),
    url: z.string().describe("A local path, github:owner/repo[/subdir][#ref] or a git URL."),
    ref: z.string().optional().describe("A branch, tag or commit."),
    description: z.string().optional(),
    include: z.literal("all").optional().describe("Takes all that it has, as its own config sets it up."),
    plugins: ids.describe("For a marketplace: the plugins to read. Default: all that its repository holds."),
  }),
);

/** Keys of the agents-inc CLI that have no effect here. */
const QUIET_KEYS =
  `$schema expertMode domains selectedAgents marketplace boundSkills branding skillsDir agentsDir stacksFile
  matrixFile`.split(/\s+/);

export const configSchema = keys({
  version: z
    .literal([CONFIG_VERSION, String(CONFIG_VERSION)])
    .optional()
    .describe("The version of this format."),
  name: z.string().optional(),
  description: z.string().optional(),
  author: z.string().optional(),
  clients: z.array(z.enum(CLIENT_IDS)).min(1).optional().describe("The coding tools to write for. Default: [claude]."),
  extends: stackIds.describe("The stack to start from, or several, each laid over the one before."),
  agents: ids.describe("Default: the stack's agents and all of the project's own."),
  stack: z.union([z.string(), assignmentsSchema]).optional().describe("Skills laid over the stack's, or a stack's id."),
  skills: ids.describe("Skills to ship although no agent has them."),
  commands: ids.describe("Default: the stack's commands and all of the project's own."),
  include: keys(selection).optional().describe("Additions to the defaults, by id or glob."),
  exclude: keys({ ...selection, skillsOf })
    .optional()
    .describe("Removals from the defaults, by id or glob."),
  overrides: z
    .record(z.string(), override.nullable())
    .optional()
    .describe('Fields to change, by agent or "*" for all. null removes one.'),
  sources: z.array(z.union([z.string(), sourceEntry])).optional(),
  source: z.string().optional(),
  agentsSource: z.string().optional().describe("A source that comes first, and whose templates are used."),
  packages: ids.describe("The folders of a monorepo that are built too, as globs. One that starts with ! is left out."),
  vars: compilerFields.vars,
  preload: z.enum(["auto", "frontmatter", "both"]).optional().describe("How preloaded skills reach the model."),
  sanitize: compilerFields.sanitize,
  maxTokens: compilerFields.maxTokens,
  instructions: z
    .enum(["folder", "root"])
    .optional()
    .describe("root puts them in a marked block of the project's CLAUDE.md. Default: folder, for .claude/CLAUDE.md."),
  diagnostics: severities.describe("A severity for each code, or for one subject of it, as in unknown-field/triggers."),
  rules: severities.describe("Another name for `diagnostics`. To choose rules for the model, use `include.rules`."),
  plugin: z
    .lazy(() =>
      keys({
        version: z.string().optional().describe("Pins the version of the plugins."),
        license: z.string().optional(),
        homepage: z.string().optional(),
        repository: z.string().optional().describe("Where the marketplace is published: owner/repo or a git URL."),
        keywords: z.array(z.string()).optional(),
        dependencies: ids.describe("The plugins whose skills are used, each as name@marketplace."),
        marketplace: z.string().optional().describe("The marketplace's name."),
      }),
    )
    .optional(),
  models: modelsSchema.optional(),
  installMode: z.string().optional().describe('"plugin" ranks installed plugins above the built-in library.'),
  ...(Object.fromEntries(QUIET_KEYS.map((key) => [key, anything])) as object),
});

export type Config = z.infer<typeof configSchema>;

/** The key under which the config lists all of a kind in place of the defaults. Only two kinds have one. */
export function fullListKey(key: KindKey): "agents" | "commands" | undefined {
  return key === "agents" || key === "commands" ? key : undefined;
}

/** The stacks that a config names, in order. */
export function stacksOf(config: Config): string[] {
  return [config.extends ?? (typeof config.stack === "string" ? config.stack : [])].flat();
}

/** The severities that a config sets, under either name. */
export function rulesOf({ rules, diagnostics }: Config = {}): Rules {
  return { ...rules, ...diagnostics };
}

/** The clients that a config asks for, each once and in a fixed order. */
export function clientsOf({ clients = ["claude"] }: Config = {}): ClientId[] {
  return CLIENT_IDS.filter((id) => clients.includes(id));
}

export interface ParsedConfig {
  /** Undefined when there is an error: an invalid config never falls back to defaults. */
  config?: Config;
  diagnostics: Diagnostic[];
}

export function readConfig(source: SourceFile): ParsedConfig {
  const { value: parsed, diagnostics } = readYaml(source);
  if (!parsed) return { diagnostics };
  const placeOf = placesIn(source);
  const data = withoutNulls(parsed);
  if (Number(data.version) > CONFIG_VERSION) {
    const message = `this config is in format ${data.version}, and this agentcc reads format ${CONFIG_VERSION}`;
    return { diagnostics: [diagnostic("unsupported-version", message, placeOf(["version"]), "Upgrade agentcc.")] };
  }
  if (Array.isArray(data.rules)) {
    const message = "`rules` at the top of the config sets the severity of diagnostics, and takes no list";
    const help = "To give the model these rules, put the list under `include`.";
    return { diagnostics: [diagnostic("invalid-value", message, placeOf(["rules"], "key"), help)] };
  }
  const shape = [...diagnostics, ...checkSchema(configSchema, data, placeOf)];
  if (hasErrors(shape)) return { diagnostics: shape };
  const config = data as Config;
  const all = [...shape, ...checkMeaning(config, placeOf)];
  return { config: hasFatal(all) ? undefined : config, diagnostics: all };
}

function checkMeaning(config: Config, placeOf: PlaceOf): Diagnostic[] {
  const found = Object.entries(config.overrides ?? {}).flatMap(([agent, fields]) =>
    checkClientNames((fields ?? {}) as Fields, placeOf, ["overrides", agent]),
  );
  if (config.extends !== undefined && typeof config.stack === "string" && config.stack !== String(config.extends)) {
    const message = "`stack` and `extends` name different stacks";
    found.push(diagnostic("invalid-value", message, placeOf(["stack"]), "Keep only `extends`."));
  }
  const codes = new Map<string, CodeEntry>(Object.entries(catalogue));
  for (const [code, severity] of Object.entries(rulesOf(config))) {
    const entry = codes.get(code.replace(/\/.*/s, ""));
    if (entry && (!entry.fatal || severity === "error")) continue;
    const [message, help] = entry
      ? [`"${code}" cannot be lowered, since there would be no right output`, "Remove this line."]
      : [
          `no diagnostic has the code "${code}"`,
          didYouMean(code, codes.keys(), "A code stands in brackets in its message."),
        ];
    const key = config.diagnostics?.[code] ? "diagnostics" : "rules";
    found.push(diagnostic("unknown-rule", message, placeOf([key, code], "key"), help));
  }
  return found;
}
