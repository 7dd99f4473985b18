import { basename, dirname } from "node:path";
import { attempt } from "../../../diagnostics/result.js";
import type { Disk } from "../../../fs/disk.js";
import { ignoreRulesFinder, isKeptOutOfGit } from "../../../fs/git-ignore.js";
import { childOf } from "../../../fs/paths.js";
import { hasSecretName, holdsPrivateKey } from "../../../fs/secrets.js";
import type { Left } from "../left.js";

const BY_NAME: [RegExp, Left["why"]][] = [
  [/^(?:.*?\/)??(?:node_modules|\.?venv)(?:\/|$)/, "installed packages"],
  [/^(?:.*?\/)??(?:\.?logs|\.cache|\.state|\.\w+_cache)\/|^.*\.(?:log|jsonl|pid|db|sqlite3?)$/, "written by scripts"],
];

/**
 * Tells why a path of `dir` belongs to one machine, if it does. As a source it would be committed, and as an output
 * each change to it would stop the next compile.
 */
export function localFileFinder(disk: Disk, dir: string): (path: string) => Left | undefined {
  const rulesIn = ignoreRulesFinder(disk);
  const isIgnored = (path: string): boolean => {
    const file = childOf(dir, path);
    const real = disk.real(file);
    const rules = rulesIn(dirname(real));
    // A rule that ignores all of .claude/ says nothing about one file in it.
    const others = rules.sparing(`${rules.prefixOf(disk.real(dir))}hooks/`);
    return others.ignores(rules.prefixOf(dirname(real)) + basename(real)) && isKeptOutOfGit(disk, file);
  };
  const isSecret = (path: string): boolean => {
    const bytes = attempt(() => disk.open(childOf(dir, path)).bytes()).value ?? Buffer.alloc(0);
    // An .npmrc that only names a registry is part of a server's program.
    const isPlain = basename(path) === ".npmrc" && !/_auth|_password|:\/\/[^/\s]*@/.test(bytes.toString());
    return (hasSecretName(path) && !isPlain) || holdsPrivateKey(bytes);
  };
  return (path) => {
    for (const [pattern, why] of BY_NAME) {
      const part = pattern.exec(path)?.[0];
      if (part) return { file: childOf(dir, part), why };
    }
    const why = isSecret(path) ? "may hold secrets" : isIgnored(path) ? "ignored by git" : undefined;
    return why && { file: childOf(dir, path), why };
  };
}
