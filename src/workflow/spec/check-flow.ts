// What can be wrong with the way from one task to another.

import type { Findings, Word } from "./findings.js";
import type { Variable } from "./program.js";
import { type Branch, isRescued, type Spec, type Task } from "./spec.js";
import { brief } from "./type-text.js";

export interface Flow {
  findings: Findings;
  spec: Spec;
  /** The index of each task, by its number. */
  indexes: Map<number, number>;
}

/** The index of the task that a branch leads to. Undefined if there is no such task. */
export function destination({ findings, spec, indexes }: Flow, from: number, branch: Branch): number | undefined {
  if (branch.kind !== "jump" && branch.kind !== "back") return from + 1;
  const to = indexes.get(branch.to);
  if (to === undefined) {
    const help = `The tasks go from ${spec.tasks[0]?.number} to ${spec.tasks.at(-1)?.number}.`;
    findings.report("spec-bad-jump", `there is no task ${branch.to}`, branch, help);
  } else if (branch.kind === "jump" && to <= from) {
    const help = `A loop needs a bound: write \`go back to task ${branch.to} (at most 3 times)\`.`;
    findings.report("spec-bad-jump", `task ${branch.to} does not come after this one`, branch, help);
  } else if (branch.kind === "back" && to > from) {
    findings.report(
      "spec-bad-jump",
      `task ${branch.to} comes after this one`,
      branch,
      `Write \`continue to task ${branch.to}\`.`,
    );
  }
  return to;
}

export function reportUnset({ findings, spec }: Flow, variable: Variable, index: number, at: Word): void {
  const isLater = variable.setBy.every((setter) => setter >= index);
  if (spec.partial && !isLater) return;
  const message = `"${variable.name}" is not set on every path to task ${spec.tasks[index]?.number}`;
  findings.report("spec-unset-variable", message, at, whyUnset(spec, variable, index, isLater));
}

function whyUnset({ tasks }: Spec, { setBy, failure, type }: Variable, index: number, isLater: boolean): string {
  if (failure) return "It is set only on the way from an **On error:** or **On timeout:** branch.";
  const failing = setBy.find((setter) => setter <= index && isRescued(tasks[setter] as Task));
  if (failing !== undefined)
    return `Task ${tasks[failing]?.number} does not set it when it fails. Declare it as \`${brief(type)} | null\`, which a failure makes null, or set it on that path too.`;
  const numbers = setBy.slice(0, 5).map((setter) => tasks[setter]?.number);
  const setters = `${numbers.length > 1 ? "tasks" : "task"} ${numbers.join(", ")}`;
  return isLater
    ? `It is set only later, by ${setters}.`
    : `It is set by ${setters}, which a branch can skip. Set it on the other path too, or return earlier.`;
}

export function reportEnd(findings: Findings, task: Task, branch: Branch): void {
  const message = `the workflow can end after task ${task.number} without returning its outputs`;
  findings.report("spec-missing-output", message, branch, "End this path with a return that lists them.");
}
