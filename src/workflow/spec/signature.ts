import { didYouMean } from "../../diagnostics/suggest.js";
import { absentAs } from "./check-expression.js";
import type { Findings, Span } from "./findings.js";
import type { Signature, Value } from "./program.js";
import type { Port, Spec } from "./spec.js";
import { brief } from "./type-text.js";
import { ABSENT, fieldOf, fits, includes, mayBeNull, members, NULL, type Type, union, withoutNull } from "./types.js";

/** An input as the tasks see it, once its default is in place. */
export function inputType({ type, optional, default: fallback }: Port): Type {
  return optional && fallback === undefined ? union([type, ABSENT]) : type;
}

/** An optional output without a default is null when a return leaves it out. */
export function outputType({ type, optional, default: fallback }: Port): Type {
  return optional && fallback === undefined ? union([type, NULL]) : type;
}

/** A workflow as another workflow sees it. */
export function signatureOf({ inputs, outputs }: Spec): Signature {
  const given = inputs.map(({ name, type, optional }) => ({
    name: name.text,
    type: optional ? union([type, ABSENT]) : type,
  }));
  const returned = outputs.map((port) => ({ name: port.name.text, type: outputType(port) }));
  return {
    input: { kind: "object", fields: given },
    output: returned.length > 0 ? { kind: "object", fields: returned } : undefined,
  };
}

/** The value as `wanted` takes it, or a report of why it does not fit. `what` names the place it goes. */
export function convert(findings: Findings, value: Value, wanted: Type, what: string, at: Span): Value {
  const [takesNull, takesAbsent] = [includes(wanted, "null") || wanted.kind === "unknown", includes(wanted, "absent")];
  const converted = takesNull === takesAbsent ? value : absentAs(takesNull ? null : undefined, value);
  if (fits(converted.type, wanted)) return converted;
  const choices = members(wanted).flatMap((member) => (member.kind === "literal" ? [String(member.value)] : []));
  const help =
    mayBeNull(value.type) && value.kind !== "literal" && fits(withoutNull(value.type), wanted)
      ? "It may be null. Test for that first, or give a fallback with `??`."
      : (value.kind === "literal" && didYouMean(String(value.value), choices)) || difference(value.type, wanted);
  findings.report("spec-type-mismatch", `${what} is ${brief(wanted)}, but this is ${brief(value.type)}`, at, help);
  return converted;
}

/** A help line that names the field in which two types differ. */
export function difference(from: Type, to: Type, path = ""): string {
  if (from.kind === "array" && to.kind === "array") return difference(from.item, to.item, path);
  if (from.kind === "object" && to.kind === "object") {
    for (const { name, type } of to.fields) {
      const held = fieldOf(from, name);
      if (held && !fits(held, type)) return difference(held, type, `${path}${path && "."}${name}`);
      if (held || includes(type, "absent")) continue;
      const names = from.fields.map((field) => field.name);
      return `There is no field \`${path}${path && "."}${name}\`. ${didYouMean(name, names)}`.trim();
    }
  }
  return path ? `\`${path}\` is ${brief(from)}, not ${brief(to)}.` : "Change the value or the type.";
}
