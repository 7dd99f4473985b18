// Runs command lines through the built `main`, one at a time, for in-process.ts.
import { workerData } from "node:worker_threads";

const { port, done, mainUrl } = workerData;

port.on("message", async ({ args, cwd }) => {
  const output = { stdout: "", stderr: "" };
  const stream = (name) => ({ write: (text) => (output[name] += text) });
  try {
    const { main } = await import(mainUrl);
    const status = await main(args, { cwd, stdin: {}, stdout: stream("stdout"), stderr: stream("stderr") });
    port.postMessage({ status, ...output });
  } catch (error) {
    port.postMessage({ error });
  }
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
});
