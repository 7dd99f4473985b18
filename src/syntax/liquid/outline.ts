import { type Liquid, Output, RawTag, TypeGuards } from "liquidjs";
import type { Range } from "../markdown/masked.js";

/** Where a template has Liquid. Both lists are in order. */
export interface Outline {
  /** What means the same in a fragment: raw text, and a printed string or global variable. */
  movable: Range[];
  /** Every other tag, with all that it encloses and the white space that it trims. */
  fixed: Range[];
}

const GLOBAL_OUTPUT = /^\{\{\s*(?:(?:vars|project|agent)(?:\.[\w-]+)+|"[^"]*")\s*\}\}$/;

/** Undefined for text that is not valid Liquid. */
export function outlineLiquid(engine: Liquid, text: string): Outline | undefined {
  let templates: ReturnType<Liquid["parse"]>;
  try {
    templates = engine.parse(text);
  } catch {
    return undefined;
  }
  const outline: Outline = { movable: [], fixed: [] };
  for (const [index, template] of templates.entries()) {
    const { token } = template;
    const end = templates[index + 1]?.token.begin ?? text.length;
    if (TypeGuards.isHTMLToken(token)) {
      if (token.trimLeft > 0) outline.fixed.push([token.begin, token.begin + token.trimLeft]);
      if (token.trimRight > 0) outline.fixed.push([end - token.trimRight, end]);
      continue;
    }
    const written = text.slice(token.begin, end);
    const isMovable =
      template instanceof Output
        ? GLOBAL_OUTPUT.test(written)
        : template instanceof RawTag && !/^\{%-|-%\}$/.test(written);
    outline[isMovable ? "movable" : "fixed"].push([token.begin, end]);
  }
  return outline;
}
