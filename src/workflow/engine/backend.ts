import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { ensureStateFolder } from "../../fs/state-folder.js";
import { DbosQueue } from "./queue/dbos.js";
import { LocalQueue } from "./queue/local.js";
import type { Queue } from "./queue/queue.js";
import type { Store } from "./store/store.js";

/** Opens "memory", "embedded", or else the Postgres database at that URL. Each loads only its own libraries. */
export async function openBackend(root: string, choice: string): Promise<{ store: Store; queue: Queue }> {
  // Loading the workflows fills a cache there, whatever the store.
  const folder = choice === "memory" ? undefined : ensureStateFolder(root);
  if (choice !== "memory" && choice !== "embedded") return openPostgres(choice);
  const { EmbeddedStore } = await import("./store/embedded.js");
  const store = await EmbeddedStore.open(folder);
  return { store, queue: new LocalQueue() };
}

async function openPostgres(url: string): Promise<{ store: Store; queue: Queue }> {
  // A URL for a Unix socket has no host.
  if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url.replace("@/", "@host/"))) {
    const help = "Write AGENTCC_DATABASE_URL as postgres://USER:PASSWORD@HOST:5432/DATABASE, or unset it.";
    throw new Failure(diagnostic("store-unavailable", "the database's address is not a Postgres URL", {}, help));
  }
  const store = await (await import("./store/postgres.js")).PostgresStore.open(url);
  return { store, queue: new DbosQueue(store, url) };
}
