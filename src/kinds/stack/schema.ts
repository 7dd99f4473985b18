import * as z from "zod";
import type { SourceFile } from "../../fs/source-file.js";
import { keys } from "../../syntax/schema.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import type { Definition } from "../definition.js";
import { mapping } from "../frontmatter-fields.js";
import { LISTED_KINDS } from "../registry.js";

const ids = z.array(z.string()).optional();

/** The schema of a list of ids for each of `kinds`, under its key. */
export function idLists(kinds: { key: string }[]): object {
  return Object.fromEntries(kinds.map(({ key }) => [key, ids])) as never;
}

export const stackIds = z.union([z.string(), z.array(z.string())]).optional();

const skillEntry = z.union([
  z.string(),
  keys({
    id: z.string(),
    preloaded: z.boolean().optional().describe("Put the skill's text in the prompt, instead of a pointer to it."),
    usage: z.string().optional().describe("When the agent should load the skill."),
    // Written by the agents-inc CLI.
    local: z.unknown().optional(),
    path: z.unknown().optional(),
  }),
]);

const skillEntries = z.union([skillEntry, z.array(skillEntry)]);

export const assignmentsSchema = z
  .record(
    z.string(),
    z.union([z.string(), z.array(skillEntry), z.record(z.string(), skillEntries.nullable())]).nullable(),
  )
  .describe(
    'Each agent\'s skills, as a list or by category. "*" is every agent. null removes an inherited agent or category.',
  );

export const stackSchema = keys({
  id: z.string().optional(),
  name: z.string().optional(),
  description: z.string().optional(),
  extends: stackIds.describe("The stack that this one is laid over, or several, each over the one before."),
  agents: assignmentsSchema.optional(),
  ...idLists(LISTED_KINDS),
  vars: mapping.optional(),
  philosophy: z.unknown().optional(),
});

export type SkillEntry = z.infer<typeof skillEntry>;
export type Assignments = z.infer<typeof assignmentsSchema>;
export type Stack = z.infer<typeof stackSchema>;

export interface StackDefinition extends Definition {
  /** Undefined when it is invalid. */
  stack?: Stack;
  /** Where it starts within its file. */
  path: KeyPath;
  claudeMd?: SourceFile;
}
