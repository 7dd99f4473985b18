import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import ignore from "ignore";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import type { Disk } from "./disk.js";
import { findRepository, type Repository, readGitFile, repositoryAt, trackedFiles } from "./git-repository.js";

/** The ignore rules in force in a folder. */
export class IgnoreRules {
  private matcher: ReturnType<typeof ignore> | undefined;
  private clues: RegExp | undefined;
  private singles: IgnoreRules[] | undefined;
  private readonly spared = new Map<string, IgnoreRules>();

  constructor(
    /** The absolute folder that patterns and paths start from. */
    readonly top: string,
    readonly repository?: Repository,
    private readonly patterns: string[] = [],
  ) {}

  /** `path` is relative to `top`, and ends with a slash if it is a folder. */
  ignores(path: string): boolean {
    if (this.patterns.length === 0) return false;
    // Few paths come near any pattern, and trying each pattern on each of them is slow.
    this.clues ??= new RegExp(this.patterns.map(clueOf).join("|"), "i");
    if (!this.clues.test(path)) return false;
    this.matcher ??= ignore({ allowRelativePaths: true }).add(this.patterns);
    return this.matcher.ignores(path);
  }

  /** The way from `top` to an absolute folder: empty, or ending with a slash. */
  prefixOf(folder: string): string {
    return folder === this.top ? "" : `${relative(this.top, folder).replaceAll(sep, "/")}/`;
  }

  /** These rules, followed by those of an ignore file that applies in `folder`. */
  withFile(disk: Disk, folder: string, file = join(folder, ".gitignore")): IgnoreRules {
    const text = readGitFile(disk, file);
    if (text === "") return this;
    const base = this.prefixOf(folder).replace(/[\\*?[\]]/g, "\\$&");
    const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
    const added = lines.flatMap((line) => {
      if (line.trim() === "" || line.startsWith("#")) return [];
      if (base === "") return line;
      const [not, pattern] = line.startsWith("!") ? ["!", line.slice(1)] : ["", line];
      // A pattern with a slash before its end starts at its file's folder. Any other matches at every depth.
      return `${not}/${base}${/\/\S/.test(pattern) ? pattern.replace(/^\//, "") : `**/${pattern}`}`;
    });
    return new IgnoreRules(this.top, this.repository, [...this.patterns, ...added]);
  }

  /** These rules, less each one that ignores `path` or a folder above it. */
  sparing(path: string): IgnoreRules {
    // Compiling a pattern is slow, and thousands of skills may lie in one ignored folder.
    this.singles ??= this.patterns.map((pattern) => new IgnoreRules(this.top, undefined, [pattern]));
    const others = this.singles.flatMap((single) => (single.ignores(path) ? [] : single.patterns));
    const key = others.join("\n");
    const rules = this.spared.get(key) ?? new IgnoreRules(this.top, this.repository, others);
    this.spared.set(key, rules);
    return rules;
  }
}

/** A regular expression for some plain text that every path which matches a pattern holds. */
function clueOf(pattern: string): string {
  const plain = pattern.replace(/\[.*\]|\\./g, "*").match(/[\w.-]+/g);
  return plain?.at(-1)?.replaceAll(".", "\\.") ?? "";
}

/** Returns a function that finds the rules in force in an absolute folder. Each ignore file is read once. */
export function ignoreRulesFinder(disk: Disk): (folder: string) => IgnoreRules {
  const known = new Map<string, IgnoreRules>();
  const inherited = (folder: string): IgnoreRules => {
    const repository = repositoryAt(disk, folder);
    if (repository) {
      return new IgnoreRules(folder, repository)
        .withFile(disk, folder, globalIgnoreFile(disk, repository))
        .withFile(disk, folder, join(repository.commonDir, "info/exclude"));
    }
    // What a project ignores, such as `dist/`, says nothing of the packages that it has installed.
    const isTop =
      basename(folder) === "node_modules" ||
      dirname(folder) === folder ||
      (folder === disk.root && !findRepository(disk, folder));
    return isTop ? new IgnoreRules(folder) : rulesIn(dirname(folder));
  };
  const rulesIn = (folder: string): IgnoreRules => {
    const rules = known.get(folder) ?? inherited(folder).withFile(disk, folder);
    known.set(folder, rules);
    return rules;
  };
  return rulesIn;
}

/** The file that `core.excludesFile` names, or git's default. */
function globalIgnoreFile(disk: Disk, { top, commonDir }: Repository): string {
  const home = process.env.HOME || homedir();
  const settings = join(process.env.XDG_CONFIG_HOME || join(home, ".config"), "git");
  const configs = [join(commonDir, "config"), join(home, ".gitconfig"), join(settings, "config")];
  const text = configs.map((path) => readGitFile(disk, path)).join("\n");
  const named = /^\s*excludesfile\s*=\s*"?([^"#;\r\n]+)/im.exec(text)?.[1]?.trim();
  return named
    ? resolve(
        top,
        named.replace(/^~(?=\/)/, () => home),
      )
    : join(settings, "ignore");
}

/** Whether git ignores a file of the project, and does not track it. */
export function isKeptOutOfGit(disk: Disk, file: string): boolean {
  const path = disk.real(file);
  const rules = ignoreRulesFinder(disk)(dirname(path));
  const inRepository = rules.prefixOf(dirname(path)) + basename(path);
  return (
    rules.repository !== undefined &&
    rules.ignores(inRepository) &&
    !trackedFiles(disk, rules.repository).has(inRepository)
  );
}

/** Warns once if any of these files is ignored by git and its copy is not, so that `git add` would commit it. */
export function checkCopiesIgnored(disk: Disk, copies: { from: string; to: string }[]): Diagnostic[] {
  const rulesIn = ignoreRulesFinder(disk);
  const isIgnored = (file: string): boolean | undefined => {
    const path = disk.real(file);
    const rules = rulesIn(dirname(path));
    return rules.repository && rules.ignores(rules.prefixOf(dirname(path)) + basename(path));
  };
  const [first, ...more] = copies.filter(({ from, to }) => isIgnored(from) && isIgnored(to) === false);
  if (!first) return [];
  const message = `git ignores this file, but not its copy ${first.to}${more.length > 0 ? `, and so for ${more.length} more` : ""}`;
  return [
    diagnostic("copy-not-ignored", message, { file: first.from }, "Add the copy to .gitignore before you commit."),
  ];
}
