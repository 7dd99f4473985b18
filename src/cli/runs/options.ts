import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { decode } from "../../fs/text.js";

/** The value of `--input`, or undefined when it was not given. */
export function readInput(option: string | undefined, cwd: string): unknown {
  if (option === undefined) return undefined;
  const text = option.startsWith("@") ? (decode(readFileSync(resolve(cwd, option.slice(1)))) ?? "") : option;
  try {
    return JSON.parse(text);
  } catch (error) {
    const help = `Keys and text need double quotes, inside the shell's own: '{"name": "Ada"}', or '"Ada"' for text alone.`;
    throw new Failure(diagnostic("usage", `--input is not JSON: ${(error as Error).message}`, {}, help));
  }
}

export function readCount(flag: string, option: string | undefined): number | undefined {
  if (option === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(option)) return Number(option);
  throw new Failure(diagnostic("usage", `${flag} is "${option}"`, {}, "Give a whole number above 0."));
}
