import { expect, test } from "vitest";
import { agentFile, pluginJson, skillFile } from "../import/files.js";
import { CONFIG } from "../support/agents.js";
import { client, probe } from "../support/claude.js";
import { describeWith } from "../support/needs.js";
import { project } from "../support/project.js";
import { verdicts } from "./verdicts.js";

/** A manifest, what is said of it, and whether the client loads the plugin's agent. */
const MANIFESTS: [manifest: object | string, said: string[], loads: boolean][] = [
  [{}, [], true],
  [{ agents: ["./agents/qa.md"], skills: "./" }, [], true],
  [{ version: undefined, author: undefined }, ["warning plugin-layout:1"], true],
  [{ author: "Acme" }, ["error ignored-value:5"], true],
  [{ homepage: "the wiki" }, ["error ignored-value:8"], true],
  [{ documentationUrl: "https://a.test", supportUrl: "https://a.test", types: "./kit.d.ts" }, [], true],
  [{ privacyPolicyUrl: "https://a.test", termsOfServiceUrl: "https://a.test" }, [], true],
  [{ workflows: "./nowhere" }, ["error bad-plugin-path:8"], true],
  [{ hooks: { Stop: [{ type: "command", command: "true" }] } }, ["error invalid-hook:10"], true],
  [{ hooks: { PreToolUse: [{ type: "command", command: "true" }] } }, ["error invalid-hook:10"], false],
  [{ hooks: 5 }, ["error invalid-value:8"], false],
  [{ hooks: "./kit.d.ts" }, ["error bad-plugin-path:8"], false],
  [{ dependencies: { base: "^1" } }, ["error invalid-value:8"], false],
  [{ mcpServers: { db: { comand: "db" } } }, ["error invalid-server:10"], false],
  [{ lspServers: { go: { command: "gopls" } } }, ["error invalid-server:9"], false],
  [{ userConfig: { level: { title: "Level", description: "How high" } } }, ["error missing-field:9"], false],
  [{ keyword: [] }, ["warning unknown-field:8"], true],
  [{ name: "My_Kit" }, ["warning plugin-layout:2"], true],
  [{ name: "claude-kit" }, ["error plugin-name-refused:2"], true],
  [{ commands: "./nowhere" }, ["error bad-plugin-path:8"], true],
  [{ name: "my kit" }, ["error plugin-name-refused:2"], false],
  [{ name: undefined }, ["error missing-field:1"], false],
  [{ version: 1 }, ["error invalid-value:3"], false],
  [{ agents: "./agents/" }, ["error bad-plugin-path:8"], false],
  [{ skills: ".claude-plugin" }, ["error bad-plugin-path:8"], false],
  [{ skills: "../p0" }, ["error bad-plugin-path:8"], false],
  ['{\n  "name": "kit",\n}', ["error invalid-json:2"], false],
];

function plugins() {
  return project(
    Object.fromEntries(
      MANIFESTS.flatMap(([manifest], n) => [
        [
          `p${n}/.claude-plugin/plugin.json`,
          typeof manifest === "string" ? manifest : pluginJson({ name: `p${n}`, ...manifest }),
        ],
        [`p${n}/agents/qa.md`, agentFile(`qa${n}`)],
        [`p${n}/kit.d.ts`, "export {};\n"],
      ]),
    ),
  );
}

test("each plugin below a folder has its manifest checked", () => {
  const expected = MANIFESTS.flatMap(([, said], n) =>
    said.length > 0 ? [[`p${n}/.claude-plugin/plugin.json`, said]] : [],
  );
  expect(verdicts(plugins().json("validate"))).toEqual(Object.fromEntries(expected));
});

describeWith(client, "the real client", () => {
  test("loads just the plugins that the cases say", () => {
    const p = plugins();
    const { agents } = probe(p.dir, { pluginDirs: MANIFESTS.map((_, n) => p.path(`p${n}`)) });
    expect(MANIFESTS.map((_, n) => agents.some((name) => name.endsWith(`:qa${n}`)))).toEqual(
      MANIFESTS.map(([, , loads]) => loads),
    );
  });
});

test("a plugin's files are held to the rules of plugins", () => {
  const p = project({
    ".claude-plugin/plugin.json": pluginJson({ commands: "./extra" }),
    ".claude-plugin/skills/lost/SKILL.md": skillFile(),
    "CLAUDE.md": "Not loaded.\n",
    "agents/README.md": "Loaded as an agent.\n",
    "agents/nameless.md": "---\ndescription: Goes by its file's name\n---\n",
    "agents/qa.md": agentFile("qa", "permissionMode: plan\nskills:\n  - ship\n  - kit:ship\n  - kit:nothing"),
    "agents/team/qa.md": agentFile("qa"),
    "commands/hidden.md": "Not loaded.\n",
    "extra/go.md": "Go.\n",
    "hooks/hooks.json": "[]",
    "skills/ship/SKILL.md": skillFile(),
  });
  expect(verdicts(p.json("validate"))).toEqual({
    ".claude-plugin/skills/lost/SKILL.md": ["error not-loaded"],
    "CLAUDE.md": ["warning plugin-layout"],
    "agents/README.md": ["warning plugin-layout"],
    "agents/qa.md": ["warning plugin-field-lost:4", "warning bare-skill-name:6", "error missing-skill:8"],
    "commands/hidden.md": ["warning plugin-layout"],
    "hooks/hooks.json": ["error invalid-json:1"],
  });
});

test("a marketplace is checked with the plugins in it", () => {
  const entries = [
    { name: "kit", source: "./plugins/kit", version: "2.0.0" },
    { name: "kit", source: { source: "github", repo: "acme/kit" } },
    { name: "bare", source: "bare", strict: false, skills: ["./one"] },
    { name: "gone", source: "./gone" },
    { name: "out", source: "../elsewhere" },
    { name: "lost" },
  ];
  const head = '{ "name": "agent-skills", "metadata": { "pluginRoot": "./plugins" },\n"owner": {}, "plugins": [\n';
  const p = project({
    ".claude-plugin/marketplace.json": `${head}${entries.map((entry) => JSON.stringify(entry)).join(",\n")}]}`,
    "plugins/kit/.claude-plugin/plugin.json": pluginJson(),
    "plugins/kit/agents/qa.md": "No frontmatter.\n",
    "plugins/bare/one/SKILL.md": skillFile("context: spoon"),
  });
  const expected = {
    ".claude-plugin/marketplace.json": [
      "error plugin-name-refused:1",
      "error missing-field:2",
      "warning version-mismatch:3",
      "error duplicate-id:4",
      "error bad-plugin-path:6",
      "error bad-plugin-path:7",
      "error missing-field:8",
    ],
    "plugins/bare/one/SKILL.md": ["warning ignored-value:2"],
    "plugins/kit/agents/qa.md": ["error frontmatter-missing:1"],
  };
  expect(verdicts(p.json("validate"))).toEqual(expected);
  expect(Object.keys(verdicts(p.json("validate", ".claude-plugin/marketplace.json")))).toEqual([
    ".claude-plugin/marketplace.json",
  ]);
});

test("a plugin's files of hooks and servers are checked, wherever its manifest puts them", () => {
  const p = project({
    ".claude-plugin/plugin.json": pluginJson({ hooks: ["./more.json"] }),
    ".lsp.json": '{ "go": { "command": "gopls serve", "extensionToLanguage": { ".go": "go" } } }',
    ".mcp.json": '{ "db": { "url": "https://example.com" } }',
    "agents/qa.md": agentFile("qa", "hooks: { PreToolUse: [{ type: command }] }"),
    "hooks/hooks.json": '{ "Stop": [] }',
    "more.json": '{ "hooks": { "PreToolUs": [] },\n"modules": ["./gone.ts"] }',
    "settings.json": '{ "permissions": { "deny": ["Bash"] } }',
  });
  expect(verdicts(p.json("validate"))).toEqual({
    ".lsp.json": ["error invalid-server:1"],
    ".mcp.json": ["error invalid-server:1"],
    "agents/qa.md": ["warning plugin-field-lost:4"],
    "hooks/hooks.json": ["error invalid-hook:1"],
    "more.json": ["error invalid-hook:1", "error bad-plugin-path:2"],
    "settings.json": ["warning plugin-layout:1"],
  });
});

test.each([
  ["Anthropic", 0],
  ["Acme", 3],
])("reserved names in a marketplace of %s give %i errors", (name, errors) => {
  const plugins = [{ name: "claude-kit", source: "./kit" }];
  const p = project({
    ".claude-plugin/marketplace.json": JSON.stringify({ name: "claude-plugins-official", owner: { name }, plugins }),
    "kit/.claude-plugin/plugin.json": pluginJson({ name: "claude-kit" }),
  });
  expect(p.json("validate").diagnostics.map(({ code }) => code)).toEqual(Array(errors).fill("plugin-name-refused"));
});

test("what agentcc itself writes has no problems", () => {
  const p = project({ [CONFIG]: "name: shop\ndescription: For the shop\nauthor: Acme\nextends: nextjs\n" });
  expect([p.run("compile").status, p.run("plugin", "build", "-o", "market").status]).toEqual([0, 0]);
  for (const path of [".", ".claude", "market"])
    expect(p.json("validate", path)).toMatchObject({
      diagnostics: [],
      checked: expect.arrayContaining([expect.any(String)]),
    });
});
