import { CommanderError } from "commander";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { explainSystemError, isSystemError } from "../diagnostics/system-error.js";
import { painter, printable } from "../diagnostics/terminal-text.js";
import { requireProjectRoot } from "../fs/project-root.js";
import { onFetchProgress } from "../project/sources/progress.js";
import { type Call, type CommandSpec, EXIT, type GlobalOptions, type Outcome } from "./command.js";
import type { Io } from "./io.js";
import { createProgram } from "./program.js";
import { exitCodeOf, report } from "./report.js";
import { applyGlobal, otherProject, withGlobalFlag } from "./scope.js";
import * as table from "./table/index.js";

/** Runs one command line, given without the program's name. Resolves to the exit code. */
export async function main(argv: string[], io: Io): Promise<number> {
  let exitCode: number = EXIT.done;
  const program = createProgram(io, async (spec, args, options) => {
    exitCode = await dispatch(spec, args, options, io);
  });
  try {
    await program.parseAsync(argv.length > 0 ? argv : ["--help"], { from: "user" });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.done;
    reportUsage(error, argv.includes("--json"), io);
    return EXIT.usage;
  }
}

async function dispatch(spec: CommandSpec, args: string[], options: GlobalOptions, io: Io): Promise<number> {
  const { cwd } = io;
  let root: string | undefined;
  let isNamed = false;
  /** Says once which project this is, unless it is the current folder. */
  const nameProject = (folder: string | undefined): string | undefined => {
    const other = folder === undefined ? undefined : otherProject(folder, cwd);
    if (other && !isNamed && !options.json) call.progress(`Project: ${other}${options.global ? " (user-wide)" : ""}`);
    isNamed ||= other !== undefined;
    return other;
  };
  const call: Call = {
    args,
    options,
    cwd,
    io,
    table,
    get interactive() {
      return io.stdin.isTTY === true && io.stdout.isTTY === true && !options.json;
    },
    paint: painter(io.stdout),
    root(widen = (project) => project) {
      root ??= widen(requireProjectRoot(options.project, cwd));
      nameProject(root);
      return root;
    },
    progress: (line) => void (options.quiet || io.stderr.write(`${printable(line)}\n`)),
    report(given) {
      const project = nameProject(given.root ?? root);
      const outcome = options.global ? withGlobalFlag(given, table.commands) : given;
      report(
        project ? { ...outcome, data: { project, ...outcome.data } } : outcome,
        options,
        given.root ?? root ?? cwd,
        io,
      );
    },
  };
  onFetchProgress((line, passing) => {
    if (!passing) call.progress(line);
    else if (io.stderr.isTTY && !options.quiet)
      io.stderr.write(`\r\x1b[K${printable(line).slice(0, (io.stderr.columns || 80) - 1)}`);
  });
  let outcome: Outcome;
  try {
    applyGlobal(options);
    outcome = await (await spec.load()).run(call as Call<never>);
  } catch (error) {
    outcome = outcomeOfError(error, options);
  }
  call.report(outcome);
  return exitCodeOf(outcome);
}

function outcomeOfError(error: unknown, { verbose }: GlobalOptions): Outcome {
  if (error instanceof Failure) {
    const usage = error.diagnostics.some((entry) => entry.code === "usage");
    return { diagnostics: error.diagnostics, exitCode: usage ? EXIT.usage : EXIT.failed };
  }
  if (isSystemError(error)) {
    const { cause, fix } = explainSystemError(error);
    return { diagnostics: [diagnostic("io-error", `cannot use ${error.path ?? error.syscall}: ${cause}`, {}, fix)] };
  }
  const message = error instanceof Error ? (verbose && error.stack) || error.message : String(error);
  const help = "This is a bug in agentcc. Please report it, with the output of the same command under --verbose.";
  return { diagnostics: [diagnostic("internal-error", message, {}, help)] };
}

function reportUsage(error: CommanderError, json: boolean, io: Io): void {
  const helpShown = error.code === "commander.help";
  if (helpShown && !json) return;
  const [message = "", hint] = helpShown ? ["a command is needed"] : error.message.replace(/^error: /, "").split("\n");
  const help = `${hint?.replace(/^\(|\)$/g, "") ?? ""} Add --help to see the usage.`.trim();
  report({ diagnostics: [diagnostic("usage", message, {}, help)] }, { json }, io.cwd, io);
}
