import { chmodSync, cpSync, existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { isSystemError } from "../../diagnostics/system-error.js";
import { LIMITS } from "../../fs/limits.js";
import { isWithin } from "../../fs/paths.js";
import { git, gitReason } from "./git.js";

interface Blob {
  mode: string;
  id: string;
  size: number;
  path: string;
}

const LINK = "120000";
const BATCH_BYTES = 16 * 1024 * 1024;
const UNSAFE_PATH = /(?:^|[/\\])(?:\.{0,2}|\.git)(?:[/\\]|$)/i;

/**
 * Writes a commit's files into `into`, straight from its objects. A checkout would run filters and hooks and obey
 * attributes and autocrlf, so the bytes would depend on the machine. Submodules are left out.
 */
export async function exportCommit(repository: string, commit: string, into: string, url: string): Promise<void> {
  const refuse = (problem: string, help: string): Failure =>
    new Failure(diagnostic("unsafe-source", `${url} ${problem}`, {}, help));
  const tooLarge = (): Failure =>
    refuse(
      `holds more than ${LIMITS.sourceFiles} files or ${LIMITS.sourceBytes / 1024 / 1024} MB`,
      "Keep the prompts in a smaller repository, or clone it and name the folder as the source.",
    );
  const read = async (args: string[], input?: string): Promise<Buffer> => {
    const result = await git(repository, args, { input });
    if (result.ok) return result.stdout;
    if (result.stopped === "flood") throw tooLarge();
    throw refuse(`cannot be unpacked: ${gitReason(result)}`, "Check the repository with `git fsck`.");
  };
  const blobs = parseListing(await read(["ls-tree", "-r", "-z", "--long", "--full-tree", commit]));
  if (blobs.length > LIMITS.sourceFiles || blobs.reduce((sum, { size }) => sum + size, 0) > LIMITS.sourceBytes)
    throw tooLarge();
  const unsafe = blobs.find(({ path }) => UNSAFE_PATH.test(path));
  if (unsafe) throw refuse(`holds the path ${unsafe.path}, which git itself would refuse`, "Remove it there.");

  const create = (path: string, make: (absolute: string) => void): void => {
    try {
      make(join(into, path));
    } catch (error) {
      if (!isSystemError(error) || !["EEXIST", "EISDIR", "ENOTDIR"].includes(error.code ?? "")) throw error;
      throw refuse(`holds ${path} twice, as this file system reads names`, "Rename one of the two there.");
    }
  };
  // Links come last, so that nothing is ever written through one.
  const links: [path: string, target: string][] = [];
  mkdirSync(into);
  for (const folder of new Set(blobs.map(({ path }) => dirname(path))))
    create(folder, (absolute) => mkdirSync(absolute, { recursive: true }));
  for (const batch of inBatches(blobs)) {
    const output = await read(["cat-file", "--batch"], batch.map(({ id }) => `${id}\n`).join(""));
    let end = -1;
    for (const { mode, size, path } of batch) {
      const start = output.indexOf("\n", end + 1) + 1;
      end = start + size;
      const bytes = output.subarray(start, end);
      if (mode === LINK) links.push([path, bytes.toString()]);
      else create(path, (absolute) => writeFile(absolute, bytes, mode));
    }
  }
  for (const [path, target] of links) {
    if (target === "" || target.includes("\0")) throw refuse(`holds the broken link ${path}`, "Remove it there.");
    create(path, (absolute) => writeLink(absolute, target, into));
  }
}

function parseListing(listing: Buffer): Blob[] {
  return listing
    .toString()
    .split("\0")
    .flatMap((row) => {
      const [, mode = "", id = "", size, path] = /^(\d+) blob (\w+) +(\d+)\t(.*)$/s.exec(row) ?? [];
      return path === undefined ? [] : { mode, id, size: Number(size), path };
    });
}

function* inBatches(blobs: Blob[]): Generator<Blob[]> {
  let start = 0;
  let bytes = 0;
  for (const [index, { size }] of blobs.entries()) {
    bytes += size;
    if (bytes < BATCH_BYTES && index < blobs.length - 1) continue;
    yield blobs.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
  }
}

function writeFile(path: string, bytes: Buffer, mode: string): void {
  writeFileSync(path, bytes, { flag: "wx" });
  chmodSync(path, mode === "100755" ? 0o755 : 0o644);
}

function writeLink(path: string, target: string, top: string): void {
  try {
    symlinkSync(target, path);
  } catch (error) {
    if (!isSystemError(error) || error.code !== "EPERM") throw error;
    // Windows lets few users make links. A copy reads the same.
    const original = resolve(dirname(path), target);
    if (existsSync(original) && isWithin(realpathSync(top), realpathSync(original)) && !isWithin(original, path))
      cpSync(original, path, { recursive: true });
  }
}
