import { execFileSync } from "node:child_process";
import { agent, CONFIG, skill } from "../support/agents.js";
import { type Files, type Project, project } from "../support/project.js";

export const EXAMPLE = ".claude-src/skills/money/examples/total.md";
export const VERSIONS = "marketplace/.agentcc-versions.json";

/** An agent with a preloaded and a dynamic skill, a command and instructions. `config` adds to the config. */
export function shop(config = "", more: Files = {}) {
  return project({
    [CONFIG]: `name: shop\nstack:\n  qa: [{ id: money, preloaded: true }, isbn]\n${config}`,
    ...agent("qa"),
    ...skill("money"),
    ...skill("isbn"),
    [EXAMPLE]: "First example.\n",
    ".claude-src/commands/check.md": "Have the `qa` agent check it.\n",
    ".claude-src/CLAUDE.md": "Prices are in pence.\n",
    ...more,
  });
}

/** Builds, and gives the version of each plugin in the marketplace. */
export function build(p: Project, ...args: string[]): Record<string, string> {
  const result = p.json("plugin", "build", ...args);
  if (!result.ok) throw new Error(JSON.stringify(result.diagnostics));
  return Object.fromEntries(result.plugins.map(({ name, version }) => [name, version]));
}

export function git(p: Project, folder: string, ...args: string[]) {
  const settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"];
  return execFileSync("git", [...settings, ...args], {
    cwd: p.path(folder),
    env: p.env,
    encoding: "utf8",
    stdio: "pipe",
  });
}

export function commit(p: Project, folder = ".") {
  git(p, folder, "init");
  git(p, folder, "add", "-A");
  git(p, folder, "commit", "-m", "Build");
}

/** Settings with one hook. */
export function hook(command: string, matcher = "Bash", event = "PreToolUse") {
  return { hooks: { [event]: [{ matcher, hooks: [{ type: "command", command }] }] } };
}
