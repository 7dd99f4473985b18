import { hasErrors } from "../../diagnostics/diagnostic.js";
import { type Paint, plural, printable } from "../../diagnostics/terminal-text.js";
import {
  type Change,
  type SourceMove,
  type UpdateOptions,
  type UpdateResult,
  update,
} from "../../features/update/update.js";
import { Disk } from "../../fs/disk.js";
import { writesNothing } from "../../pipeline/job.js";
import { findRoot } from "../../project/packages.js";
import { paintDiff } from "../changes.js";
import type { Call, Outcome } from "../command.js";
import { type SourceCall, sourceFlags } from "../source-flags.js";

const COLOURS = { added: "green", changed: "yellow", removed: "red" } as const;

export async function run(
  call: Call<SourceCall & Pick<UpdateOptions, "check" | "dryRun" | "diff" | "strict">>,
): Promise<Outcome> {
  const { paint } = call;
  const { check, dryRun, diff, strict } = call.options;
  const result = await update(call.root(lockFolder), {
    target: call.args[0],
    check,
    dryRun,
    diff,
    strict,
    ...sourceFlags(call),
  });
  const { diagnostics, ...data } = result;
  const lines = [
    ...data.sources.flatMap((move) => [heading(move, paint), ...rows(move.changes, paint)]),
    ...(data.pluginSkills.length > 0 ? [paint("bold", "plugins"), ...rows(data.pluginSkills, paint)] : []),
    ...(data.diff ? ["", paintDiff(data.diff, paint)] : []),
    conclusion(result, writesNothing(call.options)),
  ];
  return { diagnostics, data, text: lines.join("\n"), essential: diff };
}

/** A monorepo has one lock, at its root. */
function lockFolder(project: string): string {
  const disk = new Disk(project);
  return disk.real(findRoot(disk)?.dir ?? ".");
}

function heading({ name, from, to }: SourceMove, paint: Paint): string {
  const [old, now] = [from?.slice(0, 8), to.slice(0, 8)];
  const state = from === to ? `${now}, unchanged` : old ? `${old} → ${now}` : `${now}, new`;
  return `${paint("bold", printable(name))}  ${state}`;
}

function rows(changes: Change[], paint: Paint): string[] {
  return changes.map(
    ({ action, kind, id }) => `${paint(COLOURS[action], action.padStart(9))} ${kind} ${printable(id)}`,
  );
}

function conclusion({ diagnostics, files, outputs, sources }: UpdateResult, preview: boolean): string {
  if (hasErrors(diagnostics)) return "The lock was not moved.";
  if (files.length === 0)
    return sources.length > 0
      ? "Up to date."
      : "Nothing to move: folders are read as they are, and no plugin skill changed.";
  if (preview) return `Nothing was written. The new pins would change ${plural(outputs.length, "output file")}.`;
  return outputs.length > 0
    ? `Moved the lock. Run \`agentcc compile\` to rebuild ${plural(outputs.length, "file")}.`
    : "Moved the lock. No output changes.";
}
