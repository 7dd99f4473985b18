// One of the threads that render-threads.ts starts.

import { workerData } from "node:worker_threads";
import { Disk } from "../../fs/disk.js";
import { plainRenderer } from "./plain-inputs.js";
import { BACK, FRONT, type ThreadData } from "./render-threads.js";

const { root, context, agents, ends, port } = workerData as ThreadData;
const render = plainRenderer(new Disk(root), context);

for (;;) {
  const index = Atomics.sub(ends, BACK, 1) - 1;
  if (index <= Atomics.load(ends, FRONT)) break;
  const inputs = agents[index];
  const text = inputs ? render(JSON.parse(inputs))?.text : undefined;
  if (text === undefined) continue;
  const bytes = new TextEncoder().encode(text);
  port.postMessage([index, bytes], [bytes.buffer]);
}
