import type { Scope } from "./check-path.js";
import type { Findings, Span } from "./findings.js";
import type { Group } from "./program.js";
import { branchesOf, type Spec } from "./spec.js";

/** The group of each task that runs beside others, by the task's index. */
export function findGroups(
  findings: Findings,
  { tasks, partial }: Spec,
  indexes: ReadonlyMap<number, number>,
): (Group | undefined)[] {
  const report = (message: string, at: Span, help: string): void => findings.report("spec-parallel", message, at, help);
  // Each task points at an earlier one of its group, and the first at itself.
  const leaders = tasks.map((_, index) => index);
  const firstOf = (index: number): number => {
    while (leaders[index] !== index) index = leaders[index] = leaders[leaders[index] as number] as number;
    return index;
  };
  for (const [index, { parallel, number }] of tasks.entries()) {
    for (const other of parallel?.with ?? []) {
      const to = indexes.get(other);
      const at = parallel as Span;
      if (to === undefined) report(`there is no task ${other}`, at, "Name the task just above this one.");
      else if (other === number) report("a task cannot run beside itself", at, "Name the task just above this one.");
      else leaders[Math.max(firstOf(index), firstOf(to))] = Math.min(firstOf(index), firstOf(to));
    }
  }
  const groups: (Group | undefined)[] = tasks.map(() => undefined);
  for (const [index, task] of tasks.entries()) {
    const first = firstOf(index);
    if (first === index) continue;
    if (firstOf(index - 1) !== first) {
      const message = `task ${tasks[index - 1]?.number} stands between tasks that run side by side`;
      report(message, task.parallel ?? task.heading, "Move them next to each other, or add it to their group.");
      return tasks.map(() => undefined);
    }
    const group = groups[first] ?? { first, last: index };
    group.last = index;
    groups[first] = groups[index] = group;
  }

  const outputs = new Set<string>();
  for (const [index, task] of tasks.entries()) {
    const group = groups[index];
    for (const branch of branchesOf(task)) {
      const to = "to" in branch ? indexes.get(branch.to) : undefined;
      const first = to === undefined ? undefined : groups[to]?.first;
      if (first === undefined || first === to || (group?.first === first && to === index + 1)) continue;
      const help = `They start together: go to task ${tasks[first]?.number}, or to a task after them.`;
      report(`task ${tasks[to as number]?.number} is in the middle of tasks that run side by side`, branch, help);
    }
    if (!group) continue;
    const { action, next, output } = task;
    const last = tasks[group.last]?.number;
    if (!action && !partial) {
      report(
        `task ${task.number} has nothing to run beside the others`,
        task.heading,
        "Only a Node, Run, Ask or Wait can. Move this task before or after them.",
      );
    } else if (index < group.last && next.kind !== "continue") {
      const help = `Move the branch to task ${last}, which takes it once all have ended, or to a task after it.`;
      report(
        `task ${task.number} cannot branch while others run beside it`,
        next.kind === "fork" ? next.test : next,
        help,
      );
    }
    if (!output) continue;
    const key = `${group.first} ${output.name.text}`;
    if (outputs.has(key))
      report(
        `two tasks that run side by side set "${output.name.text}"`,
        output.name,
        "Give each output its own name.",
      );
    outputs.add(key);
  }
  return groups;
}

export function indexesOf({ first, last }: Group): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset);
}

/** The scope of one step of a group, which cannot see what the others set. */
export function scopeInGroup(spec: Spec, scope: Scope, { first, last }: Group, index: number): Scope {
  return {
    ...scope,
    read(variable, at) {
      const sibling = variable.failure
        ? undefined
        : variable.setBy.find((each) => each >= first && each <= last && each !== index);
      if (sibling === undefined) return scope.read(variable, at);
      const message = `"${variable.name}" comes from task ${spec.tasks[sibling]?.number}, which runs at the same time as this one`;
      scope.findings.report("spec-parallel", message, at, "Use it in a task after the group, or remove **Parallel:**.");
    },
  };
}
