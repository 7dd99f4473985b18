import { Argument, Command, Option } from "commander";
import { version } from "../package.js";
import type { CommandSpec, GlobalOptions, OptionSpec } from "./command.js";
import type { Io } from "./io.js";
import { commands, globalOptions, groups } from "./table/index.js";

export type Dispatch = (spec: CommandSpec, args: string[], options: GlobalOptions) => Promise<void>;

/** The parser for the command table. It throws a CommanderError where commander would exit. */
export function createProgram({ stdout, stderr }: Io, dispatch: Dispatch): Command {
  const program = new Command("agentcc")
    .description("A compiler for agent prompts and workflows.")
    .version(version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => stdout.write(text),
      writeErr: (text) => stderr.write(text),
      outputError: () => {},
    })
    .addHelpText("after", examples(["init", "compile", "edit", "compile --help"]));
  for (const option of globalOptions) program.addOption(toOption(option));

  for (const spec of commands) {
    const [first = "", second] = spec.name.split(" ");
    const parent = second === undefined ? program : group(program, first);
    const command = parent.command(second ?? first, { hidden: spec.hidden }).description(spec.summary);
    for (const { name, help, choices } of spec.arguments ?? []) {
      const argument = new Argument(name, help);
      command.addArgument(choices ? argument.choices(choices) : argument);
    }
    for (const option of spec.options ?? []) command.addOption(toOption(option));
    command.addHelpText("after", examples(spec.examples));
    command.action(() => dispatch(spec, command.args, command.optsWithGlobals()));
  }
  return program;
}

function group(program: Command, name: string): Command {
  return (
    program.commands.find((known) => known.name() === name) ?? program.command(name).description(groups[name] ?? "")
  );
}

function toOption({ flags, help, choices, repeatable, conflicts, hidden }: OptionSpec): Option {
  const option = new Option(flags, help).conflicts(conflicts ?? []).hideHelp(hidden === true);
  if (choices) option.choices(choices);
  // `choices` checks a value in its own parser, which this one replaces.
  const check = option.parseArg ?? ((value: string): string => value);
  if (repeatable) option.argParser((value, earlier: string[] | undefined) => [...(earlier ?? []), check(value, value)]);
  return option;
}

function examples(lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  agentcc ${line}`).join("\n")}`;
}
