import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { compile } from "agentcc";
import fc from "fast-check";
import { expect, test } from "vitest";
import { agent, skill } from "../support/agents.js";
import { describeWith } from "../support/needs.js";
import { bin, places, project, readFiles, repository } from "../support/project.js";
import { repeats } from "../support/repeats.js";

const THEIRS = { "agents/mine.md": "Mine.", "settings.json": "{}", "skills/by-hand/SKILL.md": "By hand." };
const theirs = Object.fromEntries(Object.entries(THEIRS).map(([name, text]) => [`.claude/${name}`, text]));

/** Version `n` of a project. From one to the next, files are changed, added and removed. */
function sources(n: number) {
  const ids = Array.from({ length: 10 }, (_, index) => `id-${index + 3 * n}`);
  return Object.assign(
    {},
    ...ids.map((id) => ({
      ...agent(id, { "intro.md": `Version ${n}.` }),
      ...skill(id, `Version ${n}.`),
      [`.claude-src/skills/${id}/examples/${n}.md`]: "An example.",
    })),
  );
}

function moveTo(p, n: number) {
  fs.rmSync(p.path(".claude-src"), { recursive: true, force: true });
  p.write(sources(n));
}

async function cleanOutput(n: number) {
  const p = project({ ...sources(n), ...theirs });
  await compile({ project: p.dir });
  return p.files(".claude");
}

test("a compile killed at any point loses nothing, and the next one completes", {
  timeout: 600_000,
}, async () => {
  const versions = [await cleanOutput(0), await cleanOutput(1), await cleanOutput(2)];
  const killedAt = (point: number) => {
    const p = project(sources(1), {
      NODE_OPTIONS: `--require ${JSON.stringify(path.join(repository, "test/hardening/trace.cjs"))}`,
      TRACE_KILL_AT: String(point),
    });
    for (const [name, text] of Object.entries(versions[0])) p.write({ [`.claude/${name}`]: text });
    return { p, run: p.run("compile") };
  };
  const changes = Number(/changes: (\d+)/.exec(killedAt(-1).run.stderr)?.[1]);
  const all = Array.from({ length: changes }, (_, index) => index + 1);
  const [points] = fc.sample(fc.shuffledSubarray(all, { minLength: repeats(100), maxLength: repeats(100) }), 1);

  for (const point of points) {
    const { p, run } = killedAt(point);
    expect(run.status).toBeNull();
    const left = Object.entries(p.files(".claude")).filter(([name]) => !name.startsWith(".agentcc"));
    expect(left.filter(([name, text]) => text !== versions[0][name] && text !== versions[1][name])).toEqual([]);
    // The sources may have gone back, stayed or moved on before the next run.
    moveTo(p, point % 3);
    expect(await compile({ project: p.dir }), `point ${point}`).toMatchObject({ ok: true, diagnostics: [] });
    expect(p.files(".claude"), `point ${point}`).toEqual(versions[point % 3]);
  }
});

test("several compiles at once all succeed", async () => {
  const p = project(theirs);
  for (const n of [0, 1, 2]) {
    moveTo(p, n);
    const runs = await Promise.all([1, 2, 3, 4].map(() => p.start("compile").done));
    expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([0, ""]));
    expect(p.files(".claude")).toEqual(await cleanOutput(n));
  }
});

const UNSHARE = process.getuid?.() === 0 ? "-m" : "-rm";
const mounts = spawnSync("unshare", [UNSHARE, "sh", "-c", "mount -t tmpfs none /mnt"]).status === 0;

describeWith({ "mount namespaces": mounts }, "a hostile disk", () => {
  /** Runs a script with mounts of its own. Root's power to ignore modes is dropped for the command. */
  function inNamespace(p, script: string) {
    const agentcc = `agentcc() { setpriv --bounding-set=-dac_override,-dac_read_search "$NODE" "$BIN" "$@"; }`;
    const env = { ...p.env, NODE: process.execPath, BIN: bin };
    const { stdout, stderr } = spawnSync("unshare", [UNSHARE, "sh", "-c", `${agentcc}\n${script}`], {
      cwd: p.dir,
      env,
      encoding: "utf8",
    });
    expect(stderr).toBe("");
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  test("when it fills up, the output stays as it was, and the next compile completes", async () => {
    const p = project({ ...sources(0), ...theirs, "small/keep": "" });
    p.run("compile");
    moveTo(p, 1);
    const [full, freed] = inNamespace(
      p,
      `mount -t tmpfs -o size=1m none small && cp -r .claude .claude-src small/ && cd small
      head -c 20000 /dev/zero > room; cat /dev/zero > filler 2>/dev/null; rm room
      agentcc compile --json; cp -r .claude ../when-full
      rm filler; agentcc compile --json; cp -r .claude ../when-freed`,
    );
    expect(full.diagnostics).toMatchObject([
      { code: "io-error", message: expect.stringContaining("the disk is full") },
    ]);
    expect(readFiles(p.path("when-full"))).toEqual(await cleanOutput(0));
    expect(freed).toMatchObject({ ok: true, diagnostics: [] });
    expect(readFiles(p.path("when-freed"))).toEqual(await cleanOutput(1));
  });

  test.each([
    ["mounted read-only", "mount --bind -o ro .claude .claude", "umount .claude"],
    ["a read-only folder", "chmod 555 .claude", "chmod 755 .claude"],
    ["read-only in part", "chmod 555 .claude/skills", "chmod 755 .claude/skills"],
  ])("an output that is %s stays as it was", async (_, close, open) => {
    const p = project({ ...sources(0), ...theirs });
    p.run("compile");
    moveTo(p, 1);
    const [refused, allowed] = inNamespace(
      p,
      `${close}; agentcc compile --json; ${open}; cp -r .claude kept; agentcc compile --json`,
    );
    expect(refused.diagnostics).toMatchObject([{ code: "io-error" }]);
    expect(p.files("kept")).toEqual(await cleanOutput(0));
    expect(allowed).toMatchObject({ ok: true, diagnostics: [] });
  });

  test("a read-only project that is up to date passes", () => {
    const p = project(sources(0));
    p.run("compile");
    p.remove(".agentcc");
    const [result] = inNamespace(p, 'mount --bind -o ro "$PWD" "$PWD"; cd "$PWD"; agentcc compile --json');
    expect(result).toMatchObject({ ok: true, diagnostics: [] });
  });

  test.each([".claude-src/agents/qa/intro.md", ".claude-src/agents/qa"])("an unreadable %s is named", (file) => {
    const p = project(agent("qa"));
    const [result] = inNamespace(p, `chmod 0 ${file}; agentcc compile --json; chmod 755 ${file}`);
    expect(places(result)).toEqual([`unreadable-file ${file}`]);
  });
});
