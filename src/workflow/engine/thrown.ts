import { realpathSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Place } from "../../diagnostics/diagnostic.js";

/** The innermost line of the project's own code in an error's stack. */
export function placeOf(thrown: unknown, root: string): Place {
  const text = thrown instanceof Error ? `${thrown.stack}` : "";
  for (const [, name = "", line, column] of text.matchAll(
    /(?:\(|at (?:async )?|^ *)((?:file:\/|\/|\w:[\\/]).*):(\d+):(\d+)/gm,
  )) {
    try {
      const file = relative(realpathSync(root), realpathSync(name.startsWith("file:") ? fileURLToPath(name) : name));
      const parts = file.split(sep);
      if (parts[0] === ".." || isAbsolute(file) || parts.includes("node_modules")) continue;
      return { file: parts.join("/"), line: Number(line), column: Math.max(1, Number(column)) };
    } catch {
      // The line only looked like a path.
    }
  }
  return {};
}
