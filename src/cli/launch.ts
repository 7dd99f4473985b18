#!/usr/bin/env node
// The bin. Compiling runs on every save and commit, so it has chunks of its own that start from V8's cached bytecode.
// This file and those chunks are CommonJS, which spares them the ES module loader.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { readBytecode, writeBytecode } from "./bytecode.js";
import { withUsualFlags } from "./inlining.js";

/** Set by the build. The name holds a hash of the content, since V8 checks only the length. */
declare const COMPILE_BUNDLE: string;
/** Where each chunk starts and ends in that file. */
declare const CHUNKS: Record<string, [start: number, end: number]>;

function runCached(command: string): void {
  const filename = join(__dirname, COMPILE_BUNDLE);
  const url = pathToFileURL(filename).href;
  const code = readFileSync(filename);
  // Stored beside the code, so that only someone who can change the code can change its bytecode.
  const cache = `${filename}.${command}-${process.arch}-${process.versions.v8}.bytecode`;
  const names = Object.keys(CHUNKS);
  const cached = readBytecode(cache, names.length);
  const loaded = new Map<string, { script: Script; exports: unknown }>();
  let isCached = true;

  const load = (name: string): unknown => withUsualFlags(() => start(name));
  const start = (name: string): unknown => {
    const range = CHUNKS[name];
    if (!range) return require(name);
    let chunk = loaded.get(name);
    if (!chunk) {
      const cachedData = cached(names.indexOf(name));
      const script = new Script(code.toString("latin1", ...range), { filename: join(__dirname, name), cachedData });
      isCached &&= cachedData !== undefined && !script.cachedDataRejected;
      chunk = { script, exports: script.runInThisContext()(load, url) };
      loaded.set(name, chunk);
    }
    return chunk.exports;
  };

  process.once("exit", (exitCode) => {
    if (exitCode !== 0 || isCached) return;
    // Every loaded chunk is stored again, since a run that needs a new one calls more of the others too.
    writeBytecode(
      cache,
      withUsualFlags(() => names.map((name, index) => loaded.get(name)?.script.createCachedData() ?? cached(index))),
    );
  });
  load("./bin.js");
}

const [first, second] = process.argv
  .slice(2)
  .filter((word, index, words) => !word.startsWith("-") && !["-C", "--project"].includes(words[index - 1] ?? ""));

if (first === "compile" || (first === "workflow" && second === "compile")) runCached(first);
else import("./bin.js");
