import type { Place } from "../../../diagnostics/diagnostic.js";
import { locator } from "../../../diagnostics/position.js";
import { attempt } from "../../../diagnostics/result.js";
import { lazy } from "../../../fs/cache.js";
import type { SourceFile } from "../../../fs/source-file.js";
import type { Reference } from "./find.js";

/** Returns a function that finds a reference in the first of `sources` that holds it. Each is read once, on demand. */
export function placeFinder(sources: SourceFile[]): (reference: Reference) => Place | undefined {
  const texts = lazy(() =>
    sources.map((source) => {
      const content = attempt(() => source.text()).value ?? "";
      return { content, locate: locator(source.file, content) };
    }),
  );
  return ({ text }) => {
    // A plugin's copy has prefixes that the source lacks, and a root CLAUDE.md lacks a `../` that the source has.
    for (const written of new Set([text, text.replace(/[\w.-]+:(?=\w)/, ""), text.replace(/^@/, "@../")])) {
      for (const { content, locate } of texts()) {
        let at = content.indexOf(written);
        // `config.json` is not the end of `tsconfig.json`.
        while (at > 0 && /^\w\w/.test(content.slice(at - 1, at + 1))) at = content.indexOf(written, at + 1);
        if (at !== -1) return locate(at, written.length);
      }
    }
    return undefined;
  };
}
