// What the real client makes of a monorepo and of a user-wide set-up.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { deny, guards, hook, json } from "../setup/support.js";
import { client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { project, repository, writeFiles } from "../support/project.js";
import { monorepo, prompt, under, WEB } from "./support.js";

const count = (text: string, part: string) => text.split(part).length - 1;
const read = (file_path: string) => ({ name: "Read", input: { file_path } });
const variable = (name: string) => ["$", `{${name}}`].join("");
const SERVER = fs.readFileSync(path.join(repository, "test/support/mcp-server.mjs"));

describeWith(client, "the real client", () => {
  test("gets each text of a monorepo once, started at the root and in a package", () => {
    const p = monorepo(
      {
        "config.yaml": "extends: base",
        "stacks/base/stack.yaml": "agents: { qa: [money] }\nrules: [tone]",
        "stacks/base/CLAUDE.md": "STACK-TEXT\n",
        "CLAUDE.md": "ROOT-TEXT\n",
        "rules/tone.md": "TONE-TEXT\n",
        "agents/qa.md": prompt("qa", "Check."),
        "skills/money/SKILL.md": prompt("money", "Count."),
        "mcp.json": json({ local: { command: process.execPath, args: [".claude/hooks/server.mjs"] } }),
        "hooks/server.mjs": SERVER,
      },
      { "config.yaml": "extends: base", "CLAUDE.md": "WEB-TEXT\n" },
      { "AGENTS.md": "AGENTS-TEXT\n", [`${WEB}/a.ts`]: "a" },
    );
    expect(p.json("compile").diagnostics).toEqual([]);
    for (const dir of [".", WEB]) {
      const { text, tools } = probe(p.path(dir), { servers: true, calls: [read(p.path(`${WEB}/a.ts`))] });
      const parts = ["STACK-TEXT", "ROOT-TEXT", "TONE-TEXT", "WEB-TEXT", "AGENTS-TEXT", "About-money"];
      expect(parts.map((part) => count(text, part))).toEqual([1, 1, 1, 1, 1, 1]);
      expect([...tools, text].join()).toContain("mcp__local__ping");
    }
  });

  test("obeys the root's deny rules and hooks in a package just as at the root", () => {
    const denied = [
      ".env",
      "keys/a",
      "apps/api/db",
      ...[".env", "gen/a", "theirs", "guarded"].map((n) => `${WEB}/${n}`),
    ];
    const open = [".env.example", "open", ...[".env.example", "keys/a", "db"].map((name) => `${WEB}/${name}`)];
    const guard = `${variable("CLAUDE_PROJECT_DIR")}/.claude/hooks/guard.sh`;
    const p = monorepo(
      {
        "settings.json": json({
          permissions: {
            deny: ["Read(.env*)", "Read(!.env.example)", "Read(/keys/**)", "Read(/apps/*/gen/**)", "Read(apps/api/db)"],
          },
          ...guards(hook(`sh "${guard}"`, {}, "Read")),
        }),
        "hooks/guard.sh": 'if grep -q guarded; then cat reason "$CLAUDE_PROJECT_DIR/reason" >&2; exit 2; fi\n',
      },
      {},
      {
        ".claude/settings.json": json(deny("Read(theirs)")),
        reason: "HOOK-SAYS-NO\n",
        ...Object.fromEntries([...denied, ...open].map((name) => [name, `<${name}>`])),
      },
    );
    expect(p.json("compile").diagnostics).toEqual([]);
    // Otherwise the client would refuse every file above its folder, whatever the rules say.
    writeFiles(p.home, { ".claude/settings.json": json({ permissions: { allow: ["Read", "Bash"] } }) });
    const calls = [
      ...[...denied, ...open].map((name) => read(p.path(name))),
      { name: "Bash", input: { command: `cat ${p.path("keys/a")}` } },
    ];
    for (const dir of [".", WEB]) {
      const { text } = probe(p.path(dir), { home: p.home, hooks: true, calls });
      expect([...denied, ...open].filter((name) => text.includes(`<${name}>`))).toEqual(open);
      expect(count(text, "HOOK-SAYS-NO")).toBe(2);
    }
  });

  const withSkill = (config: string) => ({
    "config.yaml": `stack: { qa: [{ id: money, preloaded: true }] }\n${config}`,
    "agents/qa.md": prompt("qa", "Check."),
    "skills/money/SKILL.md": prompt("money", "See [the rates](rates.md)."),
    "skills/money/rates.md": "RATES-TEXT\n",
  });
  /** Has the agent read a file of its skill, by the path that its prompt gives. */
  const readsSkill = (file: string, dir: string, options = {}) => {
    const folder = /from (\S+\/skills\/money\/)/.exec(fs.readFileSync(file, "utf8"))?.[1];
    return probe(dir, { agent: "qa", calls: [read(`${folder}rates.md`)], ...options });
  };

  test("finds the skill files of a root's agent from a package", () => {
    const p = monorepo(withSkill(""), {});
    expect(p.json("compile").diagnostics).toEqual([]);
    writeFiles(p.home, { ".claude/settings.json": json({ permissions: { allow: ["Read"] } }) });
    const { text, agents } = readsSkill(p.path(`${WEB}/.claude/agents/qa.md`), p.path(WEB), { home: p.home });
    expect(text).toContain("RATES-TEXT");
    expect(agents.filter((name) => name === "qa")).toEqual(["qa"]);
  });

  test("finds a user-wide agent's skill files, hook and server from another project", () => {
    const p = project();
    writeFiles(
      p.home,
      under(".claude-src", {
        ...withSkill(""),
        "settings.json": json({
          permissions: { allow: ["Read(~/.claude/skills/**)"] },
          ...guards(hook('sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/mark.sh', {}, "Read")),
        }),
        "hooks/mark.sh": "touch marked\n",
        "mcp.json": json({ local: { command: process.execPath, args: [".claude/hooks/server.mjs"] } }),
        "hooks/server.mjs": SERVER,
      }),
    );
    expect(p.json("compile", "--global").diagnostics).toEqual([]);
    const options = { home: p.home, hooks: true, servers: true };
    const { text, tools } = readsSkill(`${p.home}/.claude/agents/qa.md`, p.dir, options);
    expect(text).toContain("RATES-TEXT");
    expect(p.exists("marked")).toBe(true);
    expect([...tools, text].join()).toContain("mcp__local__ping");
    // The client has now written its own state beside the server.
    expect(p.json("compile", "--global", "--check").diagnostics).toEqual([]);
  });
});
