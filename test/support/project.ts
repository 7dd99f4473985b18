import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { runInProcess } from "./in-process.js";
import { scratch } from "./scratch.js";

export { scratch };

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const bin = path.join(repository, "dist/agentcc.cjs");

export type Files = Record<string, string | Uint8Array>;

/** Commands that run workflows load the user's code and may end the process, so each gets a process of its own. */
function needsProcess(args: string[], env: Record<string, string>) {
  const runsWorkflows = args.includes("workflow") && !["compile", "list", "new"].some((word) => args.includes(word));
  return Boolean(process.env.AGENTCC_TEST_SPAWN || env.NODE_OPTIONS || runsWorkflows);
}

export function writeFiles(dir: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), content);
  }
}

/** Every file below `dir` with its text, by its relative path. */
export function readFiles(dir: string): Record<string, string> {
  if (!fs.existsSync(dir)) return {};
  const names = fs.readdirSync(dir, { recursive: true, encoding: "utf8" }).sort();
  const files = names.filter((name) => fs.lstatSync(path.join(dir, name)).isFile());
  return Object.fromEntries(
    files.map((name) => [name.replaceAll(path.sep, "/"), fs.readFileSync(path.join(dir, name), "utf8")]),
  );
}

/** A scratch project with a home of its own, and the built command to run in it. */
export function project(files: Files = {}, extraEnv: Record<string, string> = {}) {
  const base = scratch();
  const dir = path.join(base, "project");
  const home = path.join(base, "home");
  fs.mkdirSync(dir);
  fs.mkdirSync(home);
  writeFiles(dir, files);
  // Nothing of the developer's set-up, keys least of all, reaches the command.
  const env: Record<string, string> = { PATH: process.env.PATH ?? "", HOME: home, USERPROFILE: home, ...extraEnv };
  const at = (name: string) => path.join(dir, name);

  const runIn = (folder: string, ...args: string[]) => {
    if (!needsProcess(args, env)) return runInProcess(args, at(folder), env);
    const done = spawnSync(process.execPath, [bin, ...args], {
      cwd: at(folder),
      env,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    return { status: done.status, stdout: done.stdout, stderr: done.stderr };
  };
  const run = (...args: string[]) => runIn(".", ...args);

  /** Starts the command without blocking, so that a server in the test's own process can answer it. */
  const start = (...args: string[]) => {
    const child = spawn(process.execPath, [bin, ...args], { cwd: dir, env, stdio: ["ignore", "pipe", "pipe"] });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const done = new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
      child.on("close", (status) => resolve({ status, ...output }));
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, output, done };
  };

  return {
    dir,
    home,
    env,
    path: at,
    run,
    runIn,
    start,
    /** Runs with `--json`, and returns the object with the exit code as `status`. */
    json(...args: string[]) {
      const { status, stdout, stderr } = run(...args, "--json");
      if (!stdout) throw new Error(`no JSON on stdout: ${stderr}`);
      return { status, ...JSON.parse(stdout) };
    },
    write: (more: Files) => writeFiles(dir, more),
    read: (name: string) => fs.readFileSync(at(name), "utf8"),
    exists: (name: string) => fs.existsSync(at(name)),
    remove: (name: string) => fs.rmSync(at(name), { recursive: true }),
    files: (name = ".") => readFiles(at(name)),
  };
}

export type Project = ReturnType<typeof project>;

/** Diagnostics as `code file:line`, for comparing a whole run at once. */
export function places(result: { diagnostics: { code: string; file?: string; line?: number }[] }) {
  return result.diagnostics.map(({ code, file, line }) => `${code}${file ? ` ${file}` : ""}${line ? `:${line}` : ""}`);
}
