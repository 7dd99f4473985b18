import path from "node:path";
import { compileCases } from "./compile-runs.mjs";
import { bin, median, peakMemory, printTable, timeNode } from "./measure.mjs";
import { workload } from "./workload.mjs";

/** Times this build and those of other checkouts in turn, so that a change in the machine's load hits all alike. */
export function compareBuilds(checkouts) {
  const bins = [bin, ...checkouts.map((dir) => path.resolve(dir, "dist/agentcc.cjs"))];
  const rows = [];
  for (const count of [18, 200, 2000]) {
    const work = workload(count);
    const builds = bins.map((file) => compileCases(work, "auto", file));
    for (const name of ["first", "unchanged", "oneEdit"]) {
      const times = builds.map(() => []);
      for (let run = 0; run < (count > 200 ? 7 : 21); run++) {
        for (const turn of builds.keys()) {
          const index = (turn + run) % builds.length;
          const { args, cwd, before } = builds[index];
          before[name](run % count);
          times[index].push(timeNode(args, cwd));
        }
      }
      rows.push([count, name, ...times.map((list) => `${Math.round(median(list))} ms`)]);
    }
    for (const { before } of builds) before.first();
    rows.push([count, "peak memory", ...builds.map(({ args, cwd }) => `${peakMemory(args, cwd)} MB`)]);
  }
  printTable("Compile, by build", ["Agents", "Case", "This build", ...checkouts], rows);
}
