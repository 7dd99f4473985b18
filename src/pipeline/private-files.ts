import { basename, dirname, join, posix } from "node:path";
import type { Disk } from "../fs/disk.js";
import { type IgnoreRules, ignoreRulesFinder } from "../fs/git-ignore.js";
import { type Repository, trackedFiles } from "../fs/git-repository.js";
import { hasSecretName } from "../fs/secrets.js";
import type { Definition } from "../kinds/definition.js";
import type { SkillDefinition } from "../kinds/skill/definition.js";
import { pathInRepository } from "../project/sources/cached-file.js";

export type Reason = "ignored" | "secret";

export interface Privacy {
  /** Why each file, by its path in the skill, belongs to this clone alone. Never SKILL.md. */
  files: Map<string, Reason>;
  /** Set when git ignores this skill of the project, but not the folder of skills around it. */
  personal: boolean;
}

/** Finds the files of skills that are not in git, and are not meant to be. What git tracks is never private. */
export class PrivateFiles {
  private readonly rulesIn: (folder: string) => IgnoreRules;
  private readonly tracked = new Map<string, Set<string>>();
  private readonly kindFolders = new Map<string, string>();
  private readonly parents = new Map<string, { real: string; links: Set<string> }>();

  constructor(private readonly disk: Disk) {
    this.rulesIn = ignoreRulesFinder(disk);
  }

  /** `isSecret` may know more of a file than its name. */
  of(skill: SkillDefinition, isSecret: (name: string) => boolean = hasSecretName): Privacy {
    const { disk } = this;
    const { source, layer } = skill;
    const files = new Map<string, Reason>();
    // The library and the cache of a git source hold only what was committed.
    if (skill.plugin || layer.kind === "builtin" || pathInRepository(source.file)) return { files, personal: false };

    const names = [...skill.files].flatMap(([name, file]) => (file === source ? [] : name));
    const dir = posix.dirname(source.file);
    const folder = this.realFolder(dir);
    // Most skills have no rules of their own, and looking for them would add paths to the snapshot.
    const hasOwnRules =
      skill.files.has(".gitignore") ||
      !source.file.endsWith("/SKILL.md") ||
      (names.length > 0 && folder !== disk.absolute(dir));
    let rules = this.rulesIn(hasOwnRules ? folder : dirname(folder));
    const prefix = rules.prefixOf(folder);
    const main = prefix + posix.basename(source.file);
    const allIgnored = rules.ignores(main);
    const personal =
      allIgnored &&
      layer.kind === "project" &&
      !rules.ignores(main.replace(/(^|\/)skills\/.*/, "$1skills/any/SKILL.md")) &&
      !this.isTracked(rules.repository, main);
    if (names.length === 0) return { files, personal };

    // A rule that hides the whole skill does not say which of its files are private.
    if (allIgnored) rules = rules.sparing(main);
    for (const inner of names.filter((name) => name.endsWith("/.gitignore")).sort((a, b) => a.length - b.length)) {
      if (!rules.ignores(prefix + inner.slice(0, -".gitignore".length)))
        rules = rules.withFile(disk, join(folder, dirname(inner)));
    }
    for (const name of names) {
      const ignored = rules.ignores(prefix + name) || name.endsWith(".local.md");
      const reason = ignored ? "ignored" : isSecret(name) ? "secret" : undefined;
      if (!reason) continue;
      if (!this.isTracked(rules.repository, prefix + name) || this.leadsOutOfGit(join(folder, name)))
        files.set(name, reason);
    }
    return { files, personal };
  }

  /** Whether git ignores this agent or command of the project, but not the folder of its kind. */
  isPersonal({ layer, source }: Definition): boolean {
    const [, folder, within] = /^(\.claude-src\/[^/]+)\/(.+)/.exec(source.file) ?? [];
    if (layer.kind !== "project" || folder === undefined) return false;
    const real = this.kindFolders.get(folder) ?? this.disk.real(folder);
    this.kindFolders.set(folder, real);
    const rules = this.rulesIn(real);
    const prefix = rules.prefixOf(real);
    return (
      rules.ignores(prefix + within) &&
      !rules.ignores(`${prefix}any.md`) &&
      !this.isTracked(rules.repository, prefix + within)
    );
  }

  /** Why a lone file, such as a hook's script, belongs to this clone alone, if it does. `top` is its layer's folder. */
  ofFile({ layer, source: { file } }: Definition, top: string, isSecret: () => boolean): Reason | undefined {
    if (layer.kind === "builtin" || pathInRepository(file)) return undefined;
    // The rules that decide on installed packages are those of the folder that holds them.
    const packages = file.indexOf("/node_modules/", top.length);
    const dir = packages === -1 ? posix.dirname(file) : file.slice(0, packages);
    const [folder, name] = [this.disk.real(dir), posix.relative(dir, file)];
    const all = this.rulesIn(folder);
    // A rule that hides the whole layer does not say which of its files are private.
    const rules = all.sparing(`${all.prefixOf(this.disk.real(top))}any`);
    const path = rules.prefixOf(folder) + name;
    const reason = rules.ignores(path) || /\.local\.\w+$/.test(name) ? "ignored" : isSecret() ? "secret" : undefined;
    return reason && (!this.isTracked(rules.repository, path) || this.leadsOutOfGit(join(folder, name)))
      ? reason
      : undefined;
  }

  /** Git may track a link, such as one to the project's `.env`, and not the file whose bytes would be copied. */
  private leadsOutOfGit(path: string): boolean {
    const target = this.disk.real(path);
    if (target === path) return false;
    const rules = this.rulesIn(dirname(target));
    return !this.isTracked(rules.repository, rules.prefixOf(dirname(target)) + basename(target));
  }

  /** Git is started only once a file might be private. */
  private isTracked(repository: Repository | undefined, path: string): boolean {
    if (!repository) return false;
    const files = this.tracked.get(repository.top) ?? trackedFiles(this.disk, repository);
    this.tracked.set(repository.top, files);
    return files.has(path);
  }

  /** Git's rules apply where a folder really is. Skills share a parent, so one listing tells which are links. */
  private realFolder(dir: string): string {
    const { disk } = this;
    const above = posix.dirname(dir);
    let parent = this.parents.get(above);
    if (!parent) {
      const links = disk.list(above).flatMap(({ name, kind }) => (kind === "link" ? name : []));
      parent = { real: disk.real(above), links: new Set(links) };
      this.parents.set(above, parent);
    }
    const name = basename(dir);
    return parent.links.has(name) ? disk.real(dir) : join(parent.real, name);
  }
}
