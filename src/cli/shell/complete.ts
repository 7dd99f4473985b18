import { EXPLAINED_KINDS } from "../../features/inspect/explained-kinds.js";
import { kindsFor } from "../../kinds/registry.js";
import type { ArgumentSpec, CommandSpec, CommandTable, OptionSpec } from "../command.js";
import type { IdKind } from "./ids.js";

/** Words that may come next, each with a description. */
type Candidates = Map<string, string>;

const ID_KINDS: IdKind[] = [...kindsFor("list").map(({ name }) => name), "workflow"];
const HELP: OptionSpec = { flags: "--help", help: "show the usage" };

export function firstWords(table: CommandTable): Candidates {
  return new Map(
    visible(table).map(({ name, summary }) => {
      const [first = ""] = name.split(" ");
      return [first, table.groups[first] ?? summary];
    }),
  );
}

/** The completions of a command line that ends at the cursor. With none, the shell offers files. */
export async function complete(table: CommandTable, line: string, cwd: string): Promise<Candidates> {
  // A closing "=" keeps a shell from dropping the space at the end.
  const words = (line.trimStart().match(/(?:"[^"]*"|'[^']*'|\\ |\S)+/g) ?? []).slice(1).map(unquote);
  const current = (words.pop() ?? "").slice(0, -1);
  const { spec, operands, pending, project } = parse(table, words);
  const ids = async (kind: IdKind | undefined): Promise<Candidates> =>
    kind === undefined ? new Map() : plain(await (await import("./ids.js")).knownIds(kind, project, cwd));

  let candidates: Candidates;
  if (pending) {
    candidates = pending.choices ? plain(pending.choices) : await ids(kindIn(pending.flags.split(/\W+/)));
  } else if (current.startsWith("-")) {
    const shown = optionsOf(table, spec).filter(({ hidden }) => !hidden);
    candidates = new Map(shown.map(({ flags, help }) => [/--[\w-]+/.exec(flags)?.[0] ?? flags, help]));
  } else if (spec) {
    const given = operands.slice(spec.name.split(" ").length);
    const last = spec.arguments?.at(-1);
    const argument = spec.arguments?.[given.length] ?? (last?.name.includes("...") ? last : undefined);
    if (argument?.name === "[kind-or-id]") candidates = new Map([...(await ids("agent")), ...plain(EXPLAINED_KINDS)]);
    else candidates = argument?.choices ? plain(argument.choices) : await ids(argument && kindOf(argument, operands));
  } else {
    candidates = operands.length === 0 ? firstWords(table) : subcommands(table, `${operands.join(" ")} `);
  }
  // A word is put on the command line as it is, so it holds nothing that a shell would act on.
  return new Map([...candidates].filter(([word]) => word.startsWith(current) && /^[\p{L}\p{N}_.:/@-]+$/u.test(word)));
}

interface Parsed {
  spec?: CommandSpec;
  /** The words that are neither options nor their values, the command's name included. */
  operands: string[];
  /** The option that still needs its value. */
  pending?: OptionSpec;
  project?: string;
}

function parse(table: CommandTable, words: string[]): Parsed {
  const parsed: Parsed = { operands: [] };
  for (const word of words) {
    if (parsed.pending) {
      if (parsed.pending.flags.includes("--project")) parsed.project = word;
      parsed.pending = undefined;
    } else if (word.startsWith("-")) {
      parsed.pending = optionsOf(table, parsed.spec).find(
        ({ flags }) => flags.includes("<") && flags.split(/[ ,]+/).includes(word),
      );
    } else {
      parsed.operands.push(word);
      parsed.spec ??= visible(table).find(({ name }) => name === parsed.operands.join(" "));
    }
  }
  return parsed;
}

function visible({ commands }: CommandTable): CommandSpec[] {
  return commands.filter(({ hidden }) => !hidden);
}

function optionsOf({ globalOptions }: CommandTable, spec: CommandSpec | undefined): OptionSpec[] {
  return [...(spec?.options ?? []), ...globalOptions, HELP];
}

function subcommands(table: CommandTable, prefix: string): Candidates {
  return new Map(
    visible(table).flatMap(({ name, summary }) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), summary]] : [],
    ),
  );
}

/** The kind of id that an argument takes: from its name in the table, or from an earlier word, as in `add skill ID`. */
function kindOf({ name }: ArgumentSpec, [command, second]: string[]): IdKind | undefined {
  const word = name.replace(/\W/g, "");
  if (command === "workflow") return word === "name" ? command : undefined;
  if (command === "test") return "eval";
  return kindIn([word === "id" ? second : word]);
}

function kindIn(words: (string | undefined)[]): IdKind | undefined {
  return ID_KINDS.find((kind) => words.includes(kind));
}

function plain(words: readonly string[]): Candidates {
  return new Map(words.map((word) => [word, ""]));
}

function unquote(word: string): string {
  return word.replace(/["']|\\(?= )/g, "");
}
