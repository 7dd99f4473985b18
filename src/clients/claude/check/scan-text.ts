import { attempt } from "../../../diagnostics/result.js";
import { type Cache, cached } from "../../../fs/cache.js";
import { decode } from "../../../fs/text.js";
import { checkRawText, mayHaveRawProblems } from "../../../kinds/checks/raw-text.js";
import type { Artifact } from "../../../output/artifact.js";
import { parseMarkdown } from "../../../syntax/frontmatter.js";
import { findReferences, type Reference } from "../references/find.js";
import { mayHaveReferences } from "../references/hints.js";

/** All that the checks of a build need to know of an output's text. */
export interface Scan {
  references: Reference[];
  hasRawProblems: boolean;
}

/** Null for the many files that hold nothing to check. `dir` is the output folder. */
export function scanText(cache: Cache, dir: string, artifact: Artifact): Scan | null {
  return cached(cache, `scan ${dir}/${artifact.path}`, artifact.hash, () =>
    scanContent(artifact.path, attempt(artifact.content).value ?? Buffer.alloc(0)),
  );
}

export function scanContent(path: string, bytes: Buffer): Scan | null {
  // Latin-1 is a plain copy of the bytes, and far quicker to make and to search.
  const latin1 = bytes.toString("latin1");
  const text = (): string => decode(bytes) ?? "";
  const references =
    path.endsWith(".md") && mayHaveReferences(latin1) ? findReferences(parseMarkdown(path, text())) : [];
  const hasRawProblems = mayHaveRawProblems(latin1) && checkRawText(path, text()).length > 0;
  // A copy, since a slice of a string keeps all of that string in memory.
  return references.length > 0 || hasRawProblems ? structuredClone({ references, hasRawProblems }) : null;
}
