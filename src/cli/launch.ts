#!/usr/bin/env node
// The bin. Compiling runs on every save and commit, so it has a bundle of its own that starts from V8's cached
// bytecode. This file and that bundle are CommonJS, which spares them the ES module loader.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

/** Set by the build. The name holds a hash of the content, since V8 checks only the length. */
declare const COMPILE_BUNDLE: string;

/** A compile that found nothing to do produces less bytecode than this, and that is not worth caching. */
const USEFUL_BYTECODE = 600_000;

function runCached(command: string): void {
  const filename = join(__dirname, COMPILE_BUNDLE);
  // Stored beside the bundle, so that only someone who can change the code can change its bytecode.
  const cache = `${filename}.${command}-${process.arch}-${process.versions.v8}.bytecode`;
  const cachedData = quietly(() => verified(readFileSync(cache)));
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    process.once("exit", (code) => {
      const bytecode = code === 0 ? script.createCachedData() : undefined;
      if (!bytecode || bytecode.length < USEFUL_BYTECODE) return;
      quietly(() => {
        writeFileSync(`${cache}.${process.pid}`, withChecksum(bytecode));
        renameSync(`${cache}.${process.pid}`, cache);
      });
    });
  }
  script.runInThisContext()(require, filename);
}

/** V8 does not check the bytecode that it is given, and damaged bytecode kills the process. */
function withChecksum(bytecode: Buffer): Buffer {
  const stored = Buffer.concat([bytecode], bytecode.length + 4);
  stored.writeUInt32LE(crc32(bytecode), bytecode.length);
  return stored;
}

function verified(stored: Buffer): Buffer | undefined {
  const bytecode = stored.subarray(0, -4);
  return bytecode.length > 0 && crc32(bytecode) === stored.readUInt32LE(bytecode.length) ? bytecode : undefined;
}

/** Ignores errors: a bytecode cache that cannot be read or written only makes the start slower. */
function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const [first, second] = process.argv
  .slice(2)
  .filter((word, index, words) => !word.startsWith("-") && !["-C", "--project"].includes(words[index - 1] ?? ""));

if (first === "compile" || (first === "workflow" && second === "compile")) runCached(first);
else import("./bin.js");
