import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { asWarnings } from "../diagnostics/diagnostic.js";
import type { Locate } from "../diagnostics/position.js";
import { attempt, Collector, type Result } from "../diagnostics/result.js";
import type { SourceFile } from "../fs/source-file.js";
import { existsWithin } from "../fs/tree.js";
import type { Artifact } from "../output/artifact.js";
import { cachedArtifact } from "../output/cached-artifact.js";
import { checkText } from "./checks/text.js";
import { contentsOf } from "./contents.js";
import type { Kind } from "./kind.js";
import { placesFor, type RenderContext } from "./render-context.js";

/** The text that every conversation starts with. */
export interface Instructions {
  id: string;
  /** Each stack's, base first, then each pack's, and then the project's. */
  parts: SourceFile[];
}

export const INSTRUCTIONS_ID = "CLAUDE.md";

/** The CLAUDE.md of the project, and of each source with `include: all`. A stack's belongs to the stack. */
export const instructionsKind: Kind = {
  find({ disk }, { layer, dir, boundary, withInstructions }) {
    const file = `${dir}/${INSTRUCTIONS_ID}`;
    const source =
      layer.kind === "project" || withInstructions ? (disk.find(`${file}.liquid`) ?? disk.find(file)) : undefined;
    const { diagnostics } = source ? existsWithin(disk, source.file, boundary) : { diagnostics: [] };
    if (diagnostics.length > 0) return { value: [], diagnostics };
    return { value: source ? [{ id: INSTRUCTIONS_ID, layer, source, diagnostics: [] }] : [], diagnostics: [] };
  },
  // Every compile takes it in, and checks it.
  check: ({ source }) => ({ value: [source.file], diagnostics: [] }),
  contents: ({ source }) => contentsOf(source),
};

/** Instructions are sent as they are, so a problem in their text is a warning. */
export function checkInstructions(text: string, locate: Locate, keepDelimiters = false): Diagnostic[] {
  return asWarnings(checkText(text, locate, { keepDelimiters }));
}

/** The parts in order, with a blank line between them. */
export function renderInstructions({ parts }: Instructions, path: string, context: RenderContext): Result<Artifact[]> {
  const { cache, renderer, shared } = context;
  const last = parts.at(-1);
  const make = (): Result<Buffer | undefined> => {
    const found = new Collector();
    const texts = parts.map((source) => {
      const text = found.take(attempt(() => renderer.text(source, shared)));
      if (text === undefined) return undefined;
      found.add(checkInstructions(text, placesFor(renderer, source, text), source.file.endsWith(".liquid")));
      return source === last || text.endsWith("\n") ? text : `${text}\n`;
    });
    return found.result(texts.includes(undefined) ? undefined : Buffer.from(texts.join("\n")));
  };
  const stamp = [context.stamp, ...parts.map(({ file, stamp }) => `${file} ${stamp}`)].join();
  return cachedArtifact(cache, {
    path,
    origin: last?.file ?? path,
    stamp,
    make,
    parts: () => parts.map(({ file }) => file),
  });
}
