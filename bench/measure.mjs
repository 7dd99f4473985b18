// What every suite of the benchmark shares: scratch folders, timing and tables.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const bin = fileURLToPath(new URL("../dist/agentcc.cjs", import.meta.url));

const base = fs.mkdtempSync(path.join(os.tmpdir(), "agentcc-bench-"));
process.on("exit", () => fs.rmSync(base, { recursive: true, force: true }));

// Settings such as NODE_EXTRA_CA_CERTS triple the time of `node -e 0`, which would flatter every ratio.
export const env = { PATH: process.env.PATH, HOME: base, USERPROFILE: base };

export function scratch(files = {}) {
  const dir = fs.mkdtempSync(path.join(base, "run-"));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), content);
  }
  return dir;
}

/** Milliseconds that `node ARGS` takes. A failure stops the benchmark. */
export function timeNode(args, cwd) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
  const elapsed = performance.now() - start;
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${stderr}`);
  return elapsed;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median time of `node ARGS`, and its ratio to `node -e 0` timed between the same runs. */
export function compare(args, { cwd, runs = 7, before = () => {} }) {
  const bare = [];
  const times = [];
  for (let run = 0; run < runs; run++) {
    before(run);
    for (let again = 0; again < 3; again++) bare.push(timeNode(["-e", "0"]));
    times.push(timeNode(args, cwd));
  }
  const ms = median(times);
  const ratio = ms / median(bare);
  return { ms, ratio, text: `${ratio.toFixed(1)}× (${Math.round(ms)} ms)` };
}

export function printTable(title, header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log([`\n## ${title}\n`, line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n"));
}

/** The peak resident memory of `node ARGS`, in MB. */
export function peakMemory(args, cwd) {
  return Math.round(measuredBy("peak.cjs", args, cwd) / 1024);
}

/** The milliseconds of processor time that `node ARGS` takes. Other work on the machine moves it little. */
export function cpuTime(args, cwd) {
  return measuredBy("cpu.cjs", args, cwd);
}

/** The number that a preloaded script prints last. A failure stops the benchmark. */
function measuredBy(script, args, cwd) {
  const preload = ["--require", fileURLToPath(new URL(script, import.meta.url))];
  const { status, stderr } = spawnSync(process.execPath, [...preload, ...args], {
    cwd,
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (status !== 0) throw new Error(`node ${args.join(" ")} failed:\n${stderr}`);
  return Number(stderr.toString().split("\n").at(-1));
}

/** Moves a folder out of the way. Deleting thousands of files would keep the disk busy during the next timing. */
export function discard(dir) {
  if (fs.existsSync(dir)) fs.renameSync(dir, path.join(scratch(), "discarded"));
}
