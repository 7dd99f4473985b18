import { compareBuilds } from "../compare-builds.mjs";
import { compileRuns } from "../compile-runs.mjs";
import { printTable } from "../measure.mjs";
import { installPeers } from "../peers.mjs";
import { workload } from "../workload.mjs";

export function run({ peers, against }) {
  if (against) return compareBuilds(against);
  const others = peers ? installPeers() : [];
  const rows = [];
  const comparisons = [];
  for (const preload of ["frontmatter", "auto"]) {
    for (const count of [18, 200, 2000]) {
      const work = workload(count);
      const runs = count > 200 ? 5 : 11;
      const ours = compileRuns(work, preload, runs);
      const times = [ours.first(), ours.unchanged(), ours.oneEdit()].map(({ text }) => text);
      rows.push([count, preload, ...times, ours.memory()]);
      if (preload !== "frontmatter" || count === 200) continue;
      comparisons.push(
        [count, "agentcc", times[0], times[1]],
        [count, "a script that only reads, renders and writes", ours.bare().text, ""],
      );
      for (const { label, measure } of others) {
        const { first, unchanged } = measure(work, count > 200 ? 3 : 5);
        comparisons.push([count, label, first.text, unchanged.text]);
      }
    }
  }
  printTable(
    "Compile, as a ratio to `node -e 0`",
    ["Agents", "preload", "First", "Unchanged", "One edit", "Peak memory"],
    rows,
  );
  printTable("The same work, done by others", ["Agents", "Tool", "First", "Unchanged"], comparisons);
}
