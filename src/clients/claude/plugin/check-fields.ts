// The fields that plugin.json and a marketplace's entry share, as of client 2.1.358.

import * as z from "zod";
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { checkEntry, someText, texts, wholeUrl } from "../../../kinds/checks/entry.js";
import { checkHooks } from "../../../kinds/checks/hooks.js";
import { checkLspServers, checkMcpServers } from "../../../kinds/checks/servers.js";
import { mapping } from "../../../kinds/frontmatter-fields.js";
import { type Fields, isMapping, mappingField } from "../../../syntax/fields.js";
import type { JsonFile } from "../../../syntax/json.js";
import { checkSchema, keys } from "../../../syntax/schema.js";
import type { KeyPath } from "../../../syntax/yaml-place.js";

export const PLUGIN_LOST = "Claude Code does not load the plugin";
export const REFUSED = "`claude plugin validate` refuses it";

const paths = z.union([z.string(), texts]);
const pathsOrInline = z.union([z.string(), mapping, z.array(z.union([z.string(), mapping]))]);

const command = z
  .object({
    source: z.string(),
    content: z.string(),
    description: z.string(),
    argumentHint: z.string(),
    model: z.string(),
    allowedTools: texts,
  })
  .partial()
  .refine(({ source, content }) => !source !== !content, "a command with either `source` or `content`");

const dependency = z.union([
  z.string().regex(/^[a-z0-9][\w.-]*(?:@[a-z0-9][\w.-]*)?(?:@\^[^@]*)?$/i, "a plugin, as NAME or NAME@MARKETPLACE"),
  z.object({ name: someText, version: z.string().optional(), marketplace: someText.optional() }),
]);

const monitors = z.union([
  z.string(),
  z.array(z.object({ name: someText, command: someText, description: someText, when: z.string().optional() })),
]);

/** A wrong value in one of these stops the plugin from loading. */
const essential = z
  .object({
    version: z.string(),
    agents: paths,
    skills: paths,
    commands: z.union([z.string(), texts, z.record(z.string(), command)]),
    hooks: pathsOrInline,
    mcpServers: pathsOrInline,
    lspServers: pathsOrInline,
    outputStyles: paths,
    workflows: paths,
    themes: paths,
    monitors,
    types: z.string().regex(/\.d\.ts$/, "the path of a .d.ts file"),
    defaultEnabled: z.boolean(),
    dependencies: z.array(dependency),
    channels: z.array(z.object({ server: someText })),
    settings: mapping,
    userConfig: mapping,
  })
  .partial()
  .extend({ name: z.string() });

const experimental = z.object({ themes: paths, monitors }).partial();

const userConfig = z.record(
  z.string().regex(/^[A-Za-z_]\w*$/, "letters, digits and `_`, with no digit first"),
  keys({
    type: z.enum(["string", "number", "boolean", "directory", "file"]),
    title: z.string(),
    description: z.string(),
    required: z.boolean().optional(),
    default: z.union([z.string(), z.number(), z.boolean(), texts]).optional(),
    multiple: z.boolean().optional(),
    sensitive: z.boolean().optional(),
    min: z.number().optional(),
    max: z.number().optional(),
    options: z.array(z.unknown()).optional(),
  }),
);

export const person = z.object({ name: someText, email: z.string().optional(), url: z.string().optional() });

/** With a wrong value in one of these, the plugin still loads. */
const describing = z
  .object({
    $schema: z.string(),
    displayName: z.string(),
    description: z.string(),
    author: person,
    homepage: wholeUrl,
    repository: z.string(),
    license: z.string(),
    keywords: texts,
  })
  .partial();

/** Every key of plugin.json. The client takes any value for those that are named here. */
export const PLUGIN_KEYS = [
  ...Object.keys(essential.shape),
  ...Object.keys(describing.shape),
  ..."icon metadata experimental documentationUrl supportUrl privacyPolicyUrl termsOfServiceUrl".split(" "),
];

/** Checks the values of a manifest, with the hooks and servers that it holds itself. */
export function checkManifestFields({ data, placeOf }: JsonFile): Diagnostic[] {
  const context = { placeOf, above: [], loss: PLUGIN_LOST };
  const inline = (key: string, check: typeof checkHooks): Diagnostic[] =>
    inlineParts(data, key).flatMap(([part, above]) => check(part, placeOf, above, PLUGIN_LOST));
  return [
    ...checkEntry(essential, data, context),
    ...checkEntry(experimental, mappingField(data.experimental), { ...context, above: ["experimental"] }),
    ...checkSchema(userConfig, mappingField(data.userConfig), placeOf, {
      unknown: "invalid-value",
      invalid: "invalid-value",
      above: ["userConfig"],
      loss: PLUGIN_LOST,
    }),
    ...checkEntry(describing, data, { ...context, code: "ignored-value", loss: REFUSED }).map(
      (entry): Diagnostic => ({ ...entry, severity: "error" }),
    ),
    ...inline("hooks", checkHooks),
    ...inline("mcpServers", checkMcpServers),
    ...inline("lspServers", checkLspServers),
  ];
}

/** What a key declares in the manifest itself, and not by a path. */
function inlineParts(data: Fields, key: string): [Fields, KeyPath][] {
  const value = data[key];
  if (isMapping(value)) return [[value, [key]]];
  return (Array.isArray(value) ? value : []).flatMap((part: unknown, index) =>
    isMapping(part) ? [[part, [key, index]] as [Fields, KeyPath]] : [],
  );
}
