import { INVALID_VALUE } from "./check-path.js";
import type { Arithmetic, Expression } from "./expression.js";
import type { Findings } from "./findings.js";
import type { Value } from "./program.js";
import { brief } from "./type-text.js";
import {
  fits,
  mayBeNull,
  members,
  NUMBER,
  STRING,
  type Type,
  UNCHECKED,
  UNKNOWN,
  union,
  withoutNull,
} from "./types.js";

const LIST: Type = { kind: "array", item: UNKNOWN };

/** `+ - * /` on numbers, and `+` on two texts or two lists. */
export function checkArithmetic(
  findings: Findings,
  at: Expression & { kind: "arithmetic" },
  left: Value,
  right: Value,
): Value {
  const { operator } = at;
  const refuse = (message: string, help: string): Value => {
    findings.report("spec-type-mismatch", message, at, help);
    return INVALID_VALUE;
  };
  // No run gets as far as a value whose type is empty.
  const settled = [left, right].find((side) => side === INVALID_VALUE || members(side.type).length === 0);
  if (settled) return settled;
  if (operator === "+" && left.type.kind === "unchecked" && right.type.kind === "unchecked")
    return refuse(
      "`+` cannot tell whether these are numbers, texts or lists",
      "Declare the type of the output that they come from.",
    );
  const kindOf = (a: Type, b: Type): Type | undefined =>
    (operator === "+" ? [NUMBER, STRING, LIST] : [NUMBER]).find((kind) => fits(a, kind) && fits(b, kind));
  const kind = kindOf(left.type, right.type);
  if (kind === LIST) {
    const operands = [left, right].flatMap((side) => (side.kind === "join" ? side.operands : [side]));
    const items = operands
      .flatMap(({ type }) => members(type))
      .map((list) => (list.kind === "array" ? list.item : UNCHECKED));
    return { kind: "join", operands, type: { kind: "array", item: union(items) } };
  }
  if (kind && operator === "/" && right.kind === "literal" && right.value === 0)
    return refuse("this divides by zero", "Change the divisor.");
  if (kind) return { kind: "arithmetic", operator, left, right, type: kind };

  const types = [left.type, right.type];
  const help =
    types.some(mayBeNull) && kindOf(withoutNull(left.type), withoutNull(right.type))
      ? "It may be null. Test for that first, or give a fallback, as in `(count ?? 0) + 1`."
      : helpForOperands(operator, types);
  return refuse(`\`${operator}\` cannot combine ${brief(left.type)} with ${brief(right.type)}`, help);
}

function helpForOperands(operator: Arithmetic, types: Type[]): string {
  if (operator !== "+") return "It works on two numbers.";
  if (types.some((type) => fits(type, LIST))) return "To add one item to a list, write `items + [item]`.";
  if (types.some((type) => fits(type, STRING)))
    return 'To put a value into a text, write `text("Total: {{ count }}")`.';
  return "It adds two numbers, or joins two texts or two lists.";
}
