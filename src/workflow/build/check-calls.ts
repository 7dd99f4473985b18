// The checks that look beyond one spec.

import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { cronProblem, isTimeZone } from "../schedule.js";
import type { Nodes } from "./nodes.js";
import type { NameReference, Outline, SpecStore } from "./spec-store.js";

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

/** Checks that the triggers of a spec can ever fire. */
export async function checkTriggers(specs: SpecStore, nodes: Nodes, name: string): Promise<Diagnostic[]> {
  const { file, workflow } = specs.outline(name).triggers;
  const found: Diagnostic[] = [];
  if (file && /^(?:[/\\~]|[A-Za-z]:|\.\.\/)/.test(file.name)) {
    const help = "Write the glob relative to the project, as in inbox/*.md.";
    found.push(diagnostic("spec-frontmatter", "this glob lies outside the project", file.place, help));
  }
  if (workflow?.name === name) {
    found.push(
      diagnostic(
        "spec-cycle",
        "this trigger would start the workflow after itself",
        workflow.place,
        "Name another workflow.",
      ),
    );
  } else if (workflow && !specs.workflows.has(workflow.name)) {
    found.push(
      nodes.missing(nodes.resolve(workflow.name, "workflow"), workflow, "`agentcc workflow list` shows them all."),
    );
  }
  return [...found, ...(await checkSchedule(specs.outline(name).triggers))];
}

async function checkSchedule({ schedule, timezone, overlap }: Outline["triggers"]): Promise<Diagnostic[]> {
  const problem = (message: string, { place }: NameReference, help: string): Diagnostic[] => [
    diagnostic("spec-frontmatter", message, place, help),
  ];
  if (!schedule) {
    const [key, stray] = timezone ? ["timezone", timezone] : ["overlap", overlap];
    return stray
      ? problem(`\`${key}\` holds only for a schedule`, stray, 'Add one, such as `schedule: "0 9 * * *"`.')
      : [];
  }
  // Only newer versions of Node take an offset, which also knows nothing of summer time.
  if (timezone && (/^[-+]/.test(timezone.name) || !isTimeZone(timezone.name))) {
    const zones = Intl.supportedValuesOf("timeZone");
    const city = zones.find((zone) =>
      zone.toLowerCase().endsWith(`/${timezone.name.toLowerCase().replaceAll(" ", "_")}`),
    );
    const help = city
      ? `Write ${city}.`
      : didYouMean(timezone.name, zones, "Write a name such as Europe/Berlin or UTC.");
    return problem(`"${timezone.name}" is not a time zone`, timezone, help);
  }
  const { Cron, CronPattern } = await import("croner");
  try {
    new CronPattern(schedule.name);
    if (new Cron(schedule.name, { timezone: timezone?.name }).nextRun()) return [];
  } catch (error) {
    const message = `this is not a schedule: ${cronProblem(error)}`;
    return problem(message, schedule, 'Write a cron pattern, such as "0 9 * * 1-5".');
  }
  const help = "No date to come matches it. The fields are minute, hour, day, month and weekday.";
  return problem("this schedule never fires", schedule, help);
}
