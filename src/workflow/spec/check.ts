import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { type Declarations, declare } from "./check-declarations.js";
import { checkTest, checkValue } from "./check-expression.js";
import { destination, type Flow, reportEnd, reportUnset } from "./check-flow.js";
import { findGroups, indexesOf, scopeInGroup } from "./check-parallel.js";
import type { Scope } from "./check-path.js";
import { refuseSecret } from "./check-secrets.js";
import { checkInput, checkReturn } from "./check-task.js";
import { typesFromUse } from "./clarify/types-from-use.js";
import { dependsOn, type Facts, join, NO_FACTS, retain, rootKey, rootName } from "./facts.js";
import type { Findings } from "./findings.js";
import { lifetimes } from "./lifetimes.js";
import type { Exit, Given, Group, Program, Rescue, Step, Target, Variable } from "./program.js";
import { convert, inputType } from "./signature.js";
import { type Branch, branchesOf, isRescued, type Spec, type Task } from "./spec.js";
import { filter, includes, isNullish, NULL, STRING, type Type } from "./types.js";

/** What is known at a task, whichever path led to it. */
interface State {
  /** A bit for each variable that is set. */
  set: bigint;
  facts: Facts;
}

interface Context extends Declarations, Flow {
  targets: (Target | undefined)[];
  inputs: Map<string, Type>;
  groups: (Group | undefined)[];
  bits: Map<Variable, bigint>;
}

interface Visit {
  step: Step;
  onward: [index: number, state: State][];
  widened: boolean;
  /** What the step is given, and then each other step of a group that it starts. */
  given: Given[];
}

interface Settled extends Omit<Visit, "onward"> {
  state: State;
  diagnostics: Diagnostic[];
}

/**
 * Checks names, types and every path through the tasks. `targets` holds each task's node, by the task's index.
 * The program is fit to generate only if `findings` has no error afterwards.
 */
export function checkSpec(findings: Findings, spec: Spec, targets: (Target | undefined)[]): Program {
  const { tasks } = spec;
  const inputs = new Map(spec.inputs.map((port) => [port.name.text, inputType(port)]));
  const indexes = new Map(tasks.map((task, index) => [task.number, index]));
  const declared = declare(findings, tasks, targets, inputs, typesFromUse(spec, targets));
  const bits = new Map([...declared.variables.values()].map((variable, index) => [variable, 1n << BigInt(index)]));
  const groups = findGroups(findings, spec, indexes);
  const context = { findings, spec, targets, inputs, indexes, groups, bits, ...declared };

  let facts = NO_FACTS;
  for (const variable of context.variables.values()) {
    const given = inputs.get(variable.name);
    if (given) facts = assigned(facts, variable, given);
  }
  const reached = settle(context, { set: 0n, facts });
  // A jump to no task was probably meant for the task that nothing reaches.
  const dangling = tasks.some((task) => branchesOf(task).some((branch) => "to" in branch && !indexes.has(branch.to)));
  const visits = tasks.map((task, index) => {
    const known = reached[index];
    if (!known && reached[index - 1] && !spec.partial && !dangling) {
      findings.report(
        "spec-unreachable",
        `no path leads to task ${task.number}`,
        task.heading,
        "Send a branch to it, or remove it.",
      );
    }
    for (const entry of known?.diagnostics ?? []) findings.diagnostics.push(entry);
    return known ?? visit(context, index, { set: -1n, facts: NO_FACTS }, false);
  });
  const steps = visits.map(({ step }, index) => {
    const first = step.group?.first ?? index;
    return { ...step, ...visits[first]?.given[index - first] };
  });
  return { spec, steps, variables: [...context.variables.values()], needsCasts: visits.some(({ widened }) => widened) };
}

/** Visits the reachable tasks, going round loops until the state stops changing. Returns the last visit to each. */
function settle(context: Context, entry: State): (Settled | undefined)[] {
  const { findings, spec, indexes } = context;
  const reported = findings.diagnostics.length;
  const until = lifetimes(spec.tasks, indexes);
  const settled: (Settled | undefined)[] = [];
  const arrivals = spec.tasks.map((_, index): State[] => (index === 0 ? [entry] : []));
  for (let index = 0; index < arrivals.length; ) {
    const known = settled[index]?.state;
    const others = arrivals[index]?.splice(0) ?? [];
    const first = known ?? others.pop();
    const set = others.reduce((common, other) => common & other.set, first?.set ?? 0n);
    // Carrying facts that nothing will read would make a long spec quadratic.
    const live = retain(first?.facts ?? NO_FACTS, (key) => (until.get(rootName(key)) ?? -1) >= index);
    const facts = join(
      live,
      others.map((other) => other.facts),
    );
    let next = index + 1;
    if (first && (known?.set !== set || known.facts !== facts)) {
      const { onward, ...visited } = visit(context, index, { set, facts }, true);
      // Only the last visit has the final state, so only its diagnostics are kept.
      settled[index] = { state: { set, facts }, diagnostics: findings.diagnostics.splice(reported), ...visited };
      for (const [to, state] of onward) {
        arrivals[to]?.push(state);
        next = Math.min(next, to);
      }
    }
    index = next;
  }
  return settled;
}

function visit(context: Context, index: number, entry: State, reached: boolean): Visit {
  const { findings, spec, inputs, variables, bits } = context;
  const task = spec.tasks[index] as Task;
  const group = context.groups[index];
  const reads = new Set<string>();
  const onward: Visit["onward"] = [];
  let widened = false;
  const secrets = spec.header.secrets.map(({ text }) => text);
  const scopeAt = ({ set }: State, at = index): Scope => ({
    findings,
    inputs,
    variables,
    secrets,
    partial: spec.partial,
    read(variable, word) {
      reads.add(variable.name);
      if (!variable.fromInput && (set & (bits.get(variable) ?? 0n)) === 0n) reportUnset(context, variable, at, word);
    },
    widened() {
      widened = true;
    },
  });

  // The first step of a group starts them all. Each then takes its turn to deal with its own failure.
  const started = !group ? [index] : index === group.first ? indexesOf(group) : [];
  const given = started.map((at) => {
    const scope = group ? scopeInGroup(spec, scopeAt(entry, at), group, at) : scopeAt(entry);
    return checkInput(scope, spec.tasks[at] as Task, context.targets[at], entry.facts);
  });
  const before = started.reduce(
    (state, at) => (isRescued(spec.tasks[at] as Task) ? state : withOutput(context, state, at)),
    entry,
  );
  const after = isRescued(task) ? withOutput(context, before, index) : before;

  const exit = (branch: Branch, scope: Scope, state: State): Exit => {
    if (branch.kind === "return")
      return { kind: "return", values: checkReturn(scope, spec.outputs, branch.values, branch, state.facts) };
    if (branch.kind === "fail") {
      const message = checkValue(scope, branch.message, state.facts);
      refuseSecret(findings, message, branch.message, "stored as the run's error");
      return { kind: "fail", message: convert(findings, message, STRING, "a failure's message", branch.message) };
    }
    const to = destination(context, index, branch);
    if (to === undefined || to === spec.tasks.length) {
      if (to !== undefined && reached && spec.outputs.length > 0 && !spec.partial) reportEnd(findings, task, branch);
      return { kind: "return", values: [] };
    }
    onward.push([to, state]);
    if (branch.kind !== "back") return { kind: "goto", index: to };
    return {
      kind: "goto",
      index: to,
      limit: branch.limit,
      otherwise: branch.otherwise && exit(branch.otherwise, scope, state),
    };
  };
  const choose = (): Step["next"] => {
    const scope = scopeAt(after);
    if (task.next.kind !== "fork") return exit(task.next, scope, after);
    const { test, decides, ifTrue, ifFalse } = task.next;
    const { value, yes, no } = decides
      ? { value: undefined, yes: after.facts, no: after.facts }
      : checkTest(scope, test, after.facts);
    const take = (branch: Branch, facts: Facts): Exit => exit(branch, scope, { set: after.set, facts });
    return { kind: "choice", test: value, ifTrue: take(ifTrue, yes), ifFalse: take(ifFalse, no) };
  };
  const output = outputAt(context, index);
  const recover = (): Rescue => {
    const rescue: Rescue = { readsError: false, clears: output !== undefined && mayBeCleared(output.type) };
    // In a `catch`, TypeScript allows that the assignment in the `try` may have happened.
    let state = group ? before : { set: before.set, facts: join(before.facts, [after.facts]) };
    if (output && rescue.clears) state = withVariable(context, state, output.variable, NULL);
    const error = variables.get("error");
    if (error?.failure) state = withVariable(context, state, error, error.type);
    const usual = scopeAt(state);
    const read: Scope["read"] = (variable, at) => {
      if (variable.failure) rescue.readsError = true;
      else usual.read(variable, at);
    };
    for (const name of ["onTimeout", "onError"] as const)
      rescue[name] = task[name] && exit(task[name], { ...usual, read }, state);
    return rescue;
  };
  const next = choose();
  const rescue = isRescued(task) ? recover() : undefined;
  return {
    step: { task, target: context.targets[index], input: [], output, group, rescue, next, reads },
    given,
    onward,
    widened,
  };
}

function mayBeCleared(type: Type): boolean {
  return includes(type, "null") || includes(type, "unknown");
}

function outputAt({ spec, variables, outputs }: Context, index: number): Step["output"] {
  const name = spec.tasks[index]?.output?.name.text;
  const [variable, type] = [name === undefined ? undefined : variables.get(name), outputs[index]];
  return variable && type && { variable, type };
}

function withOutput(context: Context, state: State, index: number): State {
  const output = outputAt(context, index);
  return output ? withVariable(context, state, output.variable, output.type) : state;
}

function withVariable({ bits }: Context, { set, facts }: State, variable: Variable, type: Type): State {
  return { set: set | (bits.get(variable) ?? 0n), facts: assigned(facts, variable, type) };
}

/** Setting a variable forgets what was known of it, and shows whether it can be null. */
function assigned(facts: Facts, variable: Variable, type: Type): Facts {
  const rest = retain(facts, (known) => !dependsOn(known, variable.name));
  if (variable.type === type || variable.type.kind !== "union") return rest;
  const left =
    type === NULL ? NULL : filter(variable.type, (member) => !isNullish(member) || includes(type, member.kind));
  return new Map(rest).set(rootKey("variable", variable.name), left);
}
