import { COMMAND_RESULT, isBuiltin, STEP_FAILURE } from "./builtins.js";
import { KEYWORDS } from "./expression.js";
import type { Findings, Word } from "./findings.js";
import { checkFieldName } from "./parse-type.js";
import type { Target, Variable } from "./program.js";
import { difference } from "./signature.js";
import { declaredResult, isRescued, type Task } from "./spec.js";
import { brief, typeText } from "./type-text.js";
import {
  fieldOf,
  filter,
  fits,
  includes,
  isNullish,
  same,
  type Type,
  UNCHECKED,
  UNKNOWN,
  union,
  withoutNull,
} from "./types.js";

export interface Declarations {
  variables: Map<string, Variable>;
  /** The type of each task's output, by the task's index. */
  outputs: (Type | undefined)[];
}

/** Types each task's output. Tasks that set the same variable must agree on its type, apart from null. */
export function declare(
  findings: Findings,
  tasks: Task[],
  targets: (Target | undefined)[],
  inputs: Map<string, Type>,
  likelyType: (name: string) => Type,
): Declarations {
  const variables = new Map<string, Variable>();
  const outputs = tasks.map((task, index) => {
    if (task.loop) checkName(findings, task.loop.item);
    if (!task.output) return undefined;
    const { name } = task.output;
    checkName(findings, name);
    const type = outputOf(findings, task, name, task.output.type, targets[index], likelyType);
    const input = inputs.get(name.text);
    const variable = variables.get(name.text) ?? {
      name: name.text,
      type: input ?? type,
      setBy: [],
      fromInput: !!input,
    };
    if (same(withoutNull(variable.type), withoutNull(type))) {
      if (variable.type !== type)
        variable.type = type === UNCHECKED ? type : union([variable.type, filter(type, isNullish)]);
    } else {
      const origin = variable.fromInput ? "an input" : `the output of task ${tasks[variable.setBy[0] ?? 0]?.number}`;
      const message = `"${name.text}" is already ${origin}, of type ${brief(variable.type)}`;
      findings.report("spec-type-mismatch", message, name, "Give this output another name, or the same type.");
      variable.type = UNCHECKED;
    }
    variable.setBy.push(index);
    variables.set(name.text, variable);
    return type;
  });
  const rescued = tasks.flatMap((task, index) => (isRescued(task) ? [index] : []));
  // The spec's own variable of that name wins.
  if (rescued.length > 0 && !variables.has("error") && !inputs.has("error"))
    variables.set("error", { name: "error", type: STEP_FAILURE, setBy: rescued, fromInput: false, failure: true });
  return { variables, outputs };
}

function checkName(findings: Findings, name: Word): void {
  checkFieldName(findings, name, false);
  if (name.text !== "inputs" && !KEYWORDS.has(name.text.toLowerCase())) return;
  findings.report("spec-name", `"${name.text}" is a reserved word`, name, "Choose another name.");
}

function outputOf(
  findings: Findings,
  task: Task,
  name: Word,
  declared: Type | undefined,
  target: Target | undefined,
  likelyType: (name: string) => Type,
): Type {
  const looped = task.loop !== undefined;
  const each = declaredResult(task);
  if (looped && declared && !each && !includes(declared, "unchecked")) {
    const help = `Declare the array, as in \`${name.text}: ${brief({ kind: "array", item: declared })}\`.`;
    findings.report("spec-type-mismatch", "a loop's output is an array, with one result for each item", name, help);
    return UNCHECKED;
  }
  const runs = task.action?.kind === "run";
  if (runs || target?.signature) {
    const source = target?.name ?? "a command";
    const output = runs ? COMMAND_RESULT : resultOf(target as Target, each);
    const actual: Type | undefined = output && looped ? { kind: "array", item: output } : output;
    if (!actual) {
      findings.report(
        "spec-type-mismatch",
        `${source} returns nothing`,
        name,
        "Remove **Output:**, or give it `## Outputs`.",
      );
    } else if (declared && !fits(actual, declared)) {
      const message = `${source} gives ${brief(actual)}, which does not fit the declared type`;
      const whole = each !== undefined && withoutNull(each).kind === "object";
      const help =
        runs && !whole
          ? `Leave out the type, and read \`${name.text}${looped ? "[0]" : ""}.stdout\`.`
          : isBuiltin(target, "http")
            ? `${whole ? difference(actual, declared) : ""} The JSON is the reply's \`body\`, as in \`${name.text}: { ok: boolean, body: { id: number } }\`.`.trim()
            : difference(actual, declared);
      findings.report("spec-type-mismatch", message, name, help);
    }
    return declared ?? actual ?? UNCHECKED;
  }
  if (target?.mcp) return declared ?? (looped ? { kind: "array", item: UNKNOWN } : UNKNOWN);
  // An existing function has schemas of its own. For anything else the type is needed to make one.
  const typed =
    target && target.kind !== "agent" && (!target.missing || target.kind === "workflow" || target.kind === "builtin");
  if (!declared && !typed && task.action) {
    const span = { start: name.end, end: name.end };
    const likely = typeText(likelyType(name.text));
    const question = {
      prompt: `What type is "${name.text}"?`,
      example: likely,
      proposals: [likely],
      late: true,
      span,
      before: ": ",
    };
    findings.ask(
      `the output "${name.text}" has no type`,
      name,
      `Write \`${name.text}: ${question.example}\`, or another type.`,
      question,
    );
  }
  return declared ?? UNCHECKED;
}

/** What one call gives. `http` checks the reply's body against whatever type is declared for it. */
function resultOf(target: Target, declared: Type | undefined): Type | undefined {
  const output = target.signature?.output;
  const reply = declared && withoutNull(declared);
  const body = reply?.kind === "object" && fieldOf(reply, "body");
  if (!body || !isBuiltin(target, "http") || output?.kind !== "object") return output;
  return {
    ...output,
    fields: output.fields.map((field) => (field.name === "body" ? { ...field, type: body } : field)),
  };
}
