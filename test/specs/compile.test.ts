import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { workflowScaffold } from "../../src/workflow/build/scaffold.js";
import { places, project } from "../support/project.js";
import { executorFor, node, SUMMARIZER, serve, spec, typeCheck } from "./support.js";

const FILE = "specs/workflows/url-summarizer.md";
const actions = ({ files }) => Object.fromEntries(files.map(({ path, action }) => [path, action]));
const calling = (name: string, target: string, more = "") =>
  spec(name, `### 1. Work\nDo the work.\n\n**Node:** ${target}\n**Input:** text\n${more}`);

test("the url-summarizer compiles, gets its stub, type-checks and takes the right branch", async () => {
  const app = project({ [FILE]: SUMMARIZER });
  expect(app.run("workflow", "compile")).toEqual({
    status: 0,
    stderr: "",
    stdout: `  create generated/agents/page-summarizer.ts
  create generated/workflows/url-summarizer.ts
  create specs/agents/page-summarizer.md
Done: 3 created.

These stubs are yours to fill in:
  specs/agents/page-summarizer.md
`,
  });
  expect(app.read(FILE)).toBe(SUMMARIZER);
  expect(app.read("specs/agents/page-summarizer.md")).toMatch(
    /^---\nname: page-summarizer\ntools: \[\]\n---\n[\s\S]*with:\n- summary: string\n$/,
  );
  await expect(app.read("generated/workflows/url-summarizer.ts")).toMatchFileSnapshot("../fixtures/url-summarizer.ts");
  expect(await typeCheck(app)).toBe("");

  const site = await serve(({ url }, response) =>
    response.writeHead(url === "/" ? 200 : 404, { "content-type": "text/html" }).end("<p>Tides</p>"),
  );
  const executor = await executorFor(app.dir, ({ input }) => ({ summary: `About ${input.content}` }));
  const outputFor = async (path: string) => (await executor.run("url-summarizer", { url: site + path })).output;
  expect(await outputFor("/")).toEqual({ status: "success", status_code: 200, summary: "About Tides", error: null });
  expect(await outputFor("/gone")).toEqual({ status: "error", status_code: 404, summary: null, error: null });
});

test.each(["notes", "404", "null", "delete"])("the scaffold for %s compiles and runs", async (name) => {
  const app = project(workflowScaffold(name));
  expect(app.json("workflow", "compile")).toMatchObject({ status: 0, diagnostics: [], stubs: [] });
  expect((await (await executorFor(app.dir)).run(name)).output).toEqual({ path: `output/${name}.txt` });
});

describe("stubs", () => {
  test("a function's is typed, takes what every task gives it, and throws", async () => {
    const app = project({
      "specs/workflows/a.md": calling("a", "`word-count` (function)", "**Output:** `words: number`"),
      "specs/workflows/b.md": spec(
        "b",
        '### 1. Count\n**Node:** word-count (node)\n**Input:** text, mode = "fast"\n**Output:** n: number',
      ),
      "specs/workflows/c.md": calling("c", "`notify` (tool)"),
    });
    expect(app.json("workflow", "compile").stubs).toEqual(["src/nodes/word-count.ts", "src/tools/notify.ts"]);
    expect(app.read("src/nodes/word-count.ts")).toContain(
      "    text: z.string(),\n    mode: z.string().optional(),\n  }),\n  outputSchema: z.number(),",
    );
    expect(app.read("src/tools/notify.ts")).toContain(
      'Tool.create({\n  name: "notify",\n  description: "Do the work.",',
    );
    expect(await typeCheck(app)).toBe("");
    expect((await (await executorFor(app.dir)).run("a", { text: "" })).error.message).toContain(
      "word-count is not implemented",
    );
  });

  test("are made once, and never owned", () => {
    const app = project({ [FILE]: SUMMARIZER });
    app.run("workflow", "compile");
    app.write({ "specs/agents/page-summarizer.md": "Be brief." });
    expect(app.json("workflow", "compile")).toMatchObject({ status: 0, stubs: [] });
    expect(app.read("generated/agents/page-summarizer.ts")).toContain('prompt: "Be brief.",');
    expect(app.run("clean").status).toBe(0);
    expect(app.files("specs/agents")).toEqual({ "page-summarizer.md": "Be brief." });
    expect(app.exists("generated")).toBe(false);
  });

  test.each(["compile", "workflow compile --check"])("are only reported by %s", (command) => {
    const app = project({ [FILE]: SUMMARIZER });
    expect(places(app.json(...command.split(" ")))).toEqual([`spec-missing-node ${FILE}:31`]);
    expect(app.exists("specs/agents")).toBe(false);
  });

  test.each([
    ["another spec has an error", { "specs/workflows/bad.md": "nothing" }],
    ["a file is in the way of the output", { "generated/workflows/url-summarizer.ts": "mine" }],
  ])("are not written when %s", (_, files) => {
    const app = project({ [FILE]: SUMMARIZER, ...files });
    expect(app.run("workflow", "compile").status).toBe(1);
    expect([app.exists("specs/agents"), app.exists("generated/agents")]).toEqual([false, false]);
  });

  test("come with a warning when the library has that agent", () => {
    const app = project({ "specs/workflows/a.md": calling("a", "reviewer (agent)") });
    const help = expect.stringContaining("`agentcc add agent reviewer`");
    expect(app.json("compile").diagnostics).toMatchObject([{ code: "spec-missing-node", help }]);
    expect(app.json("workflow", "compile").diagnostics).toMatchObject([{ code: "spec-similar-node", help }]);
  });

  test("come with a warning when the name looks like a slip", () => {
    const app = project({ "specs/workflows/a.md": calling("a", "web_raed (tool)") });
    expect(app.json("workflow", "compile").diagnostics).toMatchObject([
      { code: "spec-similar-node", help: 'Did you mean "web_read"?' },
    ]);
  });
});

describe("nodes", () => {
  test("are never run, but are held to the spec's types by tsc and at run time", async () => {
    const app = project({
      "specs/workflows/a.md": calling("a", "count (function)", "**Output:** `words: number`"),
      "src/nodes/count.ts": `${node("count", "z.string()", '"three"')}import fs from "node:fs";\nfs.writeFileSync(new URL("ran", import.meta.url), "");`,
    });
    expect(app.run("workflow", "compile").status).toBe(0);
    expect(app.exists("src/nodes/ran")).toBe(false);
    expect(await typeCheck(app)).toContain("Type 'string' is not assignable to type 'number'");
    expect((await (await executorFor(app.dir)).run("a", { text: "" })).error.message).toContain(
      "not what the workflow expects",
    );
  });

  test("that exist need no type in the spec", async () => {
    const tasks =
      "### 1. A\n**Node:** facts\n**Output:** got\n### 2. B\n**Loop:** for each x in got.list\n**Node:** facts\n**Return:** n = got.list.length";
    const app = project({
      "specs/workflows/a.md": spec("a", tasks, { outputs: "- n: number" }),
      "src/nodes/facts.ts": node("facts", "z.object({ list: z.array(z.number()) })", "({ list: [1, 2] })"),
    });
    expect(app.json("workflow", "compile").diagnostics).toEqual([]);
    expect(await typeCheck(app)).toBe("");
    expect((await (await executorFor(app.dir)).run("a", { text: "" })).output).toEqual({ n: 2 });
  });

  test("must export their name", () => {
    const app = project({
      "specs/workflows/a.md": calling("a", "word-count (function)"),
      "src/nodes/word-count.ts": node("countWords", "z.void()", "{}"),
    });
    expect(app.json("workflow", "compile").diagnostics).toMatchObject([
      { line: 11, message: "src/nodes/word-count.ts does not export wordCount" },
    ]);
  });

  test("an agent spec gives its model and tools", async () => {
    const app = project({
      "specs/workflows/a.md": calling("a", "scout (agent)"),
      "specs/agents/scout.md": "---\nname: scout\nmodel: haiku\ntools: web_read, lookup\n---\nLook around.",
      "src/tools/lookup.ts": node("lookup", "z.void()", "{}"),
    });
    app.run("workflow", "compile");
    expect(app.read("generated/agents/scout.ts")).toContain('model: "haiku",\n  tools: [webRead, lookup],');
    expect(await typeCheck(app)).toBe("");
    app.write({ "specs/agents/scout.md": "---\ntools:\n  - web_read\n  - Bash\n---\nLook around." });
    expect(places(app.json("workflow", "compile"))).toEqual(["spec-missing-node specs/agents/scout.md:4"]);
  });

  test("a hand-written agent of .claude/ needs no stub", () => {
    const app = project({
      "specs/workflows/a.md": calling("a", "critic (agent)"),
      ".claude/agents/critic.md": "Find faults.",
    });
    expect(app.json("workflow", "compile")).toMatchObject({ status: 0, stubs: [] });
  });

  test.each([
    ["in a sub-folder", "team/critic.md"],
    ["whose name is not its file's", "reviewing.md"],
  ])("a hand-written agent %s is found as Claude Code finds it", async (_, file) => {
    const app = project({
      "specs/workflows/a.md": calling("a", "critic (agent)", "**Output:** `fair: boolean`"),
      [`.claude/agents/${file}`]: "---\nname: critic\ndescription: Finds faults\n---\nYou find faults.\n",
    });
    expect(app.json("workflow", "compile")).toMatchObject({ status: 0, diagnostics: [], stubs: [] });
    let prompt = "";
    const executor = await executorFor(app.dir, ({ system }) => {
      prompt = system;
      return { fair: true };
    });
    expect((await executor.run("a", { text: "" })).status).toBe("completed");
    expect(prompt).toMatch(/^You find faults\./);
  });

  test("an agent of the project is used as it is, and told what the task wants", async () => {
    const app = project({
      "specs/workflows/a.md": calling("a", "critic (agent)", "**Output:** `fair: boolean`"),
      ".claude-src/agents/critic.md": "---\nname: critic\ndescription: Finds faults\n---\nYou find faults.\n",
    });
    expect(app.json("compile")).toMatchObject({ status: 0, diagnostics: [] });
    expect(app.read("generated/agents/critic.ts")).toContain("compiled: true");
    let prompt = "";
    const executor = await executorFor(app.dir, ({ system }) => {
      prompt = system;
      return { fair: true };
    });
    expect((await executor.run("a", { text: "" })).status).toBe("completed");
    expect(prompt).toContain("Do the work.");
  });
});

describe("rebuilding", () => {
  const child = (type: string) =>
    spec("child", `### 1. End\n**Return:** n = ${type === "number" ? 1 : '"1"'}`, { outputs: `- n: ${type}` });
  const files = {
    "specs/workflows/child.md": child("number"),
    "specs/workflows/parent.md": calling("parent", "child (sub-workflow)", "**Output:** `got: { n: number }`"),
    "specs/workflows/other.md": spec("other", "### 1. End\n**Return:**"),
  };

  test("touches only what changed, and prunes what was deleted", () => {
    const app = project(files);
    app.run("compile");
    const stamp = () => fs.statSync(app.path("generated/workflows/parent.ts")).mtimeMs;
    const before = stamp();
    app.write({ "specs/workflows/child.md": child("number").replace("= 1", "= 2") });
    app.remove("specs/workflows/other.md");
    expect(places(app.json("workflow", "compile", "--check"))).toEqual([
      "output-stale generated/workflows/child.ts",
      "output-stale generated/workflows/other.ts",
    ]);
    expect(actions(app.json("compile"))).toEqual({
      "generated/workflows/child.ts": "update",
      "generated/workflows/other.ts": "delete",
      "generated/workflows/parent.ts": "unchanged",
    });
    expect(stamp()).toBe(before);
    expect(app.run("workflow", "compile", "--check").status).toBe(0);
  });

  test("checks an unchanged spec again when what it runs has changed", () => {
    const app = project(files);
    app.run("compile");
    app.run("compile");
    app.write({ "specs/workflows/child.md": child("string") });
    expect(places(app.json("compile"))).toEqual(["spec-type-mismatch specs/workflows/parent.md:13"]);
  });

  test("prunes after the last spec has gone", () => {
    const app = project({ ...files, ".claude-src/config.yaml": "" });
    app.run("compile");
    app.remove("specs");
    expect(app.run("compile").status).toBe(0);
    expect(app.exists("generated")).toBe(false);
  });

  test("one name compiles that workflow and what it runs, whatever state the others are in", () => {
    const app = project(files);
    app.run("workflow", "compile", "other");
    app.write({ "specs/workflows/other.md": "half-written" });
    expect(Object.keys(actions(app.json("workflow", "compile", "specs/workflows/parent.md")))).toHaveLength(2);
    expect(Object.keys(app.files("generated/workflows"))).toEqual(["child.ts", "other.ts", "parent.ts"]);
    expect(app.json("workflow", "compile", "parnet").diagnostics).toMatchObject([
      { code: "spec-not-found", help: expect.stringContaining('"parent"') },
    ]);
  });

  test("a half-written spec does not hold back .claude/", () => {
    const app = project({ "specs/workflows/a.md": "", ".claude-src/commands/hi.md": "Say hi." });
    expect(app.run("compile").status).toBe(1);
    expect(app.read(".claude/commands/hi.md")).toBe("Say hi.");
  });

  test("an edited output is kept until --force", () => {
    const app = project(files);
    app.run("compile");
    app.write({ "generated/workflows/other.ts": "mine" });
    expect(places(app.json("workflow", "compile"))).toEqual(["output-conflict generated/workflows/other.ts"]);
    expect(app.run("workflow", "compile", "--force").status).toBe(0);
    expect(Object.values(app.files(".agentcc/backups"))).toEqual(["mine"]);
  });

  test("list tells each spec's state", () => {
    const app = project({ ...files, "specs/workflows/README.md": "Notes", "specs/workflows/old/x.md": "" });
    app.run("compile");
    app.write({
      "specs/workflows/other.md": files["specs/workflows/other.md"].replace("End", "Stop"),
      [FILE]: SUMMARIZER,
      "specs/workflows/empty.md": "",
      ...workflowScaffold("notes"),
    });
    const { stdout, stderr } = app.run("workflow", "list");
    expect(stdout).toBe(`child           compiled
empty           error
notes           new         Saves a note to a file.
other           stale
parent          compiled
url-summarizer  incomplete  URL Summarizer Workflow

\`agentcc workflow compile NAME\` says what is wrong.
`);
    expect(stderr).toContain("spec-ignored");
  });
});

describe("templates", () => {
  const TEMPLATE = ".claude/templates/workflow/workflow.liquid";
  const overriding = (header: string) => ({
    [TEMPLATE]: `{% layout "builtin/workflow/workflow" %}{% block header %}${header}\n{% endblock %}`,
  });

  test("an override changes one block, also of files that were up to date", () => {
    const app = project(workflowScaffold("notes"));
    app.run("compile");
    app.write(overriding("// Licence for {{ name }}"));
    expect(app.json("compile").diagnostics).toEqual([]);
    expect(app.read("generated/workflows/notes.ts")).toMatch(/^\/\/ Licence for notes\nimport \{ z \}/);
  });

  test.each([
    ["const = 1;", "generated-code", "makes invalid TypeScript: Unexpected token, at `const = 1;`"],
    ["// {% raw %}{{ name }}{% endraw %}", "generated-code", "leaves `{{` in the code"],
    ["// {{ nmae }}", "template-error", "nmae"],
  ])("%s is refused", (header, code, message) => {
    const app = project({ ...workflowScaffold("notes"), ...overriding(header) });
    expect(app.json("compile").diagnostics).toMatchObject([
      { code, file: TEMPLATE, message: expect.stringContaining(message) },
    ]);
    expect(app.exists("generated")).toBe(false);
  });
});
