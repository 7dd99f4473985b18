import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import type { Host } from "./host.js";
import { foldEvents, type Run, type RunStatus } from "./run.js";
import { type Head, readEvents } from "./store/store.js";

export interface HistoryQuery {
  /** Default: 20. */
  limit?: number;
  /** The `next` of the page before. */
  before?: string;
  workflow?: string;
  status?: RunStatus;
}

export interface HistoryPage {
  /** Newest first. */
  runs: Run[];
  /** Present when there are older runs. */
  next?: string;
  /** A subscription after this cursor misses nothing that happened to these runs. */
  cursor: number;
}

/** The run whose id is, or starts with, `id`. Throws a Failure unless there is exactly one. */
export async function findHead(host: Host, id: string): Promise<Head> {
  const heads = /^[\da-f]+$/.test(id) ? await host.services.store.heads({ prefix: id, limit: 2 }) : [];
  if (heads[0] && heads.length === 1) return host.markIfOrphaned(heads[0]);
  const message = heads.length === 0 ? `no run has the id "${id}"` : `more than one run's id starts with "${id}"`;
  throw new Failure(diagnostic("no-such-run", message, {}, "`agentcc workflow runs` lists them."));
}

export async function readHistory(host: Host, query: HistoryQuery): Promise<HistoryPage> {
  const { store } = host.services;
  const { limit = 20, before, workflow, status } = query;
  await host.markOrphans();
  const cursor = await store.lastCursor();
  const statuses = status && [status];
  const heads = await store.heads({ before, workflow, statuses, limit: limit === Infinity ? undefined : limit + 1 });
  const runs: Run[] = [];
  for (const head of heads.slice(0, limit)) runs.push(foldEvents(await readEvents(store, head)));
  return { runs, cursor, ...(heads.length > limit && { next: runs.at(-1)?.id }) };
}
