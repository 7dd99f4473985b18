// The checks that look beyond one spec.

import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import type { Nodes } from "./nodes.js";
import type { NameReference, SpecStore } from "./spec-store.js";

/** `names` and every workflow that they run, with an error for each call that closes a cycle. */
export function withCallees(specs: SpecStore, nodes: Nodes, names: Iterable<string>): Result<Set<string>> {
  const found = new Collector();
  const seen = new Set<string>();
  const callees = (name: string): NameReference[] =>
    specs.outline(name).calls.filter((call) => {
      const { kind, missing } = nodes.resolve(call.name, call.kind);
      return kind === "workflow" && !missing;
    });
  // A stack of its own, since a chain of workflows can be longer than the call stack is deep.
  const path = new Map<string, NameReference[]>();
  const stack: string[] = [];
  const enter = (name: string): void => {
    if (seen.has(name)) return;
    seen.add(name);
    stack.push(name);
    path.set(name, callees(name));
  };
  for (const first of names) {
    enter(first);
    for (let name = stack.at(-1); name !== undefined; name = stack.at(-1)) {
      const call = path.get(name)?.shift();
      if (!call) path.delete(stack.pop() as string);
      else if (!path.has(call.name)) enter(call.name);
      else {
        const cycle = [...stack.slice(stack.indexOf(call.name)), call.name].join(" → ");
        const help = "Remove one of these calls. To repeat work, use `go back to task N (at most 3 times)`.";
        found.add(diagnostic("spec-cycle", `workflows call each other in a cycle: ${cycle}`, call.place, help));
      }
    }
  }
  return found.result(seen);
}

/** Checks that the hooks of a spec can ever fire. */
export async function checkTriggers(specs: SpecStore, nodes: Nodes, name: string): Promise<Diagnostic[]> {
  const { file, schedule, workflow } = specs.outline(name).hooks;
  const found: Diagnostic[] = [];
  if (file && /^(?:[/\\~]|[A-Za-z]:|\.\.\/)/.test(file.name)) {
    const help = "Write the glob relative to the project, as in inbox/*.md.";
    found.push(diagnostic("spec-frontmatter", "this glob lies outside the project", file.place, help));
  }
  if (workflow?.name === name) {
    found.push(
      diagnostic(
        "spec-cycle",
        "this hook would start the workflow after itself",
        workflow.place,
        "Name another workflow.",
      ),
    );
  } else if (workflow && !specs.workflows.has(workflow.name)) {
    found.push(
      nodes.missing(nodes.resolve(workflow.name, "workflow"), workflow, "`agentcc workflow list` shows them all."),
    );
  }
  if (schedule) {
    const { CronPattern } = await import("croner");
    try {
      new CronPattern(schedule.name);
    } catch (error) {
      const message = `this is not a schedule: ${(error as Error).message.replace(/^CronPattern: |\.$/g, "")}`;
      found.push(
        diagnostic("spec-frontmatter", message, schedule.place, 'Write a cron pattern, such as "0 9 * * 1-5".'),
      );
    }
  }
  return found;
}
