import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { isSystemError } from "../diagnostics/system-error.js";
import { ensureStateFolder, STATE_FOLDER } from "./state-folder.js";

const PATIENCE_MS = 120_000;
/** A claim older than this is from a dead run, even if its process id is in use again. */
const STALE_MS = 10 * 60_000;

const ownClaims = new Set<string>();

/**
 * Runs `work` while no other agentcc writes under the same `name` in this project. Each contender adds a claim
 * and goes ahead only if it sees no other live one, so a killed run leaves nothing that must be waited out.
 */
export async function withMutex<T>(root: string, name: string, work: (waited: boolean) => Promise<T>): Promise<T> {
  const claim = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const deadline = Date.now() + PATIENCE_MS;
  let path: string | undefined;
  ownClaims.add(claim);
  try {
    for (let waited = false; ; waited = true) {
      path = addClaim(root, name, claim);
      const rival = path && liveRival(join(path, ".."), claim);
      if (!path || !rival) return await work(waited);
      rmSync(path, { force: true });
      if (Date.now() > deadline) {
        const message = `process ${Number.parseInt(rival, 10)} has been writing in this project for two minutes`;
        throw new Failure(
          diagnostic("busy", message, {}, `Wait for it, or if it is not agentcc, delete ${STATE_FOLDER}/locks.`),
        );
      }
      await new Promise((resolve) => setTimeout(resolve, 10 + Math.random() * 40));
    }
  } finally {
    if (path) rmSync(path, { force: true });
    ownClaims.delete(claim);
  }
}

/** Undefined where the project cannot be written to, since a run that has nothing to write must still pass. */
function addClaim(root: string, name: string, claim: string): string | undefined {
  try {
    const path = join(ensureStateFolder(root, "locks", name), claim);
    writeFileSync(path, "");
    return path;
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

function liveRival(dir: string, own: string): string | undefined {
  return readdirSync(dir).find((claim) => {
    if (claim === own) return false;
    const pid = Number.parseInt(claim, 10);
    const age = Date.now() - (statSync(join(dir, claim), { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (pid === process.pid ? ownClaims.has(claim) : age < STALE_MS && isAlive(pid)) return true;
    rmSync(join(dir, claim), { force: true });
    return false;
  });
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A killed process still answers until its parent has reaped it.
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch (error) {
    return isSystemError(error) && error.code === "EPERM";
  }
}
