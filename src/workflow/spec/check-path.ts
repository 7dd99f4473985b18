import { didYouMean } from "../../diagnostics/suggest.js";
import type { Expression, Segment } from "./expression.js";
import { type Facts, fieldType, indexKey, keyOf, memberField, rootKey } from "./facts.js";
import type { Findings, Word } from "./findings.js";
import type { Link, Value, Variable } from "./program.js";
import { brief } from "./type-text.js";
import {
  ABSENT,
  fits,
  includes,
  intersect,
  isNullish,
  mayBeNull,
  members,
  NUMBER,
  STRING,
  same,
  type Type,
  UNCHECKED,
  union,
  withoutNull,
} from "./types.js";

/** The names that one expression can see. */
export interface Scope {
  findings: Findings;
  inputs: ReadonlyMap<string, Type>;
  variables: ReadonlyMap<string, Variable>;
  item?: { name: string; type: Type };
  /** The names under `secrets` in the frontmatter. */
  secrets: string[];
  inTemplate?: boolean;
  /** Set when a part of the spec could not be read, so an unknown name may have been declared there. */
  partial: boolean;
  /** Notes the use of a variable, and reports it if it may be unset. */
  read(variable: Variable, at: Word): void;
  /** Notes that a comparison was widened, which hides it from TypeScript's narrowing. */
  widened(): void;
}

/** Replaces an expression whose error has been reported. */
export const INVALID_VALUE: Value = { kind: "literal", value: null, type: UNCHECKED };

/** `checkIndex` checks what stands in brackets. */
export function checkPath(
  scope: Scope,
  path: Expression & { kind: "path" },
  facts: Facts,
  checkIndex: (scope: Scope, index: Expression, facts: Facts) => Value,
): Value {
  const [first, second] = path.segments;
  if (first.text === "secrets" && !isDeclared(scope, first.text)) return checkSecret(scope, path);
  const explicit = first.text === "inputs" && second !== undefined && !second.index;
  const name = explicit ? second : first;
  const root = findRoot(scope, name, explicit);
  if (!root) return INVALID_VALUE;
  let last = link(facts, name.text, rootKey(root.scope, name.text), root.type, root.type);
  const links = [last];
  for (const segment of path.segments.slice(explicit ? 2 : 1) as Segment[]) {
    const owner = scope.findings.slice({ start: path.start, end: segment.start }).replace(/^\(+|\.$/g, "");
    const written = segment.index;
    const key = written ? (written.kind === "literal" ? written.value : undefined) : segment.text;
    const forms = members(withoutNull(last.type));
    const keyed = forms.length > 0 && forms.every(({ kind }) => kind === "map");
    let next: Link | undefined;
    if (typeof key === "string" && !keyed) next = fieldLink(scope, owner, last, { ...segment, text: key }, facts);
    else if (!written && key === "length") {
      const help = `To read the entry of that name, write \`${owner}["length"]\`. A template has \`{{ ${owner}.size }}\`.`;
      scope.findings.report("spec-unknown-field", `\`${owner}\` is a record, which has no length`, segment, help);
    } else {
      const used = new Set(scope.item && segment.text.includes(scope.item.name) ? ["[item]"] : []);
      const read: Scope["read"] = (variable, at) => {
        used.add(variable.name);
        scope.read(variable, at);
      };
      const index = checkIndex(
        { ...scope, read },
        written ?? { ...segment, kind: "literal", value: segment.text },
        facts,
      );
      const text = key === undefined ? segment.text : JSON.stringify(key);
      next = indexLink(
        scope,
        owner,
        last,
        segment,
        index,
        indexKey(last.key, text, key === undefined ? used : []),
        facts,
      );
    }
    if (!next) return INVALID_VALUE;
    links.push(next);
    last = next;
  }
  return { kind: "path", scope: root.scope, links, type: last.type };
}

/** True when the spec has an input, a variable or a loop's item of this name. */
export function isDeclared({ inputs, variables, item }: Scope, name: string): boolean {
  return inputs.has(name) || variables.has(name) || item?.name === name;
}

function checkSecret({ findings, secrets }: Scope, path: Expression & { kind: "path" }): Value {
  const [first, second, more] = path.segments;
  if (!second || second.index || more) {
    const help = `Name one, as in \`secrets.${secrets[0] ?? "API_TOKEN"}\`.`;
    findings.report("spec-secret", "a secret can be used only whole, and by its name", more ?? second ?? first, help);
  } else if (secrets.includes(second.text)) return { kind: "secret", name: second.text, type: STRING };
  else {
    const help =
      didYouMean(second.text, secrets) ||
      `Add \`secrets: [${[...secrets, second.text].join(", ")}]\` to the frontmatter.`;
    findings.report("spec-secret", `the secret ${second.text} is not declared`, second, help);
  }
  return INVALID_VALUE;
}

function fieldLink({ findings }: Scope, owner: string, parent: Link, field: Word, facts: Facts): Link | undefined {
  if (!members(parent.type).every((member) => memberField(member, field.text)))
    return void reportField(findings, owner, parent.type, field);
  const [declared, current] = [fieldType(parent.declared, field.text), fieldType(parent.type, field.text)];
  return link(facts, field.text, keyOf(parent.key, field.text), declared, current);
}

function indexLink(
  { findings }: Scope,
  owner: string,
  parent: Link,
  at: Segment,
  index: Value,
  key: string,
  facts: Facts,
): Link | undefined {
  const refuse = (message: string, help: string): undefined =>
    void findings.report("spec-type-mismatch", message, at, help);
  if (members(parent.type).some(isNullish))
    return refuse(`\`${owner}\` may be null, so \`${at.text}\` cannot be read`, testFirst(owner));
  const all = (kind: Type["kind"]): boolean => members(parent.type).every((member) => member.kind === kind);
  const wanted = all("unchecked") ? union([NUMBER, STRING]) : all("array") ? NUMBER : all("map") ? STRING : undefined;
  if (!wanted) {
    const help = fits(parent.type, STRING)
      ? `Take a part of a text with a filter, as in \`text("{{ ${owner} | slice: 0 }}")\`.`
      : "Declare it as an array, or as `Record<string, T>`. An object's field is read by its name.";
    return refuse(`\`${owner}\` is ${brief(parent.type)}, which has no index`, help);
  }
  if (
    !fits(index.type, wanted) ||
    (index.kind === "literal" && typeof index.value === "number" && index.value % 1 !== 0)
  ) {
    const needs = wanted === STRING ? "text" : "a whole number";
    const help = mayBeNull(index.type)
      ? "Test it for null first, or give a fallback with `??`."
      : "A list's first item is `[0]`, and its last `[-1]`.";
    return refuse(`an index of \`${owner}\` must be ${needs}, but this is ${brief(index.type)}`, help);
  }
  return { ...link(facts, at.text, key, entryType(parent.declared), entryType(parent.type)), index };
}

/** What an index gives: an item or a value, or nothing. */
export function entryType(type: Type): Type {
  const held = (member: Type): Type[] => {
    if (member.kind === "array") return [member.item];
    if (member.kind === "map") return [member.value];
    return member.kind === "unchecked" ? [member] : [];
  };
  return union([...members(type).flatMap(held), ABSENT]);
}

function testFirst(owner: string): string {
  return `Test \`${owner} != null\` first, in an earlier task or before an \`and\`.`;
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
  if (scope.partial && (inputs.size === 0 || name.text === "error")) return undefined;
  const known = inputOnly ? [...inputs.keys()] : [...inputs.keys(), ...variables.keys(), ...(item ? [item.name] : [])];
  const message = inputOnly ? `no input is named "${name.text}"` : `no input or task output is named "${name.text}"`;
  findings.report("spec-unknown-variable", message, name, helpForName(scope, name.text, known));
  return undefined;
}

function helpForName({ secrets, inTemplate }: Scope, name: string, known: string[]): string {
  if (name === "inputs") return "Name one of them, as in `inputs.url`.";
  if (name === "error") return "It is set only when a task takes its **On error:** or **On timeout:** branch.";
  if (secrets.includes(name)) return `Write \`secrets.${name}\`.`;
  if (name === "env" || name === "secret")
    return "Declare `secrets: [NAME]` in the frontmatter, and write `secrets.NAME`.";
  const asText = inTemplate
    ? "Text that is not Liquid goes between {% raw %} and {% endraw %}."
    : "If it is text, put it in quotes.";
  return subtraction(name, known) || didYouMean(name, known) || asText;
}

/** Empty unless the name is a known one, a hyphen and more. */
function subtraction(name: string, known: string[]): string {
  if (!name.includes("-") || !known.includes(name.slice(0, name.indexOf("-")))) return "";
  return `A hyphen can be part of a name. To subtract, write \`${name.replace("-", " - ")}\`.`;
}

export function reportField(findings: Findings, owner: string, type: Type, field: Word): void {
  const lacking = members(type).filter((member) => !memberField(member, field.text));
  if (lacking.every(isNullish)) {
    const help = testFirst(owner);
    findings.report(
      "spec-type-mismatch",
      `\`${owner}\` may be null, so \`.${field.text}\` cannot be read`,
      field,
      help,
    );
    return;
  }
  const help =
    lacking.length < members(type).length
      ? "Only some of its forms have it. Test first for the form that does."
      : helpForField(type, field.text);
  findings.report("spec-unknown-field", `\`${owner}\` has no field "${field.text}"`, field, help);
}

function helpForField(type: Type, name: string): string {
  if (includes(type, "record") || includes(type, "unknown"))
    return `Declare its fields, as in \`{ ${name}: string }\`.`;
  if (name === "size" || name === "count") return `Its type is ${brief(type)}. A list or a text has \`.length\`.`;
  const fields = members(type).flatMap((member) => (member.kind === "object" ? member.fields : []));
  const known = [...fields.map((field) => field.name), "length"];
  return subtraction(name, known) || didYouMean(name, known, `Its type is ${brief(type)}.`);
}
