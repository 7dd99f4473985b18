import { basename, dirname, join, posix } from "node:path";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { attempt } from "../../diagnostics/result.js";
import { cached } from "../../fs/cache.js";
import type { Disk } from "../../fs/disk.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Workspace } from "../../fs/workspace.js";
import type { SkillDefinition } from "./definition.js";

const SCRIPT = /(?:^|\/)[^./]+$|\.(?:[cm]?[jt]s|py|rb|pl|php|(?:ba|z)?sh)$/;
/** The ways in which a script finds files from its own real folder. */
const LOOKS_BESIDE =
  /(?:require\(|import\(?|from)\s*["']\.\.?\/|__dirname|import\.meta|__file__|__dir__|require_relative|readlink|realpath/i;
const LOOKS_ABOVE = /["'/]\.\.\//;

/** A link is copied as a file. That breaks a script which finds other files from where it really is. */
export function checkFlattenedLinks({ disk, cache }: Workspace, { source, files }: SkillDefinition): Diagnostic[] {
  const scripts = [...files].filter(([name, { mode }]) => (mode & 0o100) !== 0 || SCRIPT.test(name));
  if (scripts.length === 0) return [];
  // A folder can become a link to the very files that it held.
  const stampOf = ([name, { file, stamp }]: [string, SourceFile]): string =>
    `${name} ${stamp} ${disk.stat(posix.dirname(file))?.stamp}`;
  const stamp = scripts.map(stampOf).join();
  return cached(cache, `links ${source.file}`, stamp, () => checkScripts(disk, posix.dirname(source.file), scripts));
}

function checkScripts(disk: Disk, dir: string, scripts: [name: string, file: SourceFile][]): Diagnostic[] {
  const top = disk.real(dir);
  const [first, ...more] = scripts.flatMap(([name, file]) => {
    const target = disk.real(file.file);
    if (dirname(target) === dirname(join(top, name))) return [];
    // In a linked folder, the files beside a script are copied with it.
    const inLinkedFolder = target === join(disk.real(posix.dirname(file.file)), basename(name));
    return breaks(disk, file, target, inLinkedFolder) ? { file: file.file, target: disk.relative(target) } : [];
  });
  if (!first) return [];
  const others = more.length > 0 ? `, and so for ${more.length} more in this skill` : "";
  const message = `this links to ${first.target} and is copied as a file, so it will not find the files near that one${others}`;
  const help = "Replace the link with a short script that runs its target, or name the target in SKILL.md.";
  return [diagnostic("link-flattened", message, { file: first.file }, help)];
}

function breaks(disk: Disk, file: SourceFile, target: string, inLinkedFolder: boolean): boolean {
  const text = attempt(() => file.text()).value ?? "";
  if (!basename(target).includes(".") && !text.startsWith("#!")) return false;
  if (!SCRIPT.test(basename(target)) && !text.startsWith("#!")) return false;
  if (inLinkedFolder) return LOOKS_ABOVE.test(text);
  // Python looks for modules beside a script's real file.
  const isBeside = (module: string): boolean =>
    disk.stat(disk.relative(join(dirname(target), `${module}.py`))) !== undefined;
  return (
    LOOKS_BESIDE.test(text) ||
    [...text.matchAll(/^(?:import|from) (\w+)/gm)].some(([, module = ""]) => isBeside(module))
  );
}
