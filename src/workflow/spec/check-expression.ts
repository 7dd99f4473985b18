import { didYouMean } from "../../diagnostics/suggest.js";
import { checkArithmetic } from "./check-arithmetic.js";
import { checkPath, INVALID_VALUE, type Scope } from "./check-path.js";
import { checkTemplate } from "./check-template.js";
import type { Comparison, Expression } from "./expression.js";
import { type Facts, isUnit, join, narrow, overlap } from "./facts.js";
import type { Span } from "./findings.js";
import type { Value } from "./program.js";
import { objectValue } from "./program.js";
import { brief } from "./type-text.js";
import * as t from "./types.js";

/** A boolean value, and what is known when it is true and when it is false. */
export interface Test {
  value: Value;
  yes: Facts;
  no: Facts;
}

export function checkValue(scope: Scope, expression: Expression, facts: Facts): Value {
  switch (expression.kind) {
    case "invalid":
      return INVALID_VALUE;
    case "literal":
      return constant(expression.value);
    case "path":
      return checkPath(scope, expression, facts, checkValue);
    case "list": {
      const items = expression.items.map((item) => absentAs(null, checkValue(scope, item, facts)));
      return { kind: "list", items, type: { kind: "array", item: t.union(items.map((item) => item.type)) } };
    }
    case "object":
      return objectValue(
        expression.fields.map(({ key, value }) => ({
          key: key.text,
          value: absentAs(null, checkValue(scope, value, facts)),
        })),
      );
    case "text":
      return checkTemplate(scope, expression.template, (path) =>
        checkPath({ ...scope, inTemplate: true }, path, facts, checkValue),
      );
    case "arithmetic": {
      const [left, right] = [checkValue(scope, expression.left, facts), checkValue(scope, expression.right, facts)];
      return checkArithmetic(scope.findings, expression, left, right);
    }
    case "fallback":
      return checkFallback(scope, expression.operands, facts);
    default:
      return checkTest(scope, expression, facts).value;
  }
}

export function checkTest(scope: Scope, expression: Expression, facts: Facts): Test {
  switch (expression.kind) {
    case "not": {
      const { value, yes, no } = checkTest(scope, expression.operand, facts);
      return { value: { kind: "not", operand: value, type: t.BOOLEAN }, yes: no, no: yes };
    }
    case "and":
    case "or":
      return checkLogic(scope, expression.kind, expression.operands, facts);
    case "compare": {
      const [left, right] = [checkValue(scope, expression.left, facts), checkValue(scope, expression.right, facts)];
      return compare(scope, expression.operator, left, right, expression, facts);
    }
    default:
      return checkBoolean(scope, checkValue(scope, expression, facts), expression, facts);
  }
}

export function constant(value: t.Scalar | null | undefined): Value {
  return { kind: "literal", value, type: value === undefined ? t.ABSENT : t.literal(value) };
}

/** The value with null and a missing field both turned into `stand`. */
export function absentAs(stand: null | undefined, value: Value): Value {
  if (!t.includes(value.type, stand === null ? "absent" : "null") && value.type.kind !== "unchecked") return value;
  const operands = (value.kind === "fallback" ? value.operands : [value]).filter((each) => each.kind !== "literal");
  const last = constant(stand);
  if (operands.length === 0) return value === INVALID_VALUE ? value : last;
  return { kind: "fallback", operands: [...operands, last], type: t.union([t.withoutNull(value.type), last.type]) };
}

function checkFallback(scope: Scope, written: Expression[], facts: Facts): Value {
  const operands: Value[] = [];
  let known = facts;
  let settled = false;
  for (const [index, operand] of written.entries()) {
    const value = checkValue(scope, operand, known);
    if (index < written.length - 1 && operand.kind !== "path") {
      scope.findings.report(
        "spec-type-mismatch",
        "only a name can stand before `??`",
        operand,
        "Remove it, or the `??`.",
      );
    }
    if (settled) continue;
    operands.push(value);
    // What follows a value that is never null is checked, and left out.
    settled = !t.mayBeNull(value.type) && value.type.kind !== "unchecked";
    if (!settled) known = narrow(known, value, onlyNull);
  }
  if (operands.length === 1) return operands[0] as Value;
  const type = t.union(
    operands.map((each, index) => (index < operands.length - 1 ? t.withoutNull(each.type) : each.type)),
  );
  return { kind: "fallback", operands, type };
}

function checkLogic(scope: Scope, kind: "and" | "or", written: Expression[], facts: Facts): Test {
  const operands: Value[] = [];
  let onward = facts;
  let decided: Facts | undefined;
  for (const operand of written) {
    const { value, yes, no } = checkTest(scope, operand, onward);
    const [goesOn, stops] = kind === "and" ? [yes, no] : [no, yes];
    operands.push(value);
    onward = goesOn;
    decided = decided ? join(decided, [stops]) : stops;
  }
  const value: Value = { kind, operands, type: t.BOOLEAN };
  return kind === "and" ? { value, yes: onward, no: decided ?? facts } : { value, yes: decided ?? facts, no: onward };
}

function checkBoolean(scope: Scope, value: Value, at: Span, facts: Facts): Test {
  if (!t.fits(value.type, t.BOOLEAN)) {
    const text = scope.findings.slice(at);
    const message = `\`${text}\` is ${brief(value.type)}, where true or false is needed`;
    scope.findings.report(
      "spec-type-mismatch",
      message,
      at,
      `Say what to test, as in \`${exampleTest(text, value.type)}\`.`,
    );
    return { value: INVALID_VALUE, yes: facts, no: facts };
  }
  // TypeScript takes the other way from a bare `true` for dead code, and narrows a bare `a ?? b` unsoundly.
  if (value.kind === "literal")
    return { value: { kind: "widen", operand: value, type: t.BOOLEAN }, yes: facts, no: facts };
  if (value.kind === "fallback") {
    const [first, second] = value.operands;
    if (!first || second?.kind !== "literal") return compare(scope, "==", value, constant(true), at, facts);
    return compare(scope, second.value ? "!=" : "==", first, constant(!second.value), at, facts);
  }
  const known = (truth: boolean): Facts => narrow(facts, value, (type) => t.intersect(type, t.literal(truth)));
  return { value, yes: known(true), no: known(false) };
}

function exampleTest(text: string, type: t.Type): string {
  if (t.fits(t.withoutNull(type), t.BOOLEAN)) return `${text} ?? false`;
  if (t.mayBeNull(type)) return `${text} != null`;
  if (t.fits(type, t.NUMBER)) return `${text} > 0`;
  return type.kind === "object" ? `${text}.field` : `${text}.length > 0`;
}

function compare(scope: Scope, operator: Comparison, a: Value, b: Value, at: Span, facts: Facts): Test {
  const refuse = (message: string, help: string): Test => {
    scope.findings.report("spec-type-mismatch", message, at, help);
    return { value: INVALID_VALUE, yes: facts, no: facts };
  };
  const pair = (): string => `${brief(a.type)} with ${brief(b.type)}`;
  const made = (left: Value, right: Value): Value => ({ kind: "compare", operator, left, right, type: t.BOOLEAN });
  if ([a, b].some(({ kind }) => kind === "not" || kind === "and" || kind === "or" || kind === "compare")) {
    return refuse("the result of a test cannot be compared", "Use `not (a == b)`, `and` and `or` instead.");
  }
  if (operator !== "==" && operator !== "!=") {
    const orderable = (types: t.Type[]): boolean =>
      [t.NUMBER, t.STRING].some((kind) => types.every((type) => t.fits(type, kind)));
    if (orderable([a.type, b.type])) return { value: made(a, b), yes: facts, no: facts };
    const nullable = orderable([a.type, b.type].map(t.withoutNull));
    const help = nullable
      ? "Test for null first, or give a fallback with `??`."
      : "It compares two numbers or two strings.";
    return refuse(`\`${operator}\` cannot compare ${pair()}`, help);
  }
  const result = (value: Value, equal: Facts, unequal: Facts): Test =>
    operator === "==" ? { value, yes: equal, no: unequal } : { value, yes: unequal, no: equal };

  const subject = isNull(b) ? a : isNull(a) ? b : undefined;
  if (subject) return result(made(a, b), narrow(facts, subject, onlyNull), narrow(facts, subject, t.withoutNull));
  if (![a, b].every(({ type }) => t.members(type).every(isScalar))) {
    return refuse(
      `\`${operator}\` cannot compare ${pair()}`,
      "It compares text, numbers, booleans and null. Compare a field, or `.length`.",
    );
  }
  const bothNullable = t.mayBeNull(a.type) && t.mayBeNull(b.type);
  const [left, right] = bothNullable ? [absentAs(null, a), absentAs(null, b)] : [a, b];
  const equal = narrow(narrow(facts, left, within(right.type)), right, within(left.type));
  const unequal = narrow(narrow(facts, left, apartFrom(right.type)), right, apartFrom(left.type));
  const vacuous = [left, right].some(({ type }) => t.members(type).length === 0 || t.isNullish(type));
  if (vacuous || overlap(left.type, right.type)) return result(made(left, right), equal, unequal);

  const [wideLeft, wideRight] = [widen(left), widen(right)];
  if (!overlap(wideLeft.type, wideRight.type))
    return refuse(`\`${operator}\` compares ${pair()}, which are never equal`, spelling(a, b));
  const message = `this is always ${operator === "!="} here: it compares ${pair()}`;
  scope.findings.report("spec-settled-comparison", message, at, "Check the conditions on the way to this task.");
  scope.widened();
  return result(made(wideLeft, wideRight), equal, unequal);
}

function isNull(value: Value): boolean {
  return value.kind === "literal" && value.value === null;
}

function isScalar(member: t.Type): boolean {
  return isUnit(member) || member.kind === "string" || member.kind === "number" || member.kind === "unchecked";
}

function onlyNull(type: t.Type): t.Type {
  return t.includes(type, "unknown") ? type : t.filter(type, t.isNullish);
}

function within(other: t.Type): (type: t.Type) => t.Type {
  return (type) => (t.members(other).length === 0 ? type : t.intersect(type, other));
}

function apartFrom(other: t.Type): (type: t.Type) => t.Type {
  return (type) => (isUnit(other) ? t.filter(type, (member) => !t.same(member, other)) : type);
}

function widen(value: Value): Value {
  const declared = (each: Value): t.Type =>
    each.kind === "path" ? (each.links.at(-1)?.declared ?? each.type) : each.type;
  if (value.kind === "literal") return value;
  return {
    kind: "widen",
    operand: value,
    type: t.union((value.kind === "fallback" ? value.operands : [value]).map(declared)),
  };
}

function spelling(a: Value, b: Value): string {
  const [written, other] = a.kind === "literal" ? [a, b] : [b, a];
  const choices = t.members(other.type).flatMap((member) => (member.kind === "literal" ? [String(member.value)] : []));
  const guess = written.kind === "literal" ? didYouMean(String(written.value), choices) : "";
  return guess || "Compare values of one type. Text goes in quotes, and numbers do not.";
}
