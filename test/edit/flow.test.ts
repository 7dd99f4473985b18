import { expect, test } from "vitest";
import { ACME, SECRETS, WITH_SOURCE, WITH_STACK } from "../inspect/setup.js";
import { repository } from "../sources/repository.js";
import { agent, CONFIG, skill } from "../support/agents.js";
import { describeWith, which } from "../support/needs.js";
import { type Files, project } from "../support/project.js";
import { inTerminal } from "../support/terminal.js";

const NEXT = "# Ours\nextends: nextjs # for now\n";
const APPEND = "echo 'Typed text.' >>";

/** `agentcc edit` in a compiled project. Every list is searched by typing, so a name and Enter choose an item. */
function edit(files: Files = { [CONFIG]: NEXT }, EDITOR = APPEND) {
  const p = project(files, { EDITOR });
  p.run("compile");
  const outside = () => Object.entries(p.files()).filter(([name]) => !name.startsWith(".agentcc/"));
  const before = outside();
  const terminal = inTerminal(p, "edit");
  const choose = (prompt: string, text: string) => terminal.answer(prompt, "-l", `${text}\r`);
  const menu = (entry: string) => choose("What do you want", entry);
  return {
    ...terminal,
    p,
    choose,
    menu,
    expectUntouched: () => expect(outside()).toEqual(before),
    drafts: () => Object.values(p.files(".agentcc/drafts")),
    async open(entry: string, id: string) {
      await menu(entry);
      await choose("Whose", id);
    },
    async save() {
      await menu("Review");
      await terminal.answer("Save and compile?", "Enter");
      return terminal.see("exit 0");
    },
  };
}

describeWith({ tmux: which("tmux") }, "edit in a terminal", () => {
  test("changes agents, skills, a model and commands, and saves them on yes", async () => {
    const t = edit();
    await t.menu("Agents");
    await t.answer("Agents", "documentor", "Space");
    expect(await t.see("8 agents")).toMatch(/an estimated [\d,]+ tokens \(-\d+\)/);
    t.press("Enter");
    await t.open("Skills", "tester");
    await t.answer("Skills of tester", "fastapi", "Tab");
    expect(await t.see('! "fastapi" requires "pydantic"')).toMatch(/1 preloaded: .* tokens \(\+\d+\)/);
    t.press("pydantic", "Space", "playwright", "Space", "Enter");
    await t.open("Model", "planner");
    await t.choose("Model of planner", "opus");
    await t.menu("Commands");
    await t.answer("Commands", "update-docs", "Space", "Enter");
    await t.menu("Review");
    const review = await t.see("Save and compile?");
    for (const line of [
      "+  agents: [documentor]",
      "delete .claude/agents/documentor.md",
      "create .claude/skills/fastapi/\n",
    ])
      expect(review).toContain(line);
    t.expectUntouched();
    t.press("Escape");
    await t.save();
    expect(t.p.read(CONFIG)).toBe(`${NEXT}exclude:
  agents: [documentor]
  commands: [update-docs]
  skillsOf:
    tester: [playwright]
stack:
  tester:
    added: [{ id: fastapi, preloaded: true }, pydantic]
overrides:
  planner:
    model: opus
`);
    expect(t.p.json("compile", "--check", "--strict").diagnostics).toEqual([]);
  });

  test("a choice that is taken back leaves no trace, and the stack can be changed", async () => {
    const config = `${NEXT}stack:\n  tester: [{ id: zod, usage: always }, postgres]\n`;
    const t = edit({ [CONFIG]: config });
    await t.open("Skills", "tester");
    await t.answer("Skills of tester", "zod", "Space", "Space", "Tab", "Tab", "Enter");
    await t.see("Review and save  no changes");
    await t.menu("Stack");
    await t.choose("Stack", "python");
    await t.save();
    expect(t.p.read(CONFIG)).toBe(config.replace("nextjs", "python-api"));
  });

  test("finds one of 500 skills, and warns of a conflict", async () => {
    const many = Array.from({ length: 500 }, (_, at) => ({
      ...skill(`skill-${at}`, "Text.", "team/skills"),
      [`team/skills/skill-${at}/metadata.yaml`]: `category: group-${at % 20}\nconflictsWith: [vitest]\n`,
    }));
    const t = edit(Object.assign({ [CONFIG]: `${NEXT}sources: [{ name: acme, url: team }]\n` }, ...many));
    await t.open("Skills", "tester");
    await t.answer("Skills of tester", "skill-42", "Space");
    const screen = await t.see('! "skill-42" conflicts with "vitest"');
    expect(screen).toMatch(/group-2\n.*› ◼ skill-42 +dynamic +acme/);
    expect(screen.trimEnd().split("\n").length).toBeLessThan(24);
    t.press("Enter");
    await t.save();
    expect(t.p.read(CONFIG)).toContain("added: [skill-42]");
  });

  test("a built-in partial becomes an override, and the project's own are edited in place", async () => {
    const single = "---\nname: solo\ndescription: Alone\n---\nWork alone.\n";
    const t = edit({ [CONFIG]: NEXT, ...agent("qa"), ".claude-src/agents/solo.md": single });
    for (const [id = "", part = ""] of [
      ["planner", "intro"],
      ["planner", "examples"],
      ["qa", "workflow"],
      ["solo", ""],
    ]) {
      await t.open("Prompt", id);
      await t.choose(`Prompt of ${id}`, part);
    }
    await t.see("4 changes");
    t.expectUntouched();
    await t.save();
    expect(t.p.files(".claude-src/agents")).toMatchObject({
      "planner/agent.yaml": "extends: planner\n",
      "planner/intro.md": expect.stringMatching(/.\nTyped text\.\n$/),
      "planner/examples.md": "Typed text.\n",
      "qa/workflow.md": "Run the tests.\nTyped text.\n",
      "solo.md": `${single}Typed text.\n`,
    });
    expect(t.p.read(".claude/agents/planner.md")).toContain("Typed text.");
    expect(t.drafts()).toEqual([]);
  });

  test("a draft that does not compile cannot be saved, and Ctrl-C says where it is kept", async () => {
    const t = edit({ [CONFIG]: NEXT, ...agent("qa") }, "echo '<rules>' >>");
    await t.open("Prompt", "qa");
    await t.choose("Prompt of qa", "intro");
    await t.menu("Review");
    expect(await t.see("cannot be saved")).toContain("2 │ <rules>");
    t.press("C-c");
    const [kept = ""] = /\.agentcc\/drafts\S+/.exec(await t.see("exit 130")) ?? [];
    expect(t.p.read(kept)).toBe("You test things.\n<rules>\n");
    t.expectUntouched();
  });

  test("Ctrl-C while the editor is open changes nothing", async () => {
    const t = edit(undefined, `f() { ${APPEND} "$1"; echo Waiting; cat; }; f`);
    await t.open("Prompt", "planner");
    await t.choose("Prompt of planner", "intro");
    await t.see("Waiting");
    t.press("C-c");
    expect(await t.see("exit 130")).toContain("is kept in");
    t.expectUntouched();
  });

  test("an editor that is missing is reported, and Escape asks before it discards", async () => {
    const t = edit(undefined, "no-such-editor");
    await t.open("Prompt", "planner");
    await t.choose("Prompt of planner", "intro");
    await t.see("Set EDITOR");
    await t.menu("Agents");
    await t.answer("Agents", "Space", "Enter");
    await t.answer("What do you want", "Escape");
    await t.choose("1 change is not saved.", "Discard");
    await t.see("exit 0");
    t.expectUntouched();
    expect(t.drafts()).toEqual([]);
  });

  test("a config that changed meanwhile is not written over", async () => {
    const t = edit();
    await t.open("Prompt", "planner");
    await t.choose("Prompt of planner", "intro");
    await t.menu("Review");
    await t.see("Save and compile?");
    t.p.write({ [CONFIG]: "extends: general\n" });
    t.press("Enter");
    expect(await t.see("exit 1")).toMatch(/is kept in.*edit-conflict/s);
    expect(t.p.files(".claude-src")).toEqual({ "config.yaml": "extends: general\n" });
  });

  test("the menu fits the screen, and an empty list says how to fill it", async () => {
    const t = edit();
    const menu = await t.see("esc quit");
    expect(menu).toMatch(/^┌ {2}agentcc edit\n.*Rules +none yet.*Sources +none\n.*Review and save/s);
    expect(menu.trimEnd().split("\n").length).toBeLessThan(24);
    await t.menu("MCP");
    await t.see("`agentcc new mcp NAME` starts one");
  });

  test("shows what a piece or a server runs before it is ticked and in the review, with no secret", async () => {
    const mine = '{\n  "env": { "MINE": "s3cr3t-value" }\n}\n';
    const t = edit({ ...WITH_SOURCE, ".claude/settings.json": mine });
    await t.menu("hooks");
    expect(await t.see("It brings hooks/guard.sh")).toMatch(/› ◻ acme:hooks.*PreToolUse: on Bash, runs sh/s);
    t.press("Space", "cloud");
    await t.see("env.REGION: ***");
    t.press("Space", "Enter");
    await t.menu("MCP");
    await t.see("runs db-server --token *** (env: DB_URL)");
    t.press("Space", "Enter");
    await t.menu("Review");
    const review = await t.see("Save and compile?");
    expect(review).toMatch(
      /\.claude\/settings\.json\n.*\+ env\.REGION: \*{3}\n.*\+ hooks\.PreToolUse: on Bash, runs sh/,
    );
    expect(review).toMatch(/\.mcp\.json\n.*\+ mcpServers\.db: runs db-server/);
    for (const secret of SECRETS) expect(review).not.toContain(secret);
    t.expectUntouched();
    t.press("Enter");
    await t.see("exit 0");
    expect(JSON.parse(t.p.read(".claude/settings.json")).env).toEqual({ MINE: "s3cr3t-value", REGION: "eu-west-1" });
  });

  test("a bad source is explained, and a good one is on offer at once", async () => {
    const team = repository({ "rules/shared.md": "Share.\n" });
    const t = edit({ ...ACME, [CONFIG]: NEXT });
    await t.menu("Sources");
    await t.choose("Sources", "Add");
    for (const [typed = "", problem = ""] of [
      ["nowhere", "the source ./nowhere is not a folder"],
      [`file://${team.base}/missing.git`, "cannot fetch"],
      ["ftp://127.0.0.1/x", "uses a transport that is not allowed"],
      ["https://me:hunter2@127.0.0.1/x.git", "holds a password"],
    ]) {
      await t.answer("Add a source", "C-u", typed, "Enter");
      expect(await t.see(problem)).not.toContain("hunter2");
    }
    await t.answer("Add a source", "C-u", "acme", "Enter");
    await t.see("./acme has 1 skill, 1 stack, 2 rules");
    await t.choose("Sources", "Add");
    await t.answer("Add a source", `file://${team.dir}`, "Enter");
    await t.answer("Sources", "Escape");
    await t.menu("Rules");
    await t.answer("Rules", "shared", "Space", "tone", "Space", "Enter");
    await t.see("4 changes");
    t.expectUntouched();
    await t.save();
    expect(t.p.read(CONFIG)).toMatch(/^# Ours\n.*sources:.*\.\/acme.*file:.*include:\n {2}rules: \[shared, tone\]\n$/s);
    expect(t.p.files(".claude/rules")).toEqual({ "shared.md": "Share.\n", "tone.md": "Be brief.\n" });
    expect(t.p.read(".claude-src/lock.yaml")).toContain(team.git("rev-parse", "HEAD"));
  });

  test("removing a source says what goes with it, and can be taken back", async () => {
    const config = "# Ours\nsources: [acme]\nextends: company\ninclude:\n  agents: [tester]\n  rules: [api/errors]\n";
    const t = edit({ ...WITH_STACK, [CONFIG]: `${config}stack:\n  tester: [money, zod]\n` });
    const remove = async () => {
      await t.menu("Sources");
      await t.choose("Sources", "acme");
      expect(await t.see("loses the MCP server tracker")).toContain("loses the rules api:errors, tone.");
      await t.answer("Remove acme?", "Down", "Enter");
      await t.see("removed, not saved");
    };
    await remove();
    await t.choose("Sources", "acme");
    await t.see("acme          1 skill");
    t.press("Escape");
    await t.see("Review and save  no changes");
    await remove();
    t.press("Escape");
    await t.menu("Review");
    expect(await t.see("Save and compile?")).toContain("- permissions.deny: Read(.env)");
    t.press("Enter");
    await t.see("exit 0");
    expect(t.p.read(CONFIG)).toBe("# Ours\ninclude:\n  agents: [tester]\nstack:\n  tester: [zod]\n");
  });

  test("removing a source that the project's own files need says what breaks", async () => {
    const t = edit({
      ...ACME,
      [CONFIG]: "sources: [acme]\nextends: ours\n",
      ".claude-src/stacks/ours/stack.yaml": "rules: [tone]\n",
    });
    await t.menu("Sources");
    await t.choose("Sources", "acme");
    await t.see('! .claude-src/stacks/ours/stack.yaml:1: no rule is named "tone"');
  });

  const TOOLS = `${NEXT}overrides:
  tester:
    tools:
      - Read # to look
      - Bash(git *) # only git
      - Edit
    disallowedTools: [WebFetch]
  planner: { tools: [Read], model: opus }
`;

  test("ticks an agent's tools and servers, and keeps the rest with its comments", async () => {
    const t = edit({ [CONFIG]: TOOLS, ".mcp.json": '{ "mcpServers": { "my.db": { "command": "db" } } }' });
    await t.open("Tools", "tester");
    await t.answer("Tools of tester", "git", "Space", "Space", "Edit", "Space", "my_db", "Space");
    await t.see("3 tools, from `overrides`; denied: WebFetch");
    t.press("Enter");
    await t.open("Tools", "planner");
    await t.answer("Tools of planner", "Space", "Enter");
    await t.open("Tools", "architect");
    await t.answer("Tools of architect", "Down", "Space", "Enter");
    await t.save();
    expect(t.p.read(CONFIG)).toBe(
      `${TOOLS.replace("- Edit", "- mcp__my_db").replace("tools: [Read], ", "")}  architect:\n    tools: null\n`,
    );
    expect(t.p.read(".claude/agents/tester.md")).toContain(
      "tools: Read, Bash(git *), mcp__my_db, Skill\ndisallowedTools: WebFetch\n",
    );
    expect(t.p.read(".claude/agents/architect.md")).not.toContain("\ntools:");
    expect(t.p.read(".claude/agents/planner.md")).toContain("tools: Read, Grep, Glob");
  });

  test("tools that are ticked back leave no trace", async () => {
    const t = edit({ [CONFIG]: TOOLS });
    await t.open("Tools", "tester");
    await t.answer("Tools of tester", "Space", "Space", "Down", "Space", "Space", "Read", "Space", "Space", "Enter");
    await t.open("Tools", "architect");
    await t.answer("Tools of architect", "Write", "Space", "Space", "Enter");
    await t.see("Review and save  no changes");
  });
});
