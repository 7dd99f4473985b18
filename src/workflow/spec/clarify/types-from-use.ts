import { COMMAND_RESULT } from "../builtins.js";
import type { Binding } from "../expression.js";
import { type Expression, partsOf, type Segment } from "../expression.js";
import type { Target } from "../program.js";
import { branchesOf, type Port, type Spec, type Task } from "../spec.js";
import * as t from "../types.js";

/** What the spec does with a value. */
interface Use {
  /** What it is given as, or compared with. */
  type?: t.Type;
  fields: Map<string, Use>;
  item?: Use;
  /** Set when its items are looked up by text. */
  keyed?: boolean;
  nullable?: boolean;
}

type Index = Pick<Use, "keyed">;

/** Gives the type to propose for an output that has none. The spec is searched once, and only if a type is wanted. */
export function typesFromUse(spec: Spec, targets: (Target | undefined)[]): (name: string) => t.Type {
  let uses: Uses | undefined;
  return (name) => {
    uses ??= new Uses(spec, targets);
    const use = uses.of(name);
    // Of a value that is only passed on, the name is all that there is to go by.
    const plural = !use.type && !use.item && use.fields.size === 0 && /[^siu]s$/.test(name);
    return plural ? { kind: "array", item: t.UNKNOWN } : typeOf(use);
  };
}

class Uses {
  private readonly roots = new Map<string, Use>();
  private readonly known = new Map<string, t.Type>();
  private readonly returned = new Set<string>();
  private readonly outputs: Map<string, Port>;
  /** The items of the loops that are open. */
  private items = new Map<string, Use>();

  constructor(spec: Spec, targets: (Target | undefined)[]) {
    this.outputs = new Map(spec.outputs.map((port) => [port.name.text, port]));
    for (const { name, type } of spec.inputs) if (type.kind !== "unchecked") this.known.set(name.text, type);
    for (const [index, { output, action, loop }] of spec.tasks.entries()) {
      const one = action?.kind === "run" ? COMMAND_RESULT : targets[index]?.signature?.output;
      const type = output?.type ?? (one && loop ? { kind: "array" as const, item: one } : one);
      if (output && type) this.known.set(output.name.text, type);
    }
    for (const [index, task] of spec.tasks.entries()) this.task(task, targets[index]);
    this.unreturned(spec.tasks);
  }

  of(name: string): Use {
    const use = child(this.roots, name);
    use.type ??= this.known.get(name);
    return use;
  }

  private task(task: Task, target: Target | undefined): void {
    const { loop, action, output, next } = task;
    if (loop && output) itemOf(this.of(output.name.text));
    if (loop) this.items.set(loop.item.text, itemOf(this.value(loop.list) ?? unused()));
    const wanted = target?.signature?.input;
    for (const { key, value } of task.input) this.value(value, wanted && t.fieldOf(wanted, key.text));
    this.items.clear();
    if (action?.kind === "ask") this.value(action.prompt, t.STRING);
    if (next.kind === "fork") this.value(next.test, next.decides ? t.STRING : t.BOOLEAN);
    for (const branch of branchesOf(task)) {
      if (branch.kind === "fail") this.value(branch.message, t.STRING);
      if (branch.kind === "return") for (const binding of branch.values) this.returns(binding);
    }
  }

  private returns({ key, value }: Binding): void {
    this.returned.add(key.text);
    this.value(value, this.outputs.get(key.text)?.type);
  }

  /** An output that no return gives yet will come from the value of its name, or else from the last task. */
  private unreturned(tasks: Task[]): void {
    const names = tasks.flatMap(({ output }) => output?.name.text ?? []);
    const fields = new Map([...this.roots.values()].flatMap((use) => [...use.fields]));
    const typed = [...this.known.values()].flatMap((type) => (type.kind === "object" ? type.fields : []));
    const elsewhere = new Set([...this.known.keys(), ...typed.map(({ name }) => name)]);
    const rest: Port[] = [];
    for (const [name, port] of this.outputs) {
      const use = names.includes(name) ? this.of(name) : fields.get(name);
      if (use) expect(use, port.type);
      else if (!this.returned.has(name) && !elsewhere.has(name)) rest.push(port);
    }
    const [last, only] = [names.at(-1), rest.length === 1 ? rest[0] : undefined];
    if (last === undefined || this.outputs.has(last)) return;
    const use = this.of(last);
    if (only && use.fields.size === 0) expect(use, only.type);
    else if (!use.type && !use.item) for (const { name, type } of rest) child(use.fields, name.text).type = type;
  }

  /** Notes how an expression uses its names. Returns the use of the value itself, if it is a name or part of one. */
  private value(expression: Expression, wanted?: t.Type): Use | undefined {
    switch (expression.kind) {
      case "path": {
        const use = this.path(
          expression.segments.map(({ text, index }: Segment) => (index ? this.index(index) : text)),
        );
        expect(use, wanted);
        return use;
      }
      case "text":
        this.template(expression.template.text);
        return undefined;
      case "object":
        for (const { key, value } of expression.fields)
          this.value(value, wanted?.kind === "object" ? t.fieldOf(wanted, key.text) : undefined);
        return undefined;
      case "arithmetic":
        this.alike(partsOf(expression), expression.operator === "+" ? (wanted ?? t.NUMBER) : t.NUMBER);
        return undefined;
      case "list":
        for (const item of expression.items) this.value(item, wanted?.kind === "array" ? wanted.item : undefined);
        return undefined;
      case "not":
        this.value(expression.operand, t.BOOLEAN);
        return undefined;
      case "and":
      case "or":
        for (const operand of expression.operands) this.value(operand, t.BOOLEAN);
        return undefined;
      case "compare": {
        const ordered = expression.operator !== "==" && expression.operator !== "!=";
        this.alike([expression.left, expression.right], ordered ? t.NUMBER : undefined);
        return undefined;
      }
      case "fallback":
        for (const [index, use] of this.alike(expression.operands, wanted).slice(0, -1).entries())
          testedForNull(use, expression.operands[index]);
        return undefined;
      default:
        return undefined;
    }
  }

  private index(expression: Expression): Index {
    const type = this.value(expression, t.NUMBER)?.type ?? writtenType(expression);
    return { keyed: type !== undefined && t.fits(t.withoutNull(type), t.STRING) };
  }

  private path([first, ...rest]: (string | Index)[]): Use {
    let use = this.items.get(first as string) ?? this.of(first as string);
    for (const segment of rest) {
      const type = use.type && t.withoutNull(use.type);
      if (typeof segment !== "string") use.keyed ||= segment.keyed;
      use = typeof segment === "string" ? child(use.fields, segment) : itemOf(use);
      if (segment === "length") use.type ??= t.NUMBER;
      else if (typeof segment === "string" && type?.kind === "object") use.type ??= t.fieldOf(type, segment);
    }
    return use;
  }

  /** Only the plain forms are followed: the checker tries what is proposed. */
  private template(text: string): void {
    const outer = this.items;
    this.items = new Map(outer);
    for (const [, item, written = ""] of text.matchAll(/(?:\{\{|\{%-? ?(?:if|unless|for ([\w-]+) in))-? *([\w.-]+)/g)) {
      const use = this.path(written.split(".").map((name, index) => (index > 0 && name === "size" ? "length" : name)));
      if (item) this.items.set(item, itemOf(use));
    }
    this.items = outer;
  }

  /** Values that stand side by side have one type, which any of them may show. */
  private alike(operands: Expression[], otherwise: t.Type | undefined): (Use | undefined)[] {
    const uses = operands.map((operand) => this.value(operand));
    const types = operands.map((operand, index) => uses[index]?.type ?? writtenType(operand));
    for (const [index, use] of uses.entries()) {
      if (!use) continue;
      if (types.includes(t.NULL)) testedForNull(use, operands[index]);
      else expect(use, types.find((type) => type !== undefined) ?? otherwise);
    }
    return uses;
  }
}

function unused(): Use {
  return { fields: new Map() };
}

function child(uses: Map<string, Use>, name: string): Use {
  const use = uses.get(name) ?? unused();
  uses.set(name, use);
  return use;
}

function itemOf(use: Use): Use {
  use.item ??= unused();
  return use.item;
}

/** An index may give null whatever the items are, so a test of one says nothing of them. */
function testedForNull(use: Use | undefined, tested: Expression | undefined): void {
  if (use && tested?.kind === "path" && !(tested.segments.at(-1) as Segment).index) use.nullable = true;
}

/** A place that takes null takes the other values too, and those are less trouble elsewhere. */
function expect(use: Use, type: t.Type | undefined): void {
  const sure = type && t.withoutNull(type);
  if (sure && t.members(sure).length > 0 && sure.kind !== "unknown" && sure.kind !== "unchecked") use.type ??= sure;
}

function writtenType(expression: Expression): t.Type | undefined {
  if (expression.kind === "list") {
    return { kind: "array", item: (expression.items[0] && writtenType(expression.items[0])) ?? t.STRING };
  }
  if (expression.kind === "text") return t.STRING;
  if (expression.kind === "arithmetic")
    return expression.operator === "+" ? (writtenType(expression.left) ?? writtenType(expression.right)) : t.NUMBER;
  if (expression.kind !== "literal") return undefined;
  const { value } = expression;
  if (value === null) return t.NULL;
  if (typeof value === "string") return t.STRING;
  return typeof value === "number" ? t.NUMBER : t.BOOLEAN;
}

function typeOf(use: Use): t.Type {
  const type = shapeOf(use);
  return use.nullable ? t.union([type, t.NULL]) : type;
}

function shapeOf({ type, fields, item, keyed }: Use): t.Type {
  if (item) {
    const given = type?.kind === "array" ? type.item : type?.kind === "map" ? type.value : undefined;
    const each = typeOf({ ...item, type: item.type ?? given });
    return keyed ? { kind: "map", value: each } : { kind: "array", item: each };
  }
  const read = [...fields].filter(([name]) => name !== "length");
  if (read.length === 0) return type ?? (fields.size > 0 ? { kind: "array", item: t.STRING } : t.STRING);
  const others = type?.kind === "object" ? type.fields.filter(({ name }) => !fields.has(name)) : [];
  const given = (name: string): t.Type | undefined => (type?.kind === "object" ? t.fieldOf(type, name) : undefined);
  const used = read.map(([name, use]) => ({ name, type: typeOf({ ...use, type: given(name) ?? use.type }) }));
  return { kind: "object", fields: [...used, ...others] };
}
