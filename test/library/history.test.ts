import path from "node:path";
import { describe, expect, test } from "vitest";
import { scratch, writeFiles } from "../support/project.js";
import { gitRepository, runScript, skillFile } from "./skill-files.js";

describe("co-changed", () => {
  const coChanged = (dir: string, ...args: string[]) => runScript("change-impact/scripts/co-changed.mjs", args, dir);
  const LEAD = "locales/été fr.json: in 3 of the 4 commits that changed src/[id].ts\n";

  function history() {
    const repo = gitRepository();
    let version = 0;
    const touch = (...names: string[]) => repo.commit(Object.fromEntries(names.map((name) => [name, `${++version}`])));
    touch("src/[id].ts", "locales/été fr.json", "deleted.ts", "twice.md");
    touch("src/[id].ts", "locales/été fr.json", "deleted.ts", "twice.md");
    touch("src/[id].ts", "locales/été fr.json", "deleted.ts");
    touch("src/[id].ts");
    touch("src/[id].ts", "twice.md", ...Array.from({ length: 30 }, (_, index) => `reformatted/${index}`));
    repo.git("rm", "deleted.ts");
    touch("src/i.ts");
    return { ...repo, touch };
  }

  test("finds the forgotten partner of an uncommitted change, until it is changed too", () => {
    const { dir } = history();
    expect(coChanged(dir).stdout).toMatch(/^Nothing has changed/);
    writeFiles(dir, { "src/[id].ts": "edited" });
    expect(coChanged(dir)).toEqual({ status: 0, stdout: LEAD, stderr: "" });
    writeFiles(dir, { "locales/été fr.json": "edited" });
    expect(coChanged(dir).stdout).toMatch(/^No other file/);
  });

  test("takes a branch's changes, and leaves its commits out of the count", () => {
    const { dir, git, touch } = history();
    git("switch", "-c", "feature");
    touch("src/[id].ts");
    expect(coChanged(dir, "--base", "main").stdout).toBe(LEAD);
  });

  test("takes paths from the working directory", () => {
    expect(coChanged(path.join(history().dir, "src"), "[id].ts").stdout).toBe(LEAD);
  });

  test("refuses what it cannot answer", () => {
    const { dir } = history();
    const refusal = (message: string) => ({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(coChanged(dir, "typo.ts")).toEqual(refusal("git tracks no file at typo.ts"));
    expect(coChanged(dir, "--base", "trunk")).toEqual(refusal("trunk"));
    expect(coChanged(scratch())).toEqual(refusal("not a git repository"));
  });
});

test("the example bisect script steps over a commit that fails for another reason", () => {
  const { git, commit } = gitRepository();
  const manifest = { "package.json": "{}", "package-lock.json": '{"lockfileVersion":3,"packages":{}}' };
  const good = commit({ ...manifest, ".npmrc": "offline=true\naudit=false\nupdate-notifier=false\n", "cli.js": "" });
  commit({ "cli.js": 'throw new Error("unrelated")' });
  commit({ "cli.js": 'throw new Error("still unrelated")' });
  commit({ "cli.js": "// fixed" });
  const culprit = commit({ "cli.js": 'throw new Error("total is NaN")' });
  git("bisect", "start", "HEAD", good);
  git("bisect", "run", "sh", skillFile("git-bisect/examples/check.sh"));
  expect(git("rev-parse", "refs/bisect/bad")).toBe(culprit);
  expect(git("bisect", "log")).toContain("git bisect skip");
});
