import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Paint } from "../diagnostics/terminal-text.js";
import type { Io } from "./io.js";

export const EXIT = { done: 0, failed: 1, usage: 2, waiting: 3, cancelled: 130 } as const;

export interface GlobalOptions {
  project?: string;
  /** Only on the commands that have it. It sets `project` to the home folder. */
  global?: boolean;
  json?: boolean;
  verbose?: boolean;
  quiet?: boolean;
}

/** One invocation of a command: its arguments, options and streams. */
export interface Call<Options = object> {
  args: string[];
  options: Options & GlobalOptions;
  cwd: string;
  io: Io;
  /** Handed in, since the table imports every command. */
  table: CommandTable;
  /** True when a person can be asked: there is a terminal, and no `--json`. */
  interactive: boolean;
  /** Colours text bound for stdout. */
  paint: Paint;
  /** The project's folder. Throws a Failure when there is none. `widen` may go from it to a project above. */
  root(widen?: (project: string) => string): string;
  /** Prints a line of progress to stderr, unless `--quiet`. */
  progress(line: string): void;
  /** Prints an outcome now, for commands that keep running. */
  report(outcome: Outcome): void;
}

/** What a command returns. Only `report.ts` decides how it is printed. */
export interface Outcome {
  diagnostics?: readonly Diagnostic[];
  /** The result for a person, on stdout. Left out under `--json` and `--quiet`. */
  text?: string;
  /** Set when `text` is what the command was asked for, so `--quiet` keeps it. */
  essential?: boolean;
  /** The result's keys under `--json`, beside `ok` and `diagnostics`. */
  data?: object;
  /** Default: 1 when a diagnostic is an error, else 0. */
  exitCode?: number;
  /** The folder that diagnostics' paths are relative to. Default: the project, else the current folder. */
  root?: string;
  /** Set when the command has printed everything itself. */
  printed?: boolean;
}

export interface OptionSpec {
  flags: string;
  help: string;
  choices?: readonly string[];
  /** Collects every use into a list. */
  repeatable?: boolean;
  /** Options, by their camel-case names, that cannot be used with this one. */
  conflicts?: string[];
  hidden?: boolean;
}

export interface ArgumentSpec {
  /** `<required>`, `[optional]` or `[many...]`. */
  name: string;
  help: string;
  choices?: readonly string[];
}

export interface CommandTable {
  commands: CommandSpec[];
  groups: Record<string, string>;
  globalOptions: OptionSpec[];
}

/** A row of the command table, from which the parser, the help, the completions and the reference are made. */
export interface CommandSpec {
  /** A subcommand has two words, such as `workflow run`. */
  name: string;
  summary: string;
  arguments?: ArgumentSpec[];
  options?: OptionSpec[];
  /** Each without the leading `agentcc`. */
  examples: string[];
  hidden?: boolean;
  load(): Promise<{ run(call: Call<never>): Promise<Outcome> | Outcome }>;
}
