import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { bin, compare, discard, peakMemory, scratch, timeNode } from "./measure.mjs";
import { folderOf, projectFiles } from "./workload.mjs";

const BARE = [fileURLToPath(new URL("bare.cjs", import.meta.url))];

/** A project for one workload, the command that compiles it, and what to do before each case is timed. */
export function compileCases(work, preload, program = bin) {
  const cwd = scratch(projectFiles(work, preload));
  const args = [program, "compile", "--strict"];
  // Untimed: the very first compile after an install also writes V8's bytecode.
  timeNode(args, cwd);
  const before = {
    first() {
      for (const name of [".claude", ".agentcc"]) discard(path.join(cwd, name));
    },
    unchanged() {},
    oneEdit: (run) => fs.appendFileSync(path.join(cwd, folderOf(run), "workflow.md"), "One more step.\n"),
    skillEdit: (run) =>
      fs.appendFileSync(path.join(cwd, `.claude-src/skills/skill-${run}/SKILL.md`), "One more fact.\n"),
    fieldEdit(run) {
      const file = path.join(cwd, folderOf(run), "agent.yaml");
      fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("Handles", "Handles well"));
    },
  };
  return { args, cwd, before };
}

/** Ways to time `agentcc compile` on one workload. */
export function compileRuns(work, preload, runs) {
  const { args, cwd, before } = compileCases(work, preload);
  return {
    first: () => compare(args, { cwd, runs, before: before.first }),
    unchanged: () => compare(args, { cwd, runs }),
    oneEdit: () => compare(args, { cwd, runs, before: before.oneEdit }),
    skillEdit: () => compare(args, { cwd, runs, before: before.skillEdit }),
    fieldEdit: () => compare(args, { cwd, runs, before: before.fieldEdit }),
    bare: () => compare(BARE, { cwd, runs, before: before.first }),
    memory() {
      before.first();
      return `${peakMemory(args, cwd)} MB`;
    },
  };
}
