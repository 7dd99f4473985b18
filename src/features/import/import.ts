import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import { type Diagnostic, Failure, hasErrors } from "../../diagnostics/diagnostic.js";
import { applyRules } from "../../diagnostics/rules.js";
import { Disk } from "../../fs/disk.js";
import { changeText } from "../../fs/editable.js";
import { checkCopiesIgnored, isKeptOutOfGit } from "../../fs/git-ignore.js";
import { withMutex } from "../../fs/mutex.js";
import { splitPath } from "../../fs/paths.js";
import { isProject } from "../../fs/project-root.js";
import { hasSecretName } from "../../fs/secrets.js";
import { readOnlyWorkspace, type Workspace } from "../../fs/workspace.js";
import { type SourceChange, writeSources } from "../../fs/write-sources.js";
import { SOURCES } from "../../kinds/layer.js";
import type { KindName } from "../../kinds/registry.js";
import { backUp } from "../../output/backup.js";
import { readManifest } from "../../output/manifest.js";
import type { Manifest } from "../../output/manifest-format.js";
import { outputMode } from "../../output/ownership.js";
import { takeOwnership } from "../../output/take-ownership.js";
import type { FileChange } from "../../pipeline/job.js";
import { jobName } from "../../pipeline/run.js";
import { findConfig, readConfigFile } from "../../project/find-config.js";
import { AGENTS_INC_SOURCE, agentsIncAgents } from "./agents-inc.js";
import { configFor } from "./config.js";
import { type ImportItem, pathOf } from "./item.js";
import { findLicences } from "./licences.js";
import { isInPlace, nothingFound, readOrigin } from "./read-origin.js";
import { survey } from "./survey.js";
import { findObstacles, tryCompile } from "./trial.js";

export interface ImportOptions {
  /** Absolute, or relative to the project. Default: `.claude`. */
  from?: string;
  /** Turn single-file agents into partials. */
  split?: boolean;
}

export interface ImportResult {
  /** False when the project does not compile afterwards. The import itself is done either way. */
  ok: boolean;
  diagnostics: Diagnostic[];
  imported: { kind: KindName; id: string; from: string; to: string }[];
  /** The files of `.claude/` that a compile may now replace. */
  adopted: string[];
  /** The folder that holds a copy of each of those. */
  backup?: string;
  /** Set when the config got this `agentsSource`. */
  agentsSource?: string;
  /** The sources written, the config among them. */
  files: FileChange[];
}

/**
 * Turns `.claude/`, or another folder of prompts, into sources of the project at `root`, and creates a config if
 * there is none. It neither compiles nor fetches. Throws a Failure, having written nothing, when it cannot start.
 */
export async function importProject(root: string, options: ImportOptions = {}): Promise<ImportResult> {
  // Fail before taking the mutex, which would leave `.agentcc/` in a folder with nothing to import.
  readOrigin(readOnlyWorkspace(root), options.from);
  return withMutex(root, jobName("prompts", CLAUDE_FOLDER), async () => {
    const configIsNew = !readConfigFile(new Disk(root)).bytes;
    const done = await adopt(readOnlyWorkspace(root), options);
    const obstacles = isProject(root) ? await findObstacles(root, configIsNew && done.files.length > 0) : [];
    const diagnostics = applyRules(merge(done.diagnostics, obstacles));
    return { ...done, ok: !hasErrors(diagnostics), diagnostics };
  });
}

async function adopt(workspace: Workspace, { from, split }: ImportOptions): Promise<Omit<ImportResult, "ok">> {
  const { disk } = workspace;
  const original = readConfigFile(disk);
  const { config, diagnostics: configProblems } = findConfig(workspace);
  if (!config) throw new Failure(configProblems);
  const manifest = requireManifest(workspace);
  const origin = readOrigin(workspace, from);
  const inPlace = isInPlace(origin.dir);

  const older = (inPlace && agentsIncAgents(workspace, config)) || [];
  const present = new Set(origin.items.map(({ file }) => file));
  const oldOutputs = older.map((id) => `${CLAUDE_FOLDER}/agents/${id}.md`).filter((file) => present.has(file));
  // Outputs whose manifest was lost are not hand-written.
  const planned = inPlace && isProject(disk.root) ? (await tryCompile(disk.root))?.files : undefined;
  const current = (planned ?? []).flatMap(({ path, action }) => (action === "unchanged" ? path : []));
  const outputs = new Set([...oldOutputs, ...current]);
  const { fresh, known, diagnostics, hasAgent } = await survey(workspace, config, origin, { split, outputs });
  const taken = [...fresh, ...known];
  if (taken.length + diagnostics.length === 0 && !(inPlace && isProject(disk.root)))
    throw nothingFound(`${origin.dir} holds no agent, skill or command`);

  const needsSource = !config.agentsSource && !older.every(hasAgent);
  const text = taken.length > 0 || needsSource ? configFor(original, config, taken, needsSource) : original.text;
  const licences = fresh.length === 0 || inPlace ? [] : findLicences(disk, origin);
  const sources = [...fresh, ...licences.filter(({ target }) => !disk.stat(`${SOURCES}/${target}`))];
  const adopted = [
    ...oldOutputs,
    ...taken.flatMap(({ originals }) => originals.map(({ file }) => file)).filter(isInPlace),
  ];

  const changes: SourceChange[] = sources.flatMap(({ target, files }) =>
    files.map((file) => ({
      path: pathOf(target, file),
      content: file.bytes,
      mode: file.mode && outputMode(file.mode),
    })),
  );
  if (text !== original.text) changes.unshift(changeText(original, text));

  // The manifest comes last: until it is written, no compile may replace anything.
  const copies = backUp(disk, adopted);
  await writeSources(disk, changes);
  takeOwnership(disk, CLAUDE_FOLDER, manifest, copies);

  const files = changes.map(({ path, original }): FileChange => ({ path, action: original ? "update" : "create" }));
  const [first] = copies;
  return {
    diagnostics: [...diagnostics, ...checkCopiesIgnored(disk, supportCopies(disk, fresh))],
    imported: fresh.map(({ kind, id, main, target }) => ({ kind, id, from: main.file, to: `${SOURCES}/${target}` })),
    adopted,
    backup: first?.[1].slice(0, -first[0].length - 1),
    agentsSource: needsSource ? AGENTS_INC_SOURCE : undefined,
    files,
  };
}

function requireManifest({ disk }: Workspace): Manifest {
  const { value: manifest, diagnostics } = readManifest(disk, CLAUDE_FOLDER);
  if (diagnostics.length === 0) return manifest;
  if (hasErrors(diagnostics)) throw new Failure(diagnostics);
  const message = "the manifest is damaged, so generated files cannot be told from hand-written ones";
  const repair = manifest.conflicted
    ? "Run `agentcc compile` to resolve its merge."
    : "Restore it from git, or delete it.";
  const help = `${repair} Then import again.`;
  throw new Failure(diagnostics.map((entry): Diagnostic => ({ ...entry, severity: "error", message, help })));
}

/** A file that was not imported may also block the compile. Report that once, with the reason as the fix. */
function merge(notes: Diagnostic[], obstacles: Diagnostic[]): Diagnostic[] {
  const isConflict = ({ code }: Diagnostic): boolean => code === "output-conflict";
  const isLeft = ({ code }: Diagnostic): boolean => code === "not-imported";
  const noted = new Set(notes.map(({ file, line }) => `${file}:${line}`));
  const isNoted = ({ severity, code, file, line }: Diagnostic): boolean =>
    severity === "warning" && code === "dead-reference" && noted.has(`${file}:${line}`);
  const blocking = new Set(obstacles.filter(isConflict).map(({ file }) => file));
  const left = new Set(notes.filter(isLeft).map(({ file }) => file));
  return [
    ...notes.map(
      (note): Diagnostic => (isLeft(note) && blocking.has(note.file) ? { ...note, severity: "error" } : note),
    ),
    ...obstacles.filter((entry) => !(isConflict(entry) && left.has(entry.file)) && !isNoted(entry)),
  ];
}

/** The files of skills that may be private. Where git ignores a whole skill, only those that look like secrets are. */
function supportCopies(disk: Disk, items: ImportItem[]): { from: string; to: string }[] {
  return items.flatMap(({ kind, main, originals, target }) => {
    if (kind !== "skill" || originals.length < 2) return [];
    const allIgnored = isKeptOutOfGit(disk, main.file);
    const folder = splitPath(main.file)[0];
    return originals.flatMap(({ file }) =>
      file === main.file || (allIgnored && !hasSecretName(file))
        ? []
        : { from: file, to: `${SOURCES}/${target}${file.slice(folder.length)}` },
    );
  });
}
