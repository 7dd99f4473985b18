// Most tests run several commands, and starting Node for each would take most of their time. So commands run on one
// thread of the test's own process, and the test waits for it as it would for a child process.
import fs from "node:fs";
import { MessageChannel, receiveMessageOnPort, SHARE_ENV, Worker } from "node:worker_threads";

/** agentcc caches nothing about a file that changed in the last 20 ms, and the tests should meet its caches. */
const SETTLE_MS = 21;
const HANG_MS = 170_000;

const done = new Int32Array(new SharedArrayBuffer(4));
let thread;

function startThread() {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(new URL("command-thread.mjs", import.meta.url), {
    workerData: { port: port2, done, mainUrl: new URL("../../dist/main.js", import.meta.url).href },
    transferList: [port2],
    env: SHARE_ENV,
    execArgv: [],
  });
  worker.unref();
  return { worker, port: port1 };
}

function replaceEnv(env: Record<string, string | undefined>) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
}

export function runInProcess(args: string[], cwd: string, env: Record<string, string>) {
  thread ??= startThread();
  const ownEnv = { ...process.env };
  Atomics.store(done, 0, 0);
  Atomics.wait(done, 0, 0, SETTLE_MS);
  replaceEnv(env);
  thread.port.postMessage({ args, cwd: fs.realpathSync(cwd) });
  const hung = Atomics.wait(done, 0, 0, HANG_MS) === "timed-out";
  replaceEnv(ownEnv);
  if (hung) {
    thread.worker.terminate();
    thread = undefined;
    throw new Error(`agentcc ${args.join(" ")} did not end`);
  }
  const { error, ...result } = receiveMessageOnPort(thread.port).message;
  if (error) throw error;
  return result as { status: number | null; stdout: string; stderr: string };
}
