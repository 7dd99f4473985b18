import { type ChildProcess, spawn } from "node:child_process";
import { devNull } from "node:os";
import { LIMITS } from "../../fs/limits.js";
import { fetchProgress } from "./progress.js";

export interface GitResult {
  ok: boolean;
  stdout: Buffer;
  stderr: string;
  /** Why it did not run to its own end. */
  stopped?: "missing" | "silent" | "flood";
}

/** Git sets these for a hook, where they would point every command at the user's own repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|CONFIG|WORK_TREE|COMMON_DIR|INDEX_FILE|(?:ALTERNATE_)?OBJECT_DIRECTOR\w+|NAMESPACE|PREFIX|SHALLOW_FILE|GRAFT_FILE|QUARANTINE_PATH|DEFAULT_HASH|TRACE\w*)$/;

const SETTINGS = [`core.hooksPath=${devNull}`, "protocol.ext.allow=never", "gc.auto=0", "maintenance.auto=false"];
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never" };
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const COUNTER = /(?:remote: )?[A-Z][a-z]+ (?:objects|deltas): +\d[^\r\n]*/g;

interface GitOptions {
  input?: string;
  env?: Record<string, string>;
  /** `dir` is any folder, and git finds the repository around it, if there is one. */
  discover?: boolean;
}

/** Runs the system's git, with the user's own settings, on the bare repository `dir`. */
export function git(dir: string, args: string[], { input = "", env, discover }: GitOptions = {}): Promise<GitResult> {
  const attended = process.stdin.isTTY === true && process.stderr.isTTY === true;
  // In a session of its own, ssh and credential helpers have no terminal to ask on.
  const detached = !attended && process.platform !== "win32";
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  const child = spawn("git", [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], {
    cwd: dir,
    env: {
      ...Object.fromEntries(inherited),
      ...(!attended && NO_PROMPTS),
      ...(!discover && { GIT_DIR: dir }),
      ...env,
      LANGUAGE: "en",
    },
    detached,
    windowsHide: true,
  });
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    const finish = (ok: boolean, stopped?: GitResult["stopped"]): void => {
      clearTimeout(patience);
      for (const signal of SIGNALS) process.off(signal, passOn);
      if (stopped) stop(child, detached);
      resolve({ ok, stdout: stopped ? Buffer.alloc(0) : Buffer.concat(chunks), stderr, stopped });
    };
    const passOn = (signal: NodeJS.Signals): void => {
      stop(child, detached);
      process.off(signal, passOn);
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    };
    const patience = attended ? undefined : setTimeout(() => finish(false, "silent"), LIMITS.gitSilenceSeconds * 1000);
    if (detached) for (const signal of SIGNALS) process.on(signal, passOn);
    child.stdout.on("data", (chunk: Buffer) => {
      patience?.refresh();
      size += chunk.length;
      if (size > LIMITS.sourceBytes) finish(false, "flood");
      else chunks.push(chunk);
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      patience?.refresh();
      stderr = (stderr + text).slice(-8000);
      const counter = text.match(COUNTER)?.at(-1);
      if (counter) fetchProgress(counter.trim(), true);
    });
    child.on("error", () => finish(false, "missing"));
    child.on("close", (status) => finish(status === 0));
    // Git may exit without reading, and its status says why.
    child.stdin.on("error", () => {}).end(input);
  });
}

function stop(child: ChildProcess, group: boolean): void {
  child.stdout?.destroy();
  child.stderr?.destroy();
  try {
    if (child.pid !== undefined) process.kill(group ? -child.pid : child.pid);
  } catch {
    // It has ended already.
  }
}

/** Git's own reason for a failure, on one line. */
export function gitReason({ stderr }: GitResult): string {
  const lines = stderr
    .replace(COUNTER, "")
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^(?:fatal|error|remote): /i, "").trim())
    .filter((line) => line !== "" && !/^(?:hint|warning):|^Please make sure|^and the repository|^Total /i.test(line));
  return (
    lines
      .slice(0, 2)
      .join("; ")
      .replace(/\.(?=;|$)/g, "") || "git failed without a word"
  );
}
