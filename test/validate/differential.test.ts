// Whatever the real client drops or refuses, agentcc reports. The first case of each kind is the valid original.
import { expect, test } from "vitest";
import { agentFile } from "../import/files.js";
import { claude, client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { type Project, project } from "../support/project.js";
import { repeats } from "../support/repeats.js";
import { mutants } from "./mutate.js";

const hooks = {
  PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "true", timeout: 5, async: false }] }],
  PermissionRequest: [{ hooks: [{ type: "http", url: "http://localhost/check", headers: { a: "b" } }] }],
  Stop: [{ hooks: [{ type: "prompt", prompt: "Done?", model: "haiku", once: true }] }],
};
const servers = {
  local: { command: "true", args: ["-v"], env: { A: "b" } },
  remote: { type: "http", url: "http://localhost/mcp", headers: { a: "b" } },
};
const languages = { go: { command: "true", args: ["serve"], extensionToLanguage: { ".go": "go" }, maxRestarts: 1 } };

const cases = (valid: object, count: number) => [{ data: valid, slip: "none" }, ...mutants(valid, repeats(count))];
const json = (data: object) => JSON.stringify(data, null, 2);
const markdown = (data: object) =>
  `---\n${Object.entries(data)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join("")}---\nWork.\n`;

/** Compares the client's verdict on each case with what `validate` says of the path that holds it. */
function compare(p: Project, all: { slip: string }[], pathOf: (n: number) => string, lost: (n: number) => boolean) {
  const { diagnostics } = p.json("validate");
  const said = (n: number) => diagnostics.filter(({ file }) => file.startsWith(pathOf(n)));
  expect([lost(0), said(0)]).toEqual([false, []]);
  const broken = all.flatMap(({ slip }, n) => (lost(n) ? [{ slip, n }] : []));
  expect(broken.length).toBeGreaterThan(0);
  expect(broken.filter(({ n }) => said(n).length === 0)).toEqual([]);
}

function validatePlugins(p: Project) {
  const { manifest, contents } = JSON.parse(claude(["plugin", "validate", "--json", p.dir], p).stdout);
  return [manifest, ...contents].flatMap(({ file, errors }) => errors.map(({ path }) => `${file} ${path}.`));
}

describeWith(client, "mutants that the real client drops or refuses", () => {
  test("agents", () => {
    const valid = {
      description: "Works",
      tools: ["Read", "Write", "Edit"],
      model: "haiku",
      maxTurns: 3,
      effort: "low",
      hooks,
    };
    const all = cases(
      { ...valid, permissionMode: "plan", memory: "local", mcpServers: [{ local: servers.local }] },
      750,
    );
    const pathOf = (n: number) => `.claude/agents/a${n}.md`;
    const p = project(Object.fromEntries(all.map(({ data }, n) => [pathOf(n), markdown({ name: `a${n}`, ...data })])));
    const { agents, warnings } = probe(p.dir);
    const named = (n: number) => warnings.some((line) => new RegExp(`\\ba${n}\\b`).test(line));
    compare(p, all, pathOf, (n) => !agents.includes(`a${n}`) || named(n));
  });

  test("skills", () => {
    const all = cases({ description: "Helps", "allowed-tools": ["Read"], effort: "low", shell: "bash", hooks }, 500);
    const pathOf = (n: number) => `.claude/skills/s${n}/SKILL.md`;
    const p = project(Object.fromEntries(all.map(({ data }, n) => [pathOf(n), markdown(data)])));
    // A skill with no description is not among `skills`, yet the model is offered it, by its first line.
    const { commands, warnings } = probe(p.dir);
    const named = (n: number) => warnings.some((line) => new RegExp(`\\bs${n}\\b`).test(line));
    compare(p, all, pathOf, (n) => !commands.includes(`s${n}`) || named(n));
  });

  test("settings and .mcp.json", () => {
    const permissions = {
      allow: ["Bash(npm run *)", "WebFetch(domain:example.com)", "mcp__db__*"],
      deny: ["Read(./.env)"],
      defaultMode: "plan",
      additionalDirectories: ["../docs"],
    };
    const statusLine = { type: "command", command: "true" };
    const valid = { model: "haiku", env: { A: "b" }, enabledPlugins: { "a@b": false }, statusLine, permissions, hooks };
    // The client reads three of these files in one run.
    const [settings, mcp] = [cases(valid, 60), cases({ mcpServers: servers }, 30)];
    const all = mcp.flatMap((one, n) => [...settings.slice(2 * n, 2 * n + 2), one]).slice(0, 3 * (mcp.length - 1));
    const names = [".claude/settings.json", ".claude/settings.local.json", ".mcp.json"];
    const pathOf = (n: number) => `p${Math.floor(n / 3)}/${names[n % 3]}`;
    const p = project(Object.fromEntries(all.map(({ data }, n) => [pathOf(n), json(data)])));
    const reports = mcp.slice(1).map((_, n) => claude(["doctor"], { home: p.home, dir: p.path(`p${n}`) }).stdout);
    compare(p, all, pathOf, (n) => reports.join("").includes(`${pathOf(n)} ›`));
  });

  test("plugins", () => {
    const manifest = {
      version: "1.0.0",
      description: "A kit",
      author: { name: "Acme", email: "a@example.com" },
      homepage: "https://example.com",
      keywords: ["kit"],
      defaultEnabled: true,
      agents: ["./agents/qa.md"],
      commands: { go: { content: "Go.", description: "Goes" } },
      userConfig: { level: { type: "number", title: "Level", description: "How high", default: 1 } },
      hooks: { PreToolUse: hooks.PreToolUse },
      mcpServers: { local: servers.local },
      lspServers: languages,
    };
    const all = cases({ manifest, hooksFile: { hooks }, serversFile: { mcpServers: servers } }, 400);
    const plugins = all.map((_, n) => ({ name: `p${n}`, source: `./p${n}` }));
    const p = project({ ".claude-plugin/marketplace.json": json({ name: "shop", owner: { name: "Acme" }, plugins }) });
    for (const [n, { data }] of all.entries()) {
      const { manifest, hooksFile = { hooks }, serversFile = { mcpServers: {} } } = data as Record<string, object>;
      p.write({
        [`p${n}/.claude-plugin/plugin.json`]: json({ name: `p${n}`, ...manifest }),
        [`p${n}/agents/qa.md`]: agentFile("qa"),
        [`p${n}/hooks/hooks.json`]: json(hooksFile),
        [`p${n}/.mcp.json`]: json(serversFile),
      });
    }
    const refusals = validatePlugins(p);
    const { agents, warnings } = probe(p.dir, { pluginDirs: plugins.map(({ name }) => p.path(name)) });
    const failed = (n: number) => JSON.stringify(warnings).includes(`"plugin":"p${n}@`);
    const refused = (n: number) => refusals.some((line) => line.includes(`plugins[${n}]`) || line.includes(`/p${n}/`));
    compare(
      p,
      all,
      (n) => `p${n}/`,
      (n) => refused(n) || failed(n) || !agents.includes(`p${n}:qa`),
    );
  });

  test("the entries of a marketplace", () => {
    const sha = "0123456789".repeat(4);
    const all = [
      { source: "github", repo: "acme/kit", ref: "main", sha },
      { source: "url", url: "https://example.com/kit.git" },
      { source: "git-subdir", url: "https://example.com/all.git", path: "kit" },
      { source: "npm", package: "kit", version: "1.0.0", registry: "https://example.com" },
      { source: "archive", url: "https://example.com/kit.zip" },
    ].flatMap((source) =>
      cases({ source, category: "tools", tags: ["kit"], strict: true, dependencies: ["base"] }, 150),
    );
    const lines = all.map(({ data }, n) => JSON.stringify({ name: `p${n}`, ...data }));
    const p = project({
      ".claude-plugin/marketplace.json": `{ "name": "shop", "owner": { "name": "Acme" }, "plugins": [\n${lines.join(",\n")}]}`,
    });
    const refusals = validatePlugins(p);
    const refused = all.flatMap(({ slip }, n) =>
      refusals.some((line) => line.includes(` plugins.${n}.`)) ? { slip, n } : [],
    );
    const { diagnostics } = p.json("validate");
    const reported = (n: number) => diagnostics.some(({ line, severity }) => line === n + 2 && severity === "error");
    expect(all.filter(({ slip }, n) => slip === "none" && reported(n))).toEqual([]);
    expect(refused.length).toBeGreaterThan(0);
    expect(refused.filter(({ n }) => !reported(n))).toEqual([]);
  });
});
