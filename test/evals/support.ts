import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { claudeBin } from "../support/claude.js";
import { ISOLATE, PATH } from "../support/namespace.js";
import { bin, type Files, type Project, repository } from "../support/project.js";

export const EVALS = ".claude-src/evals";

export function markdown(fields: object, body = "") {
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return `${lines.length > 0 ? `---\n${lines.join("")}---\n` : ""}${body}\n`;
}

export function agent(name: string, body: string, fields = {}): Files {
  return {
    [`.claude-src/agents/${name}.md`]: markdown({ name, description: `Use for ${name} work.`, ...fields }, body),
  };
}

/** A case that runs once, unless `fields` say otherwise. */
export function evalCase(name: string, fields: object, prompt: string, graders: Record<string, object>): Files {
  return {
    [`${EVALS}/${name}/prompt.md`]: markdown({ runs: 1, ...fields }, prompt),
    ...Object.fromEntries(
      Object.entries(graders).map(([id, grader]) => [`${EVALS}/${name}/graders/${id}.md`, markdown(grader)]),
    ),
  };
}

export const says = (pattern: string) => ({ says: { type: "regex", pattern } });

/** Where runs make their scratch folders. It is in the home, as it is on Windows. */
export const tempOf = (p: Project) => path.join(p.home, "tmp");

/** Runs a command in the project, with loopback as its only network, and a model there that follows `rules`. */
export function withModel(p: Project, rules: object[], command: string[], key: string | null = "sk-dummy") {
  fs.mkdirSync(tempOf(p), { recursive: true });
  const env = { PATH, HOME: p.home, TMPDIR: tempOf(p), AGENTCC_CLAUDE: claudeBin };
  const script = path.join(repository, "test/evals/scripted-run.mjs");
  const run = spawnSync("unshare", [...ISOLATE, process.execPath, script], {
    cwd: p.dir,
    env: { ...env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    input: JSON.stringify({ command, rules, key: key ?? undefined }),
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (run.status !== 0) throw new Error(run.stderr);
  const result = JSON.parse(run.stdout);
  return { ...result, ...(command.includes("--json") && JSON.parse(result.stdout)) };
}

export function runTests(p: Project, rules: object[], args: string[] = [], key?: string | null) {
  return withModel(p, rules, [process.execPath, bin, "test", ...args], key);
}
