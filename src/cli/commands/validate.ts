import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { type Diagnostic, diagnostic, Failure, hasErrors } from "../../diagnostics/diagnostic.js";
import { formatAnnotations } from "../../diagnostics/github-reporter.js";
import { formatSarif } from "../../diagnostics/sarif-reporter.js";
import { plural } from "../../diagnostics/terminal-text.js";
import { validatePaths } from "../../features/validate/validate.js";
import { chosenFolder, findProjectRoot, requireProjectRoot } from "../../fs/project-root.js";
import { version } from "../../package.js";
import { type Call, EXIT, type Outcome } from "../command.js";

interface Options {
  strict?: boolean;
  format?: "text" | "json" | "github" | "sarif";
}

export async function run({ args, options, cwd }: Call<Options>): Promise<Outcome> {
  const { format = "text", project, strict } = options;
  if (options.json && (format === "github" || format === "sarif"))
    throw new Failure(diagnostic("usage", `--json cannot be used with --format ${format}`, {}, "Choose one of them."));
  if (format === "json") options.json = true;
  // Without a set-up there, all of the home folder would be searched.
  if (options.global) requireProjectRoot(project, cwd);
  const start = realpathSync.native(chosenFolder(project, cwd));
  const root = (project === undefined ? findProjectRoot(start) : undefined) ?? start;
  const paths = args.length > 0 ? args.map((path) => resolve(cwd, path)) : [root];
  const { value: files, diagnostics } = await validatePaths(root, paths, strict);
  const verdict = diagnostics.length === 0 ? ": no problems" : "";
  const summary =
    files.length > 0 || diagnostics.length === 0 ? `Checked ${plural(files.length, "file")}${verdict}.` : "";
  if (format === "text" || format === "json") {
    const text = [...(options.verbose ? files : []), summary].join("\n");
    return { root, diagnostics, text, data: { checked: files } };
  }

  // Both formats are read by services that know files by their paths in the repository.
  const top = repositoryOf(root) ?? cwd;
  const fromTop = (file: string): string => relative(top, resolve(root, file)).replaceAll(sep, "/") || ".";
  const placed = diagnostics.map((entry): Diagnostic => (entry.file ? { ...entry, file: fromTop(entry.file) } : entry));
  const text =
    format === "github" ? formatAnnotations(placed) + summary : formatSarif(placed, version, fromTop(paths[0] ?? root));
  return { text, essential: true, exitCode: hasErrors(diagnostics) ? EXIT.failed : EXIT.done };
}

function repositoryOf(dir: string): string | undefined {
  if (existsSync(join(dir, ".git"))) return dir;
  return dirname(dir) === dir ? undefined : repositoryOf(dirname(dir));
}
