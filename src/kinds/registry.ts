// The kinds of source. Every command loads this file, so it imports no kind until one is needed.

const EVERY_COMMAND = ["list", "new", "eject", "add"] as const;

/**
 * `key` names the kind in the config, in stacks and in `list`, and `folder` holds its sources in a layer. `noun` is what
 * messages call one, if not by `name`. `commands` are those that take it, where `add` stands for `remove` and `edit` too.
 * An `emitted` kind reaches clients, and the rest only shape those that do.
 */
export const KINDS = [
  {
    name: "agent",
    key: "agents",
    folder: "agents",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./agent/kind.js")).agentKind,
  },
  {
    name: "skill",
    key: "skills",
    folder: "skills",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./skill/kind.js")).skillKind,
  },
  {
    name: "stack",
    key: "stacks",
    folder: "stacks",
    commands: ["list", "new", "eject"],
    emitted: false,
    load: async () => (await import("./stack/kind.js")).stackKind,
  },
  {
    name: "command",
    key: "commands",
    folder: "commands",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./command.js")).commandKind,
  },
  {
    name: "rule",
    key: "rules",
    folder: "rules",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./rule.js")).ruleKind,
  },
  {
    name: "output-style",
    noun: "output style",
    key: "outputStyles",
    folder: "output-styles",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./output-style.js")).outputStyleKind,
  },
  {
    name: "settings",
    noun: "settings piece",
    key: "settings",
    folder: "settings",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./settings/kind.js")).settingsKind,
  },
  {
    name: "mcp",
    noun: "MCP server",
    key: "mcp",
    commands: EVERY_COMMAND,
    emitted: true,
    load: async () => (await import("./mcp/kind.js")).mcpKind,
  },
  {
    name: "script",
    key: "scripts",
    folder: "hooks",
    commands: [],
    emitted: true,
    load: async () => (await import("./script/kind.js")).scriptKind,
  },
  {
    name: "eval",
    noun: "case",
    key: "evals",
    folder: "evals",
    commands: ["list", "new", "eject"],
    emitted: false,
    load: async () => (await import("./eval/kind.js")).evalKind,
  },
  {
    name: "template",
    key: "templates",
    commands: ["list", "eject"],
    emitted: false,
    load: async () => (await import("./template.js")).templateKind,
  },
  {
    name: "instructions",
    key: "instructions",
    commands: [],
    emitted: true,
    load: async () => (await import("./instructions.js")).instructionsKind,
  },
] as const;

export type KindRow = (typeof KINDS)[number];
export type KindName = KindRow["name"];
export type KindKey = KindRow["key"];

export function kindsFor(command: (typeof EVERY_COMMAND)[number]): KindRow[] {
  return KINDS.filter(({ commands }) => commands.some((name) => name === command));
}

/** The folders at the top of a layer that hold definitions. Templates and instructions have places of their own. */
export const DEFINITION_FOLDERS: string[] = KINDS.flatMap((row) => ("folder" in row ? row.folder : []));

/** The kinds that a stack or the config chooses by a list of ids alone. Agents and skills are given to each other. */
export const LISTED_KINDS = kindsFor("add").filter(({ name }) => name !== "agent" && name !== "skill");

function rowOf(kind: KindName): KindRow {
  return KINDS.find(({ name }) => name === kind) as KindRow;
}

export function keyOfKind(kind: KindName): KindKey {
  return rowOf(kind).key;
}

/** Its folder in a layer and in the output, and its spelling on the command line. */
export function folderOfKind(kind: KindName): string {
  const row = rowOf(kind);
  return "folder" in row ? row.folder : row.key;
}

export function nounOf(kind: KindName): string {
  const row = rowOf(kind);
  return "noun" in row ? row.noun : row.name;
}
