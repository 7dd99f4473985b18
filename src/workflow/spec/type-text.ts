import { unicodeEscape } from "../../syntax/unicode-escape.js";
import { includes, members, type Type, withoutAbsent } from "./types.js";

export interface Notation {
  words: Record<"null" | "absent" | "record" | "unknown" | "unchecked", string>;
  separator: string;
  ranges?: boolean;
  /** The types to write by name. */
  names?: ReadonlyMap<Type, string>;
}

const SPEC: Notation = {
  words: { null: "null", absent: "null", record: "object", unknown: "unknown", unchecked: "unknown" },
  separator: ", ",
  ranges: true,
};

/** A type as a spec writes it, or in another notation of the same shape. */
export function typeText(type: Type, notation: Notation = SPEC): string {
  const named = notation.names?.get(type);
  if (named) return named;
  const parts = new Set(members(type).map((member) => notation.names?.get(member) ?? memberText(member, notation)));
  if (parts.has("true") && parts.has("false")) {
    return [...new Set([...parts].map((part) => (part === "true" || part === "false" ? "boolean" : part)))].join(" | ");
  }
  return [...parts].join(" | ") || "never";
}

/** A type for a message, which must stay short. */
export function brief(type: Type): string {
  const text = typeText(type);
  return text.length > 120 ? `${text.slice(0, 119)}…` : text;
}

/** A string literal that JSON, TypeScript and a spec all read alike, with nothing invisible left raw. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff]/g, unicodeEscape);
}

export function isIdentifier(name: string): boolean {
  return /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);
}

export function keyText(name: string): string {
  return isIdentifier(name) ? name : quote(name);
}

function memberText(type: Type, notation: Notation): string {
  switch (type.kind) {
    case "string":
      return type.kind;
    case "number":
      return type.range && notation.ranges
        ? `number (${type.range.join(type.range[1] < 0 ? " to " : "-")})`
        : type.kind;
    case "map":
      return `Record<string, ${typeText(type.value, notation)}>`;
    case "literal":
      return typeof type.value === "string" ? quote(type.value) : String(type.value);
    case "array": {
      const item = typeText(type.item, notation);
      return members(type.item).length > 1 && item.includes(" | ") ? `(${item})[]` : `${item}[]`;
    }
    case "object": {
      const fields = type.fields.map(({ name, type: held }) => {
        return `${keyText(name)}${includes(held, "absent") ? "?" : ""}: ${typeText(withoutAbsent(held), notation)}`;
      });
      return fields.length === 0 ? "{}" : `{ ${fields.join(notation.separator)} }`;
    }
    case "union":
      return typeText(type, notation);
    default:
      return notation.words[type.kind];
  }
}
