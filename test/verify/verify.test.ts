// `agentcc verify`, with the real clients.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ALL_CLIENTS, compile, compiled, config, markdown } from "../clients/support.js";
import { CLIENT_NAMES, needsClients, runWithClients } from "../support/clients.js";
import { corpus, sampleProject } from "../support/corpus.js";
import { describeWith } from "../support/needs.js";
import { project, readFiles, writeFiles } from "../support/project.js";

const RULE = "Name the cause in every error message.\n";
const OWN = "Run the whole test suite before every commit.";
const found = ({ diagnostics }) => diagnostics.map(({ code, subject, file }) => `${subject} ${code} ${file}`).sort();

describeWith({ ...needsClients(...CLIENT_NAMES), "the corpus": corpus }, "all five clients", () => {
  test("pass the sample project", async () => {
    const p = sampleProject();
    p.write({
      ...config(ALL_CLIENTS, p.read(".claude-src/config.yaml")),
      ".claude-src/rules/errors.md": RULE,
      "AGENTS.md": "Our own notes come before everything else.\n",
    });
    compile(p);
    const result = await runWithClients(p, ["verify"]);
    expect([result.status, ...found(result)]).toEqual([0, "cursor client-not-run undefined"]);
    for (const { client, checks } of result.clients.slice(0, 5)) {
      expect(checks, client).toMatchObject({
        agents: { passed: 18 },
        prompts: { passed: 18 },
        skills: { passed: 24 },
        rules: { passed: 1 },
        instructions: { passed: 1 },
      });
      // Only Codex lets a read-only agent write.
      expect(checks.tools.known > 0, client).toBe(client === "codex");
    }
  }, 600_000);
});

describeWith(needsClients("claude", "gemini"), "a set-up that is not what was meant", () => {
  test("a dropped agent, a doubled rule and a lost restriction are each reported at the source", async () => {
    const p = compiled(["claude", "gemini"], {
      ".claude-src/rules/errors.md": RULE,
      ".claude-src/skills/cause/SKILL.md": markdown("description: Finds what went wrong", "Look."),
    });
    for (const dir of [".claude", ".gemini"]) {
      const [reader, writer] = ["reader", "writer"].map((name) => `${dir}/agents/${name}.md`);
      p.write({
        [reader]: p.read(reader).replace(/^tools:.*\n(?: +- .*\n)*/m, ""),
        [writer]: `<!-- a note -->\n${p.read(writer)}`,
      });
    }
    // Its name is a word of the rule.
    for (const dir of [".claude", ".agents"]) p.remove(`${dir}/skills/cause`);
    const block = p.read("AGENTS.md");
    p.write({ "AGENTS.md": block.replace(RULE, RULE + RULE) });
    const result = await runWithClients(p, ["verify"]);
    expect(result.status).toBe(1);
    expect(found(result).filter((line) => !line.includes("client-complains"))).toEqual(
      ["claude", "gemini"].flatMap((client) => [
        `${client} agent-not-started .claude-src/agents/writer.md`,
        `${client} not-sent .claude-src/skills/cause/SKILL.md`,
        `${client} sent-too-often .claude-src/rules/errors.md`,
        `${client} wrong-tools .claude-src/agents/reader.md`,
      ]),
    );
  });

  test("a hand-written folder needs no sources, and neither its hooks nor the user's key are used", async () => {
    const p = project();
    const mark = path.join(p.home, "ran");
    const run = { type: "command", command: `touch ${mark}` };
    p.write({
      ".claude/agents/careful.md": markdown(
        "name: careful\ndescription: Reads\nallowed-tools: Read",
        "Only read the code, please.",
      ),
      ".claude/agents/plain.md": markdown(
        "name: plain\ndescription: Works\ntools: Read, Grep",
        "Do the work that is asked.",
      ),
      ".claude/agents/editor.md": markdown(
        "name: editor\ndescription: Edits\ntools: Read, Edit\ndisallowed_tools: Edit",
        "Change nothing at all here.",
      ),
      ".claude/commands/go.md": markdown(`description: ${OWN}`, "Go."),
      "CLAUDE.md": OWN,
      ".claude/rules/wide.md": markdown("paths:\n  - **/*.ts", RULE),
      ".claude/settings.json": JSON.stringify({
        apiKeyHelper: run.command,
        hooks: { SessionStart: [{ hooks: [run] }] },
      }),
      ".mcp.json": JSON.stringify({ mcpServers: { mark: { command: "touch", args: [mark] } } }),
    });
    writeFiles(p.home, {
      ".claude/CLAUDE.md": RULE,
      ".claude/settings.json": JSON.stringify({ apiKeyHelper: run.command }),
    });
    const before = [p.files("."), readFiles(p.home)];
    const result = await runWithClients(p, ["verify"]);
    expect(found(result).filter((line) => !line.includes("client-complains"))).toEqual([
      "claude sent-too-often .claude/rules/wide.md",
      "claude wrong-tools .claude/agents/careful.md",
      "claude wrong-tools .claude/agents/editor.md",
    ]);
    expect([p.files("."), readFiles(p.home)]).toEqual(before);
  });
});

test("a client that is missing or does not run is never a pass", () => {
  const p = project({ ...config(["codex"]) }, { PATH: "/nowhere" });
  expect(p.json("verify").diagnostics.map(({ code }) => code)).toEqual(["client-failed", "client-not-run"]);

  const bin = project({ gemini: "#!/bin/sh\necho 'Error: too old' >&2\nexit 1\n" });
  fs.chmodSync(bin.path("gemini"), 0o755);
  const broken = project({ "GEMINI.md": RULE }, { PATH: bin.dir }).json("verify");
  expect(broken).toMatchObject({ status: 1, diagnostics: [{ message: "Gemini did not run: Error: too old" }] });
});
