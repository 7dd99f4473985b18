import { compareBuilds } from "../compare-builds.mjs";
import { compileRuns } from "../compile-runs.mjs";
import { printTable } from "../measure.mjs";
import { workload } from "../workload.mjs";

export function run({ against }) {
  if (against) return compareBuilds(against);
  const rows = ["frontmatter", "auto"].flatMap((preload) =>
    [18, 200, 2000].map((count) => {
      const ours = compileRuns(workload(count), preload, count > 200 ? 5 : 11);
      const times = [ours.first(), ours.unchanged(), ours.oneEdit(), ours.skillEdit(), ours.fieldEdit()].map(
        ({ text }) => text,
      );
      return [count, preload, ...times, ours.memory(), preload === "auto" ? "" : ours.bare().text];
    }),
  );
  printTable(
    "Compile, as a ratio to `node -e 0`",
    ["Agents", "preload", "First", "Unchanged", "One edit", "Of a skill", "Of a field", "Peak memory", "Bare script"],
    rows,
  );
}
