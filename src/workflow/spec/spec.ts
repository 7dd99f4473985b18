import type { Binding, Expression } from "./expression.js";
import { partsOf } from "./expression.js";
import type { Span, Word } from "./findings.js";
import type { Lookalike } from "./lookalikes.js";
import type { FieldName, TaskField } from "./task-fields.js";
import { type Scalar, type Type, withoutNull } from "./types.js";

/** A workflow spec as it was written. */
export interface Spec {
  header: Header;
  title?: string;
  /** The opening paragraph. */
  intro?: string;
  /** Those of `## Types` that it uses, each after the ones that it holds. */
  types: NamedType[];
  inputs: Port[];
  /** Empty when the workflow returns nothing. */
  outputs: Port[];
  tasks: Task[];
  /** Set when a part could not be read, so that what is missing as a result is not reported too. */
  partial: boolean;
}

export interface Header {
  name: string;
  version: number;
  description?: string;
  background: boolean;
  result?: Word;
  secrets: Word[];
  on: Partial<Record<"file" | "schedule" | "timezone" | "overlap" | "workflow", Word>>;
  /** The variable that holds the secret of `on.webhook`. */
  webhook?: Word;
}

export interface NamedType {
  name: string;
  type: Type;
}

export type Constant = Scalar | null | Constant[] | { [field: string]: Constant };

/** An input or an output of the workflow. */
export interface Port {
  name: Word;
  type: Type;
  optional: boolean;
  default?: Constant;
  description?: string;
}

export interface Task {
  number: number;
  title: string;
  heading: Span;
  description: string;
  /** Where each field is written. */
  fields: ReadonlyMap<FieldName, TaskField>;
  /** A line of the description that looks like an action, such as `**Agent:** writer`. */
  lookalike?: Lookalike;
  /** What the task does, before it goes on. */
  action?: Call | Run | Ask | Wait;
  loop?: Loop;
  /** The variable that the action sets. */
  output?: { name: Word; type?: Type };
  /** The values given to the node, the person or the model. */
  input: Binding[];
  retry?: number;
  timeout?: string;
  /** The numbers of the tasks that it runs beside. */
  parallel?: Span & { with: number[] };
  onError?: Branch;
  onTimeout?: Branch;
  next: Branch | Fork;
}

export type NodeKind = "agent" | "function" | "tool" | "builtin" | "workflow";

export interface Call {
  kind: "call";
  node: Word;
  nodeKind?: NodeKind;
  /** The whole value of `**Node:**`. */
  span: Span;
}

export interface Loop {
  item: Word;
  list: Expression;
  concurrency: number;
}

interface Run {
  kind: "run";
  command: Word;
}

interface Wait {
  kind: "wait";
  duration: string;
}

interface Ask {
  kind: "ask";
  prompt: Expression;
}

interface Fork {
  kind: "fork";
  test: Expression;
  /** Set when `test` is a question for the model, and not a condition. */
  decides: boolean;
  ifTrue: Branch;
  ifFalse: Branch;
}

export type Branch = Span &
  (
    | { kind: "continue" }
    | { kind: "jump"; to: number }
    | { kind: "back"; to: number; limit: number; otherwise?: Branch }
    | { kind: "return"; values: Binding[] }
    | { kind: "fail"; message: Expression }
  );

/** The type that the spec gives one run of a task's action. A loop's array may be null, for when it fails. */
export function declaredResult({ output, loop }: Task): Type | undefined {
  if (!loop || !output?.type) return output?.type;
  const list = withoutNull(output.type);
  return list.kind === "array" ? list.item : undefined;
}

export function isRescued({ onError, onTimeout }: Task): boolean {
  return onError !== undefined || onTimeout !== undefined;
}

/** Every branch that a task can take. */
export function branchesOf({ next, onError, onTimeout }: Task): Branch[] {
  const ordinary = next.kind === "fork" ? [next.ifTrue, next.ifFalse] : [next];
  const all: Branch[] = [];
  for (const first of [...ordinary, onError, onTimeout])
    for (let branch = first; branch; branch = branch.kind === "back" ? branch.otherwise : undefined) all.push(branch);
  return all;
}

/** Every expression of a task, with those inside it. */
export function expressionsOf(task: Task): Expression[] {
  const { action, loop, input, next } = task;
  const found = input.map(({ value }) => value);
  if (loop) found.push(loop.list);
  if (action?.kind === "ask") found.push(action.prompt);
  if (next.kind === "fork") found.push(next.test);
  for (const branch of branchesOf(task)) {
    if (branch.kind === "fail") found.push(branch.message);
    if (branch.kind === "return") for (const { value } of branch.values) found.push(value);
  }
  // The list grows as it is read.
  for (const expression of found) found.push(...partsOf(expression));
  return found;
}
