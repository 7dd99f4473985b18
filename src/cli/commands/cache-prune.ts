import { join } from "node:path";
import { plural, printable } from "../../diagnostics/terminal-text.js";
import { LOCK_FILE } from "../../project/lockfile.js";
import { pruneCache } from "../../project/sources/prune.js";
import type { Call, Outcome } from "../command.js";
import { rootOrFolder } from "../inspection.js";

export async function run(call: Call<{ dryRun?: boolean }>): Promise<Outcome> {
  const dryRun = call.options.dryRun === true;
  const pruned = await pruneCache(join(rootOrFolder(call), LOCK_FILE), dryRun);
  const { cache, removed, kept } = pruned;
  const freed = removed.reduce((sum, { bytes }) => sum + bytes, 0);
  const commits = plural(removed.length, "commit");
  const lines = [
    ...removed.map(
      ({ name, commit, bytes }) =>
        `${call.paint("red", "  remove")} ${printable(name)} ${commit.slice(0, 8)}  ${size(bytes)}`,
    ),
    removed.length === 0
      ? `Nothing to remove from ${printable(cache)}.`
      : dryRun
        ? `Nothing was removed. Removing ${commits} from ${printable(cache)} would free ${size(freed)}.`
        : `Removed ${commits} from ${printable(cache)}, and freed ${size(freed)}.`,
    ...(kept.pinned > 0 ? [`Kept ${plural(kept.pinned, "commit")} that a project pins.`] : []),
    ...(kept.inUse > 0 ? [`Kept ${plural(kept.inUse, "commit")} that another process is reading.`] : []),
  ];
  return { data: { ...pruned, freed }, text: lines.join("\n") };
}

function size(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
