import type { Findings, Span } from "../findings.js";
import type { Program, Step } from "../program.js";
import { type Branch, branchesOf, type Port, type Task } from "../spec.js";
import type { TaskField } from "../task-fields.js";
import { keyText, quote } from "../type-text.js";
import { fits, mayBeNull, members, type Type, withoutNull } from "../types.js";
import { below, bullet } from "./insert.js";
import { type ErrorsIn, ROUND, type Topic, type Trial } from "./topic.js";

/** Where the values go: `opening` replaces `span`, and each value follows on a line that starts with `item`. */
interface List {
  span: Span;
  opening: string;
  item: string;
}

/** How many sources of one output are tried. Each round of tries checks the whole spec. */
const TRIES = 4;

/** The paths that end without the workflow's outputs. */
export function returnTopics(findings: Findings, program: Program, errorsIn: ErrorsIn): Topic[] {
  return program.steps.flatMap(({ task }, index) =>
    branchesOf(task)
      .filter(({ kind }) => kind !== "back")
      .flatMap((branch) =>
        errorsIn("spec-missing-output", branch)
          .slice(0, 1)
          .map((diagnostic) => ({
            diagnostic,
            round: ROUND.values,
            questions: (trial: Trial) => questions(findings, program, index, branch, trial),
          })),
      ),
  );
}

function questions(
  findings: Findings,
  program: Program,
  index: number,
  branch: Branch,
  trial: Trial,
): ReturnType<Topic["questions"]> {
  const { task } = program.steps[index] as Step;
  const field = [...task.fields.values()].find(
    ({ label, value }) => label.start <= branch.start && branch.start <= value.end,
  );
  const list = listFor(findings, task, branch, field);
  if (!list) return [];
  const given = new Set(branch.kind === "return" ? branch.values.map(({ key }) => key.text) : []);
  const lacking = program.spec.outputs.filter(({ name }) => !given.has(name.text));
  const sources = new Map(lacking.map((port) => [port, sourcesOf(program, index, port, lacking.length === 1)]));
  const entries = workingEntries(findings, list, sources, trial);
  const where = `task ${task.number}${field && field.name !== "Return" ? ` (**${field.name}:**)` : ""}`;
  const fix = {
    prompt: [`Should ${where} return the following?`, ...entries.map((entry) => `- ${entry}`)].join("\n"),
    span: list.span,
    text: textOf(list, entries),
  };
  const port = lacking.find(({ optional, type }) => !optional && !mayBeNull(type)) ?? lacking[0];
  const question = port && {
    prompt: `What does ${where} return as "${port.name.text}"?`,
    example: exampleOf(port.type),
    span: list.span,
    before: textOf(list, [`${keyText(port.name.text)}: `]),
  };
  return [...(entries.length > 0 ? [fix] : []), ...(question ? [question] : [])];
}

function listFor(findings: Findings, task: Task, branch: Branch, field: TaskField | undefined): List | undefined {
  if (!field) {
    const last = [...task.fields.values()].at(-1);
    if (!last) return undefined;
    const { span, before } = below(findings, last);
    return { span, opening: `${before}**Return:**`, item: bullet(findings, last, false) };
  }
  const item = bullet(findings, field);
  const empty = branch.kind !== "return" || branch.values.length === 0;
  if (!empty) return { span: below(findings, field).span, opening: "", item };
  return field.name === "Return"
    ? { span: field.value, opening: "", item }
    : { span: branch, opening: "return:", item };
}

function textOf({ opening, item }: List, entries: string[]): string {
  return opening + entries.map((entry) => item + entry).join("");
}

/** For each output, the first source that the checker accepts on this path. */
function workingEntries(findings: Findings, list: List, sources: Map<Port, string[]>, trial: Trial): string[] {
  const first = (findings.place(list.span).line ?? 1) + list.opening.split("\n").length;
  for (let round = 0; round <= TRIES; round++) {
    const open = [...sources].filter(([, paths]) => paths.length > 0);
    const entries = open.map(([{ name }, [path]]) => `${keyText(name.text)}: ${path}`);
    const errors = entries.length > 0 ? trial(list.span, textOf(list, entries)) : [];
    if (errors.length === 0) return entries;
    for (const line of new Set(errors.map(({ line = 0 }) => line))) open[line - first]?.[1].shift();
  }
  return [];
}

/** The values that may be meant, the latest first: one of the output's name, then such a field, then the last result. */
function sourcesOf({ spec, steps }: Program, index: number, port: Port, alone: boolean): string[] {
  const wanted = fold(port.name.text);
  const results = steps
    .slice(0, index + 1)
    .flatMap(({ output }) => (output ? [{ name: output.variable.name, type: output.type }] : []))
    .reverse();
  const values = [...results, ...spec.inputs.map(({ name, type }) => ({ name: name.text, type }))];
  const named = values.filter(({ name }) => fold(name) === wanted).map(({ name }) => name);
  const fields = values.flatMap(({ name, type }) => {
    const whole = withoutNull(type);
    const field = whole.kind === "object" ? whole.fields.find((each) => fold(each.name) === wanted) : undefined;
    return field ? [`${name}.${keyText(field.name)}`] : [];
  });
  const [last] = results;
  const whole = last && alone && fits(last.type, port.type) ? [last.name] : [];
  // A function that exists needs no type, so its fields are not known.
  const unknown = last?.type.kind === "unchecked" ? [`${last.name}.${keyText(port.name.text)}`] : [];
  return [...new Set([...named, ...fields, ...whole, ...unknown])].slice(0, TRIES);
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[_-]/g, "");
}

function exampleOf(type: Type): string {
  const [first] = members(type);
  if (first?.kind === "literal") return typeof first.value === "string" ? quote(first.value) : String(first.value);
  if (first?.kind === "array") return "[]";
  if (first?.kind === "number") return "0";
  return first?.kind === "string" ? '"done"' : "page.title";
}
