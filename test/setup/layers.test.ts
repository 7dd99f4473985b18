// What one layer's settings may do to another's, and to the user's own.
import { expect, test } from "vitest";
import { CONFIG } from "../support/agents.js";
import { project } from "../support/project.js";
import { deny, guards, hook, json, read, SETTINGS, SOURCE, said, withAcme } from "./support.js";

const SECRETS = "include: { settings: [deny-secrets] }";
const PLUGIN = ["$", "{CLAUDE_PLUGIN_ROOT}"].join("");

test("the project's rule comes after a lower layer's exception, although that layer has the rule too", () => {
  const p = project({ [CONFIG]: SECRETS, [SOURCE]: json(deny("Read(.env.*)")) });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(read(p).permissions.deny.at(-1)).toBe("Read(.env.*)");
});

test("a hidden piece's exception does not arrive, and the piece that hides it may only repeat one", () => {
  const lower = { "settings/base.json": json(deny("Read(*.txt)", "Read(!open.txt)")) };
  const own = ".claude-src/settings/base.json";
  const p = withAcme(lower, "include: { settings: [base] }", { [own]: json({ model: "opus" }) });
  p.run("compile");
  expect(read(p).permissions.deny).toEqual(["Read(*.txt)"]);
  p.write({ [own]: json(deny("Read(!open.txt)")) });
  expect(p.json("compile").diagnostics).toEqual([]);
  p.write({ [own]: json(deny("Read(!secret.txt)")) });
  expect(said(p.json("compile"))).toEqual([expect.stringMatching(/^deny-lifted: .* Read\(\*.txt\) of ..\/acme/)]);
});

test("an exception may not lift a hand-written rule above it, and one below it is safe", () => {
  const p = project({ [CONFIG]: SECRETS, [SETTINGS]: json(deny("Read(.env.example)")) });
  expect(said(p.json("compile"))).toEqual([
    `deny-lifted: this exception lifts the rule Read(.env.example) of ${SETTINGS}`,
  ]);
  p.write({ [SETTINGS]: "{}" });
  p.run("compile");
  p.write({ [SETTINGS]: json(deny(...read(p).permissions.deny, "Read(.env.example)")) });
  expect(p.json("compile").diagnostics).toEqual([]);
});

test("an empty key does not wipe out a lower layer's hooks", () => {
  const p = withAcme({ "settings/guard.json": json(guards(hook("true"))) }, "include: { settings: [guard] }", {
    ".claude-src/settings.yaml": "hooks:\n  PreToolUse:\n",
  });
  const { ok, diagnostics } = p.json("compile");
  expect(ok).toBe(false);
  expect(diagnostics).toContainEqual(
    expect.objectContaining({ file: ".claude-src/settings.yaml", message: expect.stringContaining("is empty here") }),
  );
});

test("a plugin's bare folder brings its code, and nothing that the client would load", () => {
  const others = ["workflows/a.js", "agent-memory/a.md", "CLAUDE.local.md", "README.md", "tests/a.js"];
  const p = withAcme(
    {
      "settings/run.json": json(guards(hook(`cd "${PLUGIN}" && node src/main.js`))),
      "src/main.js": "",
      ...Object.fromEntries(others.map((name) => [name, "x"])),
    },
    "include: { settings: [run] }",
  );
  p.run("compile");
  expect(Object.keys(p.files(".claude"))).toEqual([".agentcc.json", "settings.json", "src/main.js"]);
});

test.each([`sh "${PLUGIN}/hooks/my guard.sh" now`, `sh "${PLUGIN}"/hooks/my\\ guard.sh`])(
  "%s brings its script",
  (command) => {
    const p = withAcme(
      { "settings/run.json": json(guards(hook(command))), "hooks/my guard.sh": "", "hooks/my other.txt": "" },
      "include: { settings: [run] }",
    );
    expect(p.json("compile").diagnostics.map(({ code }) => code)).toEqual(["update-hook"]);
    expect(p.files(".claude")).toHaveProperty(["hooks/my guard.sh"]);
  },
);

test("notes whose names lie near those of the set-up's folders are left in peace", () => {
  const notes = ["roles/a.md", "books/a.md", "mcp/server.js", "mcp.md", "settings.md"];
  const p = project(Object.fromEntries(notes.map((name) => [`.claude-src/${name}`, "x"])));
  expect(p.json("compile").diagnostics).toEqual([]);
  p.write({ ".claude-src/rule/a.md": "x" });
  expect(p.json("compile").diagnostics).toMatchObject([{ help: expect.stringContaining("Did you mean rules?") }]);
});
