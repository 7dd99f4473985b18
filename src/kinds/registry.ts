// The kinds of source. Every command loads this file, so it imports no kind until one is needed.

const EVERY_COMMAND = ["list", "new", "eject", "add"] as const;

/**
 * `folder` is the kind's folder in a layer, and also its key in the config, in stacks and in `list`. `commands` are those
 * that take it, where `add` stands for `remove` and `edit` too. An `emitted` kind reaches clients, and the rest only
 * shape those that do.
 */
export const KINDS = [
  {
    name: "agent",
    folder: "agents",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./agent/kind.js")).agentKind,
  },
  {
    name: "skill",
    folder: "skills",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./skill/kind.js")).skillKind,
  },
  {
    name: "stack",
    folder: "stacks",
    commands: ["list", "new", "eject"],
    emitted: false,
    load: async () => (await import("./stack/kind.js")).stackKind,
  },
  {
    name: "command",
    folder: "commands",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./command.js")).commandKind,
  },
  {
    name: "template",
    folder: "templates",
    commands: ["list", "eject"],
    emitted: false,
    load: async () => (await import("./template.js")).templateKind,
  },
  {
    name: "instructions",
    folder: "instructions",
    commands: [],
    emitted: true,
    load: async () => (await import("./instructions.js")).instructionsKind,
  },
] as const;

export type KindRow = (typeof KINDS)[number];
export type KindName = KindRow["name"];
export type KindFolder = KindRow["folder"];

export function kindsFor(command: (typeof EVERY_COMMAND)[number]): KindRow[] {
  return KINDS.filter(({ commands }) => commands.some((name) => name === command));
}

/** The folders at the top of a layer that hold definitions. Templates and instructions have places of their own. */
export const DEFINITION_FOLDERS: string[] = kindsFor("new").map(({ folder }) => folder);

/** The kinds that a stack or the config chooses by a list of ids alone. Agents and skills are given to each other. */
export const LISTED_KINDS = kindsFor("add").filter(({ name }) => name !== "agent" && name !== "skill");

export function folderOfKind(kind: KindName): KindFolder {
  return (KINDS.find(({ name }) => name === kind) as KindRow).folder;
}
