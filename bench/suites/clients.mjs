// What five more clients cost, in the same run as Claude Code alone.
import fs from "node:fs";
import path from "node:path";
import { bin, discard, median, peakMemory, printTable, scratch, timeNode } from "../measure.mjs";
import { folderOf, projectFiles, workload } from "../workload.mjs";

const CONFIG = ".claude-src/config.yaml";
const SETS = [["claude"], ["claude", "codex", "copilot", "gemini", "opencode", "cursor"]];
const ARGS = [bin, "compile"];

const CASES = {
  First(cwd) {
    for (const name of fs.readdirSync(cwd)) if (name !== ".claude-src") discard(path.join(cwd, name));
  },
  Unchanged() {},
  "One edit": (cwd, run) => fs.appendFileSync(path.join(cwd, folderOf(run), "workflow.md"), "One more step.\n"),
};

export function run() {
  const files = projectFiles(workload(200), "auto");
  const projects = SETS.map((clients) => scratch({ ...files, [CONFIG]: `clients: [${clients}]\n${files[CONFIG]}` }));
  for (const cwd of projects) timeNode(ARGS, cwd);
  const rows = Object.entries(CASES).map(([name, before]) => {
    const runs = Array.from({ length: 11 }, (_, run) =>
      projects.map((cwd) => {
        before(cwd, run);
        return timeNode(ARGS, cwd);
      }),
    );
    const [one, six] = projects.map((_, index) => median(runs.map((times) => times[index])));
    return [name, `${Math.round(one)} ms`, `${Math.round(six)} ms`, `${(six / one).toFixed(1)}×`];
  });
  for (const cwd of projects) CASES.First(cwd);
  rows.push(["Peak memory", ...projects.map((cwd) => `${peakMemory(ARGS, cwd)} MB`), ""]);
  printTable("200 agents and 100 skills", ["Compile", "Claude Code", "Six clients", "Ratio"], rows);
}
