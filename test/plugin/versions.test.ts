import fs from "node:fs";
import { expect, test } from "vitest";
import { CONFIG, skill } from "../support/agents.js";
import { places, project, repository } from "../support/project.js";
import { build, commit, EXAMPLE, git, shop, VERSIONS } from "./support.js";

test("only the plugins whose bytes or modes changed rise, and --check tells", () => {
  const p = shop();
  const first = { isbn: "1.0.0", money: "1.0.0", qa: "1.0.0", shop: "1.0.0" };
  expect(build(p, "--all")).toEqual(first);
  p.write({ [CONFIG]: `${p.read(CONFIG)}# A comment\n` });
  expect(build(p, "--all")).toEqual(first);
  expect(p.run("plugin", "build", "--skill", "money", "--check").status).toBe(0);

  p.write({ [EXAMPLE]: "Second example.\n" });
  const before = p.files("marketplace");
  expect(p.run("plugin", "build", "--all", "--check")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("output-stale"),
  });
  expect(p.files("marketplace")).toEqual(before);
  expect(build(p, "--all")).toEqual({ isbn: "1.0.0", money: "1.0.1", qa: "1.0.1", shop: "1.0.1" });
  fs.chmodSync(p.path(EXAMPLE), 0o755);
  expect(build(p, "--skill", "money")).toEqual({ isbn: "1.0.0", money: "1.0.2", qa: "1.0.1", shop: "1.0.1" });
  p.write({ [CONFIG]: `${p.read(CONFIG)}plugin: { license: MIT }\n` });
  expect(build(p, "--skill", "isbn").isbn).toBe("1.0.1");
});

test.each(["false", "true"])("a fresh clone under another name, with autocrlf %s, has nothing to rebuild", (crlf) => {
  const p = shop("", { LICENSE: "Free\nto all\n", ".claude-src/skills/money/go.sh": "#!/bin/sh\necho\n" });
  p.write({ [CONFIG]: p.read(CONFIG).replace("name: shop\n", "") });
  build(p, "--all", "--zip");
  p.write({ [EXAMPLE]: "Second example.\n" });
  const versions = build(p, "--all", "--zip");
  commit(p);
  git(p, ".", "clone", "-c", `core.autocrlf=${crlf}`, ".", "../clone");
  expect(p.read(`../clone/${EXAMPLE}`).includes("\r")).toBe(crlf === "true");
  expect(p.run("plugin", "build", "--all", "--zip", "--check", "-C", "../clone")).toMatchObject({
    status: 0,
    stderr: `Project: ${p.path("../clone")}\n`,
  });
  expect(build(p, "--all", "--zip", "-C", "../clone")).toEqual(versions);
  expect(git(p, "../clone", "status", "--porcelain")).toBe("");
});

test("a plugin that is dropped and built again goes on from its version", () => {
  const p = shop("", skill("extra"));
  build(p, "--skill", "react");
  build(p, "--all");
  p.write(skill("extra", "Second."));
  build(p, "--all");
  p.remove(".claude-src/skills/extra");
  expect(Object.keys(build(p, "--all"))).toEqual(["isbn", "money", "qa", "react", "shop"]);
  expect(p.exists("marketplace/plugins/extra")).toBe(false);
  p.write(skill("extra", "Second."));
  expect(build(p, "--all").extra).toBe("1.0.1");

  p.remove("marketplace/plugins/react");
  build(p);
  expect(p.read("marketplace/.claude-plugin/marketplace.json")).not.toContain("react");
});

test("a revert, or a deleted marketplace, never reuses a committed version", () => {
  const p = shop();
  build(p);
  commit(p);
  p.write({ [EXAMPLE]: "Second example.\n" });
  build(p);
  commit(p);
  git(p, ".", "revert", "--no-edit", "HEAD");
  expect(p.run("plugin", "build", "--check").status).toBe(1);
  expect(build(p).shop).toBe("1.0.2");
  commit(p);
  p.remove("marketplace");
  expect(build(p).shop).toBe("1.0.2");
});

test("--check says the same with its cache and without, after a merge that changed only history", () => {
  const p = shop();
  build(p);
  commit(p);
  git(p, ".", "checkout", "-b", "other");
  p.write({ [EXAMPLE]: "Second example.\n" });
  expect(build(p).shop).toBe("1.0.1");
  commit(p);
  git(p, ".", "checkout", "main");
  expect(build(p).shop).toBe("1.0.0");
  git(p, ".", "merge", "-s", "ours", "--no-edit", "other");

  const cached = p.json("plugin", "build", "--check");
  p.remove(".agentcc");
  expect(cached).toEqual(p.json("plugin", "build", "--check"));
  expect(cached.status).toBe(1);
  expect(build(p).shop).toBe("1.0.2");
});

test("a pinned version must rise with the content, and cannot fall", () => {
  const p = shop("plugin:\n  version: 2.0.0\n");
  const pin = (version: string) => p.write({ [CONFIG]: p.read(CONFIG).replace(/version: .*/, `version: ${version}`) });
  expect(build(p).shop).toBe("2.0.0");
  p.write({ [EXAMPLE]: "Second example.\n" });
  for (const version of ["2.0.0", "1.9.0"]) {
    pin(version);
    expect(places(p.json("plugin", "build"))).toEqual([`plugin-version-pinned ${CONFIG}:5`]);
  }
  pin("2.1.0");
  expect(build(p).shop).toBe("2.1.0");
  p.write({ [CONFIG]: p.read(CONFIG).replace(/plugin:.*/s, "") });
  expect(build(p).shop).toBe("2.1.0");
});

test("a record in format 1 is read", () => {
  const record = fs.readFileSync(`${repository}/test/fixtures/plugin-versions-1.json`);
  const p = project({ ...skill("money"), [VERSIONS]: record });
  expect(build(p, "--skill", "money", "--force")).toEqual({ money: "3.4.6" });
  expect(JSON.parse(p.read(VERSIONS)).plugins.shop).toEqual(JSON.parse(record.toString()).plugins.shop);
});

test("a damaged or newer record is never replaced, and a lost one lowers nothing", () => {
  const p = shop("plugin: { version: 2.0.0 }\n");
  build(p);
  p.write({ [CONFIG]: p.read(CONFIG).replace(/plugin:.*/s, "") });
  for (const [text, code] of [
    ["<<<<<<< HEAD", "plugin-versions-damaged"],
    ['{"version": 2}', "unsupported-version"],
  ]) {
    p.write({ [VERSIONS]: text });
    expect(places(p.json("plugin", "build", "--force"))).toEqual([`${code} ${VERSIONS}`]);
    expect(p.read(VERSIONS)).toBe(text);
  }
  p.remove(VERSIONS);
  expect(build(p).shop).toBe("2.0.1");
});
