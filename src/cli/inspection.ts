import { printable } from "../diagnostics/terminal-text.js";
import type { TextStyle } from "../features/inspect/text.js";
import { chosenFolder, findProjectRoot } from "../fs/project-root.js";
import type { SourceChange } from "../fs/write-sources.js";
import { packageRoot } from "../package.js";
import type { Project } from "../project/load.js";
import type { Call, Outcome } from "./command.js";

/** The project, or else the folder that would become one. */
export function rootOrFolder({ options, cwd }: Call): string {
  const folder = chosenFolder(options.project, cwd);
  return options.project === undefined ? (findProjectRoot(folder) ?? folder) : folder;
}

/** Paths in the library or a git source are shown relative to that layer. `--verbose` shows their real paths. */
export function textStyle({ paint, options, io }: Call, { disk, sources }: Project): TextStyle {
  const tops = [disk.relative(packageRoot), ...sources.flatMap(({ checkout }) => checkout ?? [])];
  const label = (file: string): string => {
    const top = tops.find((folder) => file.startsWith(`${folder}/`));
    if (top === undefined) return file;
    return options.verbose ? disk.absolute(file) : file.slice(top.length + 1);
  };
  return { paint, columns: options.verbose ? undefined : io.stdout.columns, label };
}

/** The outcome of `new` or `eject`: the files that were written. */
export function outcomeOfCreation({ paint }: Call, changes: SourceChange[], next: string): Outcome {
  const files = changes.map(({ path, original }) => ({ path, action: original ? "update" : "create" }));
  const lines = files.map(({ path, action }) => `${paint("green", `  ${action}`)} ${printable(path)}`);
  return {
    text: [...lines, printable(next)].join("\n"),
    data: { files },
  };
}
