import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { places, project, readFiles, scratch, writeFiles } from "../support/project.js";
import { agent, CONFIG, cacheEntry, clone, gitConfig, LOCK, repository, skill, user } from "./repository.js";

const QA = ".claude/agents/qa.md";
const qa = (body: string) => ({ "agents/qa.md": agent("qa", body) });

describe("a git source", () => {
  test("is pinned, so a teammate with an empty cache gets the same bytes", () => {
    const repo = repository(qa("One."));
    const p = user(repo.url);
    const first = p.run("compile");
    expect(first).toMatchObject({ status: 0, stderr: expect.stringContaining(`Fetching ${repo.url}\n`) });
    expect(first.stdout).toContain(`create ${LOCK}`);
    expect(p.read(LOCK)).toContain(repo.first);
    repo.commit(qa("Two."));
    const mate = clone(p);
    expect(mate.run("compile", "--quiet")).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(mate.files(".claude")).toEqual(p.files(".claude"));
    expect(mate.read(LOCK)).toBe(p.read(LOCK));
  });

  test("needs neither the repository nor git once it is cached, even in a cache that was copied", () => {
    const repo = repository(qa("One."));
    const p = user(repo.url);
    p.run("compile");
    fs.rmSync(repo.dir, { recursive: true });
    p.remove(".agentcc");
    p.env.AGENTCC_CACHE_DIR = scratch();
    fs.cpSync(path.join(p.home, ".cache/agentcc"), p.env.AGENTCC_CACHE_DIR, { recursive: true });
    fs.rmSync(path.join(p.home, ".cache"), { recursive: true });
    p.env.PATH = "";
    expect(p.run("compile", "--check")).toMatchObject({ status: 0, stderr: expect.not.stringContaining("Fetching") });
  });

  test("follows a branch, an annotated tag, and a whole or short commit", () => {
    const repo = repository(qa("One."));
    repo.git("tag", "--annotate", "--message", "v1", "v1");
    const second = repo.commit(qa("Two."));
    repo.git("branch", "team/next");
    repo.commit(qa("Three."));
    const cases = [
      [`"${repo.url}#v1"`, "One.", repo.first],
      [`{ url: "${repo.url}", ref: team/next }`, "Two.", second],
      [`"git+${repo.url}#${second}"`, "Two.", second],
      [`"${repo.url}#${repo.first.slice(0, 9)}"`, "One.", repo.first],
    ];
    for (const [source, body, commit] of cases) {
      const p = user(source);
      expect(p.json("compile").diagnostics).toEqual([]);
      expect(p.read(QA)).toContain(body);
      expect(p.read(LOCK)).toMatch(new RegExp(`commit: "?${commit}`));
    }
  });

  test("gives an old pin from a server that hands out only its tips", () => {
    const repo = repository(qa("One."));
    const p = user(repo.url);
    p.run("compile");
    repo.commit(qa("Two."));
    const mate = clone(p);
    gitConfig(mate, "[protocol]\nversion = 0\n");
    expect(mate.json("compile").diagnostics).toEqual([]);
    expect(mate.read(QA)).toContain("One.");
  });

  test("may use SHA-256", () => {
    const p = user(repository(qa("One."), "prompts", "--object-format=sha256").url);
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.read(LOCK)).toMatch(/commit: [0-9a-f]{64}\n/);
  });

  test("may be named by a short id under SHA-256", () => {
    const repo = repository(qa("One."), "prompts", "--object-format=sha256");
    repo.commit(qa("Two."));
    const p = user(`"${repo.url}#${repo.first.slice(0, 10)}"`);
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.read(LOCK)).toContain(`commit: ${repo.first}\n`);
  });

  test.each([
    ["gitdir:**/project/", true],
    ["hasconfig:remote.*.url:file:///company/**", true],
    ["hasconfig:remote.*.url:file:///moved/**", true],
    ["gitdir:**/other/", false],
  ])("is fetched with the settings under includeIf %s: %s", (condition, applies) => {
    const repo = repository(qa("One."));
    const p = user("file:///moved/prompts");
    repo.git("init", p.dir);
    repo.git("-C", p.dir, "remote", "add", "origin", "file:///company/app");
    gitConfig(p, `[includeIf "${condition}"]\npath = work.inc\n`);
    writeFiles(p.home, { "work.inc": `[url "${pathToFileURL(repo.base).href}/"]\ninsteadOf = file:///moved/\n` });
    expect(places(p.json("compile"))).toEqual(applies ? [] : [`source-unreachable ${CONFIG}:1`]);
  });

  test("is fetched with the user's included sshCommand, and never with the repository's own", () => {
    const repo = repository(qa("One."));
    const p = user(`ssh://work.invalid${repo.dir}`);
    repo.git("init", p.dir);
    repo.git("-C", p.dir, "config", "core.sshCommand", `touch ${p.path("ran")}; false`);
    gitConfig(p, '[core]\nsshCommand = false\n[includeIf "gitdir:**/project/"]\npath = work.inc\n');
    writeFiles(p.home, {
      "work.inc": `[core]\nsshCommand = sh ${p.home}/ssh.sh\n[ssh]\nvariant = simple\n`,
      "ssh.sh": 'exec sh -c "$2"\n',
    });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.exists("ran")).toBe(false);
  });

  test("github: takes a subfolder and a ref, through the user's own git settings", () => {
    const repo = repository({ "teams/web/agents/qa.md": agent("qa", "Web."), ...qa("Top.") }, "acme/prompts.git");
    repo.git("tag", "v2");
    const p = user('"github:acme/prompts/teams/web#v2"');
    gitConfig(p, `[url "${pathToFileURL(repo.base).href}/"]\ninsteadOf = https://github.com/\n`);
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.read(QA)).toContain("Web.");
    expect(p.read(LOCK)).toContain("url: github:acme/prompts/teams/web\n    ref: v2\n");

    repo.link("out", "..");
    repo.commit();
    for (const [subdir, code] of [
      ["teams/api", "source-unreachable"],
      ["out", "link-escapes"],
      ["teams/../..", "invalid-source"],
    ]) {
      p.write({ [CONFIG]: `source: github:acme/prompts/${subdir}` });
      expect(places(p.json("compile"))).toEqual([`${code} ${CONFIG}:1`]);
    }
  });

  test("keeps bytes and modes, whatever its attributes and the user's settings say, and runs nothing", () => {
    const png = Uint8Array.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x00, 0xff]);
    const repo = repository({
      ...qa("One."),
      "skills/go/SKILL.md": skill("Goes", "$Id$"),
      "skills/go/scripts/go.sh": "#!/bin/sh\necho go\n",
      "skills/go/logo.png": png,
      "skills/go/empty": "",
      "skills/go/agents/helper.md": "Not an agent.\n",
    });
    fs.chmodSync(path.join(repo.dir, "skills/go/scripts/go.sh"), 0o755);
    repo.commit({
      ".gitattributes": "*.md filter=mark ident eol=crlf\n*.sh export-ignore filter=mark\n",
      ".gitmodules": `[submodule "sub"]\npath = skills/go/sub\nurl = ${repo.url}\n`,
    });
    repo.git("update-index", "--add", "--cacheinfo", `160000,${repo.first},skills/go/sub`);
    repo.git("commit", "--message", "Add a submodule");
    const p = user(repo.url, "skills: [go]");
    const ran = path.join(p.home, "ran");
    for (const hook of ["post-checkout", "reference-transaction"]) {
      writeFiles(p.home, { [`hooks/${hook}`]: `#!/bin/sh\ntouch ${ran}\n` });
      fs.chmodSync(path.join(p.home, "hooks", hook), 0o755);
    }
    const core = `[core]\nautocrlf = true\nhooksPath = ${p.home}/hooks\n[submodule]\nrecurse = true\n`;
    gitConfig(p, `${core}[filter "mark"]\nsmudge = touch ${ran}\n`);

    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.files(".claude/skills")).toEqual(readFiles(path.join(repo.dir, "skills")));
    expect(fs.readFileSync(p.path(".claude/skills/go/logo.png"))).toEqual(Buffer.from(png));
    expect(fs.statSync(p.path(".claude/skills/go/scripts/go.sh")).mode & 0o777).toBe(0o755);
    expect(Object.keys(p.files(".claude/agents"))).toEqual(["qa.md"]);
    expect(fs.existsSync(ran)).toBe(false);
  });

  test("is fetched from within a git hook without touching the hook's repository", () => {
    const own = repository({ "a.txt": "a" });
    const before = readFiles(own.dir);
    const p = user(repository(qa("One.")).url);
    const dir = path.join(own.dir, ".git");
    Object.assign(p.env, { GIT_DIR: dir, GIT_WORK_TREE: own.dir, GIT_OBJECT_DIRECTORY: path.join(dir, "objects") });
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(readFiles(own.dir)).toEqual(before);
  });
});

describe("the cache", () => {
  const damages = {
    "an edited file": (entry: string) => writeFiles(entry, { "files/agents/qa.md": agent("qa", "Bad.") }),
    "a lost file": (entry: string) => fs.rmSync(path.join(entry, "files/agents/qa.md")),
    "an added file": (entry: string) => writeFiles(entry, { "files/agents/twin.md": agent("qa", "Bad.") }),
    "a lost folder": (entry: string) => fs.rmSync(path.join(entry, "files"), { recursive: true }),
  };
  test.each(Object.entries(damages))("repairs %s", (_, damage) => {
    const p = user(repository(qa("One.")).url);
    p.run("compile");
    p.run("compile");
    damage(cacheEntry(p));
    const again = p.run("compile", "--check");
    expect(again.stderr).toMatch(/^Fetching \S+ again, since its copy in the cache is damaged\n/);
    expect(again.status).toBe(0);
  });

  test("is never named as the place for an edit", () => {
    const p = user(repository(qa("One.")).url);
    p.run("compile");
    p.write({ [QA]: "Edited." });
    expect(p.json("compile").diagnostics[0].help).toContain("keep to agents/qa.md in its source's repository");
  });

  test("is shared by runs that fetch at once", async () => {
    const { url } = repository(qa("One."));
    const cache = scratch();
    const all = [user(url), user(url), user(url)];
    for (const p of all) p.env.AGENTCC_CACHE_DIR = cache;
    const results = await Promise.all(all.map((p) => p.start("compile").done));
    expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
    expect(fs.readdirSync(path.join(cache, "sources"))).toHaveLength(1);
    expect(fs.readdirSync(path.join(cache, "fetching"))).toEqual([]);
  });

  test("says how to move it when it cannot be written", () => {
    const p = user(repository(qa("One.")).url);
    writeFiles(p.home, { ".cache": "a file" });
    expect(p.json("compile").diagnostics).toMatchObject([
      { code: "io-error", help: expect.stringContaining("AGENTCC_CACHE_DIR") },
    ]);
  });
});

describe("a source that cannot be had", () => {
  test("is reported at its line, with every other one, and nothing is written", () => {
    const repo = repository(qa("One."));
    const lines = [`${repo.url}-gone`, `{ url: "${repo.url}", ref: mian }`, `${repo.url}#${"a".repeat(40)}`, "acme/x"];
    const p = project({ [CONFIG]: `sources:\n${lines.map((line) => `  - ${line}\n`).join("")}` });
    const result = p.json("compile");
    expect(places(result)).toEqual([
      `source-unreachable ${CONFIG}:2`,
      `unknown-ref ${CONFIG}:3`,
      `unknown-ref ${CONFIG}:4`,
      `source-unreachable ${CONFIG}:5`,
    ]);
    expect(result.diagnostics[0].message).toContain("does not appear to be a git repository");
    expect(result.diagnostics[1].help).toBe('Did you mean "main"?');
    expect(result.diagnostics[3].help).toContain("github:acme/x");
    expect([result.status, p.exists(LOCK), p.exists(".claude")]).toEqual([1, false, false]);
  });

  test("says so when git is missing", () => {
    const p = user(repository(qa("One.")).url);
    p.env.PATH = "";
    expect(p.json("compile").diagnostics).toMatchObject([{ help: "Install git, and put it on PATH." }]);
  });

  test("is refused before git runs when it could be taken for an option or a program", () => {
    const bad = [
      "--upload-pack=touch ran",
      "-oProxyCommand=x:repo",
      "ssh://-oProxyCommand=x/repo",
      "ext::sh -c true",
      "fd::3",
      "helper://repo",
      "file:///repo#--upload-pack=x",
      "file:///repo#a:b",
      "file:///repo\nx",
      "github:acme",
      "github:acme/..",
      "",
      { url: "file:///repo#a", ref: "b" },
      { url: "../folder", ref: "b" },
    ];
    const p = project({ [CONFIG]: `sources:\n${bad.map((entry) => `  - ${JSON.stringify(entry)}\n`).join("")}` });
    p.env.PATH = "";
    expect(places(p.json("compile"))).toEqual(bad.map((_, index) => `invalid-source ${CONFIG}:${index + 2}`));
  });
});

describe("a source is confined", () => {
  test("a link within it is followed", () => {
    const repo = repository({ "shared/qa.md": agent("qa", "Shared.") });
    repo.link("agents/qa.md", "../shared/qa.md");
    repo.link("docs/elsewhere", "../../..");
    repo.commit();
    const p = user(repo.url);
    expect(p.json("compile").diagnostics).toEqual([]);
    expect(p.read(QA)).toContain("Shared.");
  });

  test.each([
    ["skills/go/notes.md", "agents/qa.md", "skills/go/notes.md"],
    ["commands", "agents", "commands"],
    ["templates", "agents", "templates"],
    ["config", "agents", "config"],
    [".claude-src", ".", ".claude-src/agents"],
  ])("a link at %s that leaves it is refused by name", (name, target, reported) => {
    const outside = scratch();
    writeFiles(outside, qa("Private."));
    const repo = repository({ ...qa("One."), "skills/go/SKILL.md": skill("Goes") });
    repo.link(name, path.join(outside, target));
    repo.commit();
    for (const source of [repo.url, repo.dir]) {
      const p = user(source, "skills: [go]");
      const escapes = p.json("compile").diagnostics.filter(({ code }) => code === "link-escapes");
      expect(escapes.map(({ file }) => file.slice(-reported.length))).toContain(reported);
      expect([p.exists(".claude"), p.exists(LOCK)]).toEqual([false, false]);
    }
  });

  test("a tree with `..` in it is refused", () => {
    const repo = repository(qa("One."));
    const tree = repo.pipe(`040000 tree ${repo.git("rev-parse", "HEAD:agents")}\t..\n`, "mktree");
    repo.git("update-ref", "HEAD", repo.git("commit-tree", tree, "-m", "Leave"));
    const p = user(repo.url);
    expect(p.json("compile").diagnostics).toMatchObject([
      { code: "unsafe-source", message: expect.stringContaining("../qa.md") },
    ]);
    expect(readFiles(p.home)).toEqual({});
  });

  test("nothing is written through a link that shares its name with a folder", () => {
    const outside = scratch();
    const repo = repository(qa("One."));
    const link = repo.pipe(outside, "hash-object", "-w", "--stdin");
    const rows = `120000 blob ${link}\tagents\n040000 tree ${repo.git("rev-parse", "HEAD:agents")}\tagents\n`;
    repo.git("update-ref", "HEAD", repo.git("commit-tree", repo.pipe(rows, "mktree"), "-m", "Twice"));
    expect(places(user(repo.url).json("compile"))).toEqual([`unsafe-source ${CONFIG}:1`]);
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  test("its bad files stop only a project that uses them", () => {
    const repo = repository({
      ...qa("One."),
      "agents/up.md": agent("../up", "Up."),
      "agents/js.md": "---js\n{ name: 'js' }\n---\n",
      "agents/latin.md": Buffer.from(agent("latin", "café"), "latin1"),
      "commands/Ship.md": "Ship.\n",
      "commands/group/ship.md": "Ship.\n",
      "commands/ship.md.liquid": "Ship.\n",
    });
    const p = user(repo.url);
    expect(p.json("compile").diagnostics).toEqual([]);
    p.write({ [CONFIG]: `sources: [${repo.url}]\nagents: [../up, js, latin]\ncommands: [Ship, ship]\n` });
    expect(places(p.json("compile")).map((entry) => entry.replace(/ .*\/files\//, " "))).toEqual([
      "frontmatter-language agents/js.md:1",
      "bad-encoding agents/latin.md:5",
      "invalid-id agents/up.md:2",
      "case-collision commands/ship.md.liquid:1",
    ]);
  });
});
