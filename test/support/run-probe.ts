// What clients.ts starts inside a network namespace. The job comes as JSON on stdin, and the result goes to stdout.
import { json } from "node:stream/consumers";
import { DRIVERS } from "../../src/clients/probe/drivers.js";
import { probe } from "../../src/clients/probe/probe.js";

const stopping = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stopping.abort());

const { name, options } = (await json(process.stdin)) as any;
const result = await probe(DRIVERS[name], { ...options, signal: stopping.signal });
console.log(JSON.stringify(result));
