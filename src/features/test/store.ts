// Results, in .agentcc/tests/CASE/BATCH/. A batch is the runs of one case on one version of all that it depends on.
import { randomBytes } from "node:crypto";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readText } from "../../clients/probe/scratch.js";
import { sha256 } from "../../fs/hash.js";
import { ensureStateFolder, replaceFile, STATE_FOLDER } from "../../fs/state-folder.js";
import { formatJson, parseJsonObject } from "../../syntax/json.js";
import type { PartHashes } from "./dependencies.js";
import type { GradedRun } from "./results.js";

const VERSION = 1;
const RESULTS = "results.json";
/** Holds the transcripts of a case's last errors. */
const ERRORS = "errors";
/** For each case: enough to switch between a few branches without paying again. */
const KEPT_BATCHES = 10;

const storedBatch = z.object({
  version: z.literal(VERSION),
  key: z.string(),
  used: z.record(z.string(), z.string()),
  runs: z.array(
    z.object({
      status: z.enum(["passed", "failed"]),
      score: z.number(),
      graders: z.array(z.object({ name: z.string(), passed: z.boolean(), weight: z.number(), reason: z.string() })),
      reply: z.string(),
      seconds: z.number(),
      inputTokens: z.number(),
      outputTokens: z.number(),
      costUsd: z.number(),
      transcript: z.string(),
    }),
  ),
});

/**
 * Its runs go stale together. To keep only those that did not happen to use an edited agent would skew the pass rate.
 */
export interface Batch {
  /** Its folder's name. They sort by age. */
  name: string;
  key: string;
  used: PartHashes;
  runs: GradedRun[];
}

export class CaseStore {
  private readonly folder: string;

  constructor(
    private readonly root: string,
    id: string,
  ) {
    // Two ids must not share a folder, even where file names ignore case.
    const plain = id.toLowerCase().replace(/[^a-z\d-]/g, "-");
    this.folder = plain === id ? id : `${plain.slice(0, 100)}.${sha256(id).slice(0, 8)}`;
  }

  /** Newest first. One that is damaged, or of another version, is as good as absent. */
  batches(): Batch[] {
    return this.names().flatMap((name) => {
      const { data } = storedBatch.safeParse(parseJsonObject(readText(join(this.ensure(), name, RESULTS))));
      return data ? { name, key: data.key, used: data.used, runs: data.runs } : [];
    });
  }

  /** Nothing is written until it has a run. */
  newBatch(key: string): Batch {
    return { name: `${new Date().toISOString().replace(/[-:.]/g, "")}-${randomName()}`, key, used: {}, runs: [] };
  }

  /** Returns its path from the project. One of no batch is an error's. */
  saveTranscript(text: string, batch?: Batch): string {
    const [folder, name] = [batch?.name ?? ERRORS, `${randomName()}.jsonl`];
    replaceFile(join(this.ensure(folder), name), text);
    return [STATE_FOLDER, "tests", this.folder, folder, name].join("/");
  }

  save({ name, ...batch }: Batch): void {
    const path = join(this.ensure(name), RESULTS);
    replaceFile(path, formatJson({ version: VERSION, ...batch }), `${path}.${process.pid}`);
  }

  clearErrors(): void {
    this.remove(ERRORS);
  }

  prune(inUse: string[]): void {
    for (const name of this.names().slice(KEPT_BATCHES)) if (!inUse.includes(name)) this.remove(name);
  }

  private names(): string[] {
    return readdirSync(this.ensure())
      .filter((name) => /^\d{8}T\d+Z-\w+$/.test(name))
      .sort()
      .reverse();
  }

  private remove(name: string): void {
    rmSync(join(this.ensure(), name), { recursive: true, force: true });
  }

  private ensure(...within: string[]): string {
    return ensureStateFolder(this.root, "tests", this.folder, ...within);
  }
}

function randomName(): string {
  return randomBytes(4).toString("hex");
}
