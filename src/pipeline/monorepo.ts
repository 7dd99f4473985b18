import { emptyBuild } from "./client-folders.js";

// The jobs of a monorepo: one for the root, one for each package, and one that cleans each former package.

import { CLAUDE_FOLDER } from "../clients/claude/facts.js";
import { compare } from "../diagnostics/compare.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Disk } from "../fs/disk.js";
import type { Workspace } from "../fs/workspace.js";
import { configPath, findConfig } from "../project/find-config.js";
import { loadProject, type Project } from "../project/load.js";
import { findPackages, findRoot } from "../project/packages.js";
import { type Build, build } from "./build.js";
import { failedBuild, type Part } from "./job.js";
import { buildLoaded } from "./prompt-build.js";
import type { PromptOptions } from "./prompt-options.js";
import { readScopeRecord, scopeArtifact } from "./scope-record.js";

/**
 * What a whole compile covers: from a root every package, and from a package itself and the root, whose output it relies
 * on. Undefined for a project that stands alone.
 */
export function monorepoParts(workspace: Workspace, options: PromptOptions): Part[] | undefined {
  const { disk } = workspace;
  const above = findRoot(disk);
  const top = disk.at(above?.dir ?? ".");
  const found = above ? undefined : findConfig(workspace);
  const recorded = readScopeRecord(top, CLAUDE_FOLDER).packages ?? [];
  // The project's own build says what is wrong with its config.
  if (found && !found.config) return undefined;
  const { value: packages, diagnostics } = found?.config
    ? findPackages(disk, found.config, found.source)
    : { value: above ? [above.path] : [], diagnostics: [] };
  if (packages.length + recorded.length + diagnostics.length === 0) return undefined;

  const listed = above ? [...new Set([...recorded, ...packages])].sort(compare) : packages;
  const shared = new SharedRoot(options, above !== undefined);
  return [
    shared.rootPart(top, listed, diagnostics),
    ...packages.map((path) => shared.packagePart(top.at(path), path)),
    ...(above ? [] : builtPackages(disk).filter(({ name }) => !packages.includes(name ?? ""))),
  ];
}

/** Jobs that remove the output of each package that the last compile of this root built. */
export function builtPackages(disk: Disk): Part[] {
  return (readScopeRecord(disk, CLAUDE_FOLDER).packages ?? []).flatMap((path) => {
    // One that has been compiled by itself since then is a project of its own.
    const isStillOurs =
      disk.relative(disk.real(path)) === path && readScopeRecord(disk, `${path}/${CLAUDE_FOLDER}`).root !== undefined;
    return isStillOurs ? { name: path, disk: disk.at(path), dir: CLAUDE_FOLDER, build: emptyBuild } : [];
  });
}

/** The root is loaded and built once, before its packages. */
class SharedRoot {
  private root?: { project: Project; build: Build };

  constructor(
    private readonly options: PromptOptions,
    /** Set when other packages are left out, so that their pins must stay. */
    private readonly keepPins: boolean,
  ) {}

  rootPart(disk: Disk, packages: string[], ofPackages: Diagnostic[]): Part {
    const { options, keepPins } = this;
    const part: Part["build"] = async (workspace, dir) => {
      // A source on the command line is for the project that the command was given.
      const { value: project, diagnostics } = await loadProject(workspace, keepPins ? {} : options);
      if (!project) return failedBuild([...diagnostics, ...ofPackages]);
      this.root = { project, build: build(project, { onProgress: options.onProgress }) };
      const built = await buildLoaded(project, this.root.build, dir, { keepPins });
      const record = packages.length > 0 ? [scopeArtifact({ packages }, project.configFile.file)] : [];
      return { ...built, files: [...built.files, ...record], diagnostics: [...built.diagnostics, ...ofPackages] };
    };
    return { disk, dir: CLAUDE_FOLDER, build: part };
  }

  packagePart(disk: Disk, name: string): Part {
    const { options, keepPins } = this;
    const part: Part["build"] = async (workspace, dir) => {
      const { root } = this;
      // The root has said why it does not load.
      if (!root) return failedBuild([]);
      const { value: project, diagnostics } = await loadProject(workspace, options, root.project);
      if (!project?.root) return failedBuild(diagnostics);
      root.project = { ...root.project, pins: [...root.project.pins, ...project.pins] };
      const made = build(project, { root: root.build, onProgress: options.onProgress });
      const built = await buildLoaded(project, made, dir, { keepPins });
      const record = scopeArtifact({ root: project.root.dir }, configPath(disk, project.root.dir) ?? ".");
      return { ...built, files: [...built.files, record] };
    };
    return { name, disk, dir: CLAUDE_FOLDER, build: part };
  }
}
