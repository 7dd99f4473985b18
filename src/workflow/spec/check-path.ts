import { didYouMean } from "../../diagnostics/suggest.js";
import type { Expression } from "./expression.js";
import { type Facts, fieldType, keyOf, memberField, rootKey } from "./facts.js";
import type { Findings, Word } from "./findings.js";
import type { Link, Value, Variable } from "./program.js";
import { brief } from "./type-text.js";
import { includes, intersect, isNullish, members, same, type Type, UNCHECKED } from "./types.js";

/** The names that one expression can see. */
export interface Scope {
  findings: Findings;
  inputs: ReadonlyMap<string, Type>;
  variables: ReadonlyMap<string, Variable>;
  item?: { name: string; type: Type };
  /** Set when a part of the spec could not be read, so an unknown name may have been declared there. */
  partial: boolean;
  /** Notes the use of a variable, and reports it if it may be unset. */
  read(variable: Variable, at: Word): void;
  /** Notes that a comparison was widened, which hides it from TypeScript's narrowing. */
  widened(): void;
}

/** Replaces an expression whose error has been reported. */
export const INVALID_VALUE: Value = { kind: "literal", value: null, type: UNCHECKED };

export function checkPath(scope: Scope, path: Expression & { kind: "path" }, facts: Facts): Value {
  const [first, second] = path.segments;
  const explicit = first.text === "inputs" && second !== undefined;
  const name = explicit ? second : first;
  const root = findRoot(scope, name, explicit);
  if (!root) return INVALID_VALUE;
  let last = link(facts, name.text, rootKey(root.scope, name.text), root.type, root.type);
  const links = [last];
  for (const segment of path.segments.slice(explicit ? 2 : 1)) {
    if (!members(last.type).every((member) => memberField(member, segment.text))) {
      reportField(scope.findings, links.map((each) => each.name).join("."), last.type, segment);
      return INVALID_VALUE;
    }
    const [declared, current] = [fieldType(last.declared, segment.text), fieldType(last.type, segment.text)];
    last = link(facts, segment.text, keyOf(last.key, segment.text), declared, current);
    links.push(last);
  }
  return { kind: "path", scope: root.scope, links, type: last.type };
}

function link(facts: Facts, name: string, key: string, declared: Type, current: Type): Link {
  const fact = facts.get(key);
  const type = fact ? intersect(current, fact) : current;
  const narrowed = !same(type, current);
  return { name, key, declared, type: narrowed ? type : current, narrowed };
}

function findRoot(
  scope: Scope,
  name: Word,
  inputOnly: boolean,
): { scope: "input" | "variable" | "item"; type: Type } | undefined {
  const { findings, inputs, variables, item } = scope;
  if (!inputOnly && item?.name === name.text) return { scope: "item", type: item.type };
  const variable = inputOnly ? undefined : variables.get(name.text);
  if (variable) {
    scope.read(variable, name);
    return { scope: "variable", type: variable.type };
  }
  const type = inputs.get(name.text);
  if (type) return { scope: "input", type };
  if (scope.partial && inputs.size === 0) return undefined;
  const known = inputOnly ? [...inputs.keys()] : [...inputs.keys(), ...variables.keys(), ...(item ? [item.name] : [])];
  const message = inputOnly ? `no input is named "${name.text}"` : `no input or task output is named "${name.text}"`;
  const help = name.text === "inputs" ? "Name one of them, as in `inputs.url`." : "If it is text, put it in quotes.";
  findings.report("spec-unknown-variable", message, name, didYouMean(name.text, known) || help);
  return undefined;
}

function reportField(findings: Findings, owner: string, type: Type, field: Word): void {
  const lacking = members(type).filter((member) => !memberField(member, field.text));
  const some = lacking.length < members(type).length;
  if (lacking.every(isNullish)) {
    const help = `Test \`${owner} != null\` first, in an earlier task or before an \`and\`.`;
    findings.report(
      "spec-type-mismatch",
      `\`${owner}\` may be null, so \`.${field.text}\` cannot be read`,
      field,
      help,
    );
    return;
  }
  const names = members(type).flatMap((member) =>
    member.kind === "object" ? member.fields.map(({ name }) => name) : [],
  );
  const help = some
    ? "Only some of its forms have it. Test first for the form that does."
    : includes(type, "record") || includes(type, "unknown")
      ? `Declare its fields, as in \`{ ${field.text}: string }\`.`
      : didYouMean(field.text, [...names, "length"], `Its type is ${brief(type)}.`);
  findings.report("spec-unknown-field", `\`${owner}\` has no field "${field.text}"`, field, help);
}
