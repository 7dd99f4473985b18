import { availableParallelism } from "node:os";
import { join } from "node:path";
import { debuglog } from "node:util";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { packageRoot } from "../../package.js";
import type { RenderContext } from "../render-context.js";
import { type PlainContext, plainContext } from "./plain-inputs.js";
import type { PreparedAgent } from "./prepare.js";

/** A thread costs about as much to start and to warm up as this many agents take to render. */
const AGENTS_PER_THREAD = 400;
const MOST_THREADS = 3;
/** For the main thread, and for V8, which compiles and collects beside it. */
const BUSY_CORES = 2;

/** All that a thread makes is short-lived, so more room for new objects would only add to the peak. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 };

/** Indexes into `ThreadData.ends`. */
export const FRONT = 0;
export const BACK = 1;

export interface ThreadData {
  root: string;
  context: PlainContext;
  /** The `PlainInputs` of each agent as JSON, which is quicker to hand over, or null. */
  agents: (string | null)[];
  /** The agent that the main thread has reached, and the last one that another has taken. */
  ends: Int32Array;
  port: MessagePort;
}

/**
 * Renders agents from the end of a list, while the main thread works from its start. That thread never waits: it renders
 * whatever is not ready, and all that has a diagnostic, so the result is the same with any number of threads.
 */
export class RenderThreads {
  private readonly indexes: Map<PreparedAgent, number>;
  private readonly ends = new Int32Array(new SharedArrayBuffer(8));
  private readonly ports: MessagePort[] = [];
  private readonly ready = new Map<number, Uint8Array>();
  private taken = 0;

  private constructor(agents: PreparedAgent[]) {
    this.indexes = new Map(agents.map((agent, index) => [agent, index]));
    this.ends[BACK] = agents.length;
  }

  static countFor(agents: number): number {
    return Math.min(
      Math.max(0, availableParallelism() - BUSY_CORES),
      Math.floor(agents / AGENTS_PER_THREAD),
      MOST_THREADS,
    );
  }

  /** Undefined when they would not pay. */
  static start(all: PreparedAgent[], root: string, rendering: RenderContext): RenderThreads | undefined {
    const count = RenderThreads.countFor(all.length);
    const context = count > 0 ? plainContext(rendering) : undefined;
    if (!context) return undefined;
    const threads = new RenderThreads(all);
    const agents = all.map(({ plain }) => plain ?? null);
    for (let started = 0; started < count; started++) threads.add({ root, context, agents });
    return threads;
  }

  /** The agent's file, if a thread has it ready. */
  take(agent: PreparedAgent): Buffer | undefined {
    const index = this.indexes.get(agent);
    if (index === undefined) return undefined;
    this.indexes.delete(agent);
    Atomics.store(this.ends, FRONT, index);
    for (const port of this.ports)
      for (let sent = receiveMessageOnPort(port); sent; sent = receiveMessageOnPort(port))
        this.ready.set(...(sent.message as [number, Uint8Array]));
    const bytes = this.ready.get(index);
    if (bytes) this.taken++;
    if (this.indexes.size === 0) this.close();
    return bytes && Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  private add(data: Pick<ThreadData, "root" | "context" | "agents">): void {
    const { port1, port2: port } = new MessageChannel();
    const workerData: ThreadData = { ...data, ends: this.ends, port };
    this.ports.push(port1);
    new Worker(join(packageRoot, "dist", "render-thread.js"), {
      workerData,
      transferList: [port],
      execArgv: [],
      resourceLimits,
    })
      .on("error", (error) => debuglog("agentcc")("a thread failed, and its agents were rendered here: %s", error))
      .unref();
  }

  private close(): void {
    for (const port of this.ports.splice(0)) port.close();
    this.ready.clear();
    debuglog("agentcc")("other threads rendered %d agents", this.taken);
  }
}
