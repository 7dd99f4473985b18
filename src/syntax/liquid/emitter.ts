import { type Emitter, toValue } from "liquidjs";
import { LIMITS } from "../../fs/limits.js";
import { isMapping } from "../fields.js";
import { overLimit, TemplateError } from "./errors.js";

/** Gathers what a template prints, up to a limit. */
export class CappedEmitter implements Emitter {
  buffer = "";

  write(value: unknown): void {
    this.buffer += typeof value === "string" ? value : refuseObjects(value);
    if (this.buffer.length > LIMITS.templateOutputChars)
      throw overLimit(`writes more than ${LIMITS.templateOutputChars / 2 ** 20} MB`);
  }
}

export function refuseObjects(value: unknown): string {
  const plain = toValue(value);
  if (Array.isArray(plain)) return plain.map(refuseObjects).join("");
  if (!isMapping(plain) || plain instanceof Date) return String(plain ?? "");
  throw new TemplateError(
    "this would print [object Object]",
    `Print one of its fields: ${Object.keys(plain).join(", ")}.`,
  );
}
