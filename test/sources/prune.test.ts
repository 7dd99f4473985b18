import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { places, project, scratch } from "../support/project.js";
import { agent, CONFIG, LOCK, repository, user } from "./repository.js";

const QA = (text: string) => ({ "agents/qa.md": agent("qa", text) });

test("update --check fails while a pin is behind, and writes nothing", () => {
  const source = repository(QA("One."));
  const p = user(source.url);
  expect(places(p.json("update", "--check"))).toContain(`pin-behind ${LOCK}`);
  p.run("compile");
  expect(p.run("update", "--check").status).toBe(0);
  source.commit({ "README.md": "Changes no output.\n" });
  const before = p.files();
  expect(p.json("update", "--check")).toMatchObject({ status: 1, diagnostics: [{ code: "pin-behind" }] });
  expect(p.files()).toEqual(before);
});

function sharingCache(url: string) {
  const cache = scratch();
  return {
    open: () => project({ [CONFIG]: `sources: [${url}]\nagents: [qa]\n` }, { AGENTCC_CACHE_DIR: cache }),
    cached: () =>
      fs
        .readdirSync(path.join(cache, "sources"))
        .map((name) => name.slice(-40))
        .sort(),
  };
}

test("cache prune removes only what no known project pins, even in a lock with a conflict", () => {
  const source = repository(QA("One."));
  const { open, cached } = sharingCache(source.url);
  const [old, moving] = [open(), open()];
  expect(old.json("cache", "prune")).toMatchObject({ status: 0, removed: [] });
  old.run("compile");
  old.write({ [LOCK]: `<<<<<<< ours\n${old.read(LOCK)}=======\n>>>>>>> theirs\n` });
  const second = source.commit(QA("Two."));
  moving.run("compile");
  const third = source.commit(QA("Three."));
  moving.run("update");

  expect(moving.json("cache", "prune", "--dry-run").removed).toMatchObject([{ commit: second }]);
  expect(cached()).toHaveLength(3);
  expect(moving.run("cache", "prune").stdout).toMatch(/Removed 1 commit from .*, and freed 1 kB\.\nKept 2 commits/);
  expect(cached()).toEqual([source.first, third].sort());
  fs.rmSync(old.dir, { recursive: true });
  moving.run("cache", "prune");
  expect(cached()).toEqual([third]);
});

test("cache prune keeps a commit for as long as another process reads it", async () => {
  const { open, cached } = sharingCache(repository(QA("One.")).url);
  const [reader, pruner] = [open(), open()];
  const { child, done } = reader.start("compile", "--watch");
  await vi.waitFor(() => expect(reader.exists(LOCK)).toBe(true), { timeout: 30_000 });
  reader.write({ [CONFIG]: "version: 1\n" });
  await vi.waitFor(() => expect(reader.exists(LOCK)).toBe(false), { timeout: 30_000 });
  expect(pruner.json("cache", "prune")).toMatchObject({ removed: [], kept: { pinned: 0, inUse: 1 } });
  child.kill("SIGKILL");
  await done;
  pruner.run("cache", "prune");
  expect(cached()).toEqual([]);
});
