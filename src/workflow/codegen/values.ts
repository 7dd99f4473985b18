import type { Comparison } from "../spec/expression.js";
import type { Argument, Value } from "../spec/program.js";
import { isIdentifier, keyText, quote } from "../spec/type-text.js";
import { includes, members } from "../spec/types.js";
import { braces, type Layout } from "./layout.js";
import { constantCode, tsType } from "./schema.js";

export interface ValueScope {
  /** The identifier of each variable. */
  variables: ReadonlyMap<string, string>;
  /** The identifier of the loop's item. */
  item?: string;
  /** Set where TypeScript cannot narrow a type as the checker did, so the code needs casts. */
  casts: boolean;
}

const OPPOSITES: Record<Comparison, Comparison> = {
  "==": "!=",
  "!=": "==",
  "<": ">=",
  ">=": "<",
  ">": "<=",
  "<=": ">",
};
const JOINTS = { and: " && ", or: " || ", fallback: " ?? " };

export function valueCode(value: Value, where: ValueScope): string {
  switch (value.kind) {
    case "literal":
      return constantCode(value.value);
    case "path":
      return pathCode(value, where);
    case "list":
      return `[${value.items.map((item) => valueCode(item, where)).join(", ")}]`;
    case "not":
      return `!${operandCode(value.operand, where)}`;
    case "widen":
      return `${operandCode(value.operand, where)} as ${tsType(value.type)}`;
    case "compare": {
      const { operator, left, right } = value;
      // `== null` is also true of a field that was left out.
      const loose = (a: Value, b: Value): boolean =>
        a.kind === "literal" &&
        a.value === null &&
        (["absent", "unknown", "unchecked"] as const).some((kind) => includes(b.type, kind));
      const strict = (operator === "==" || operator === "!=") && !loose(left, right) && !loose(right, left);
      return `${operandCode(left, where)} ${operator}${strict ? "=" : ""} ${operandCode(right, where)}`;
    }
    default: {
      const bare = (operand: Value): boolean => operand.kind === "compare" && value.kind !== "fallback";
      return value.operands.map((each) => (bare(each) ? valueCode : operandCode)(each, where)).join(JOINTS[value.kind]);
    }
  }
}

/** The value, in brackets if it has an operator between two parts. */
export function operandCode(value: Value, where: ValueScope): string {
  const simple = value.kind === "literal" || value.kind === "path" || value.kind === "list" || value.kind === "not";
  return simple ? valueCode(value, where) : `(${valueCode(value, where)})`;
}

export function negated(value: Value): Value {
  if (value.kind === "not") return value.operand;
  // An untyped value may be undefined, which is neither less nor more than anything.
  if (value.kind !== "compare" || [value.left, value.right].some(({ type }) => type.kind === "unchecked")) {
    return { kind: "not", operand: value, type: value.type };
  }
  return { ...value, operator: OPPOSITES[value.operator] };
}

export function objectCode(entries: Argument[], where: ValueScope, broken = false): Layout {
  const property = ({ key, value }: Argument): string => {
    const code = valueCode(value, where);
    return code === key && value.kind === "path" && isIdentifier(key) ? key : `${keyText(key)}: ${code}`;
  };
  return braces(entries.map(property), broken);
}

export function access(name: string): string {
  return isIdentifier(name) ? `.${name}` : `[${quote(name)}]`;
}

function pathCode({ scope, links }: Value & { kind: "path" }, where: ValueScope): string {
  let code = "inputs";
  for (const [index, { name, type, narrowed }] of links.entries()) {
    const parent = links[index - 1];
    if (!parent && scope !== "input") code = (scope === "item" ? where.item : where.variables.get(name)) as string;
    // Where no value can reach, TypeScript allows only this form.
    else code += parent && members(parent.type).length === 0 ? `[${quote(name)}]` : access(name);
    if (narrowed && where.casts) code = `(${code} as ${tsType(type)})`;
  }
  return code;
}
