import { compare } from "../../diagnostics/compare.js";
import { attempt } from "../../diagnostics/result.js";
import { SOURCES } from "../../kinds/layer.js";
import { templatesByName } from "../../kinds/template.js";
import type { Build } from "../../pipeline/build.js";
import type { Project } from "../../project/load.js";
import { Renderer } from "../../syntax/liquid/renderer.js";
import { type Document, readDocument } from "./document.js";
import { fragmentNamer } from "./names.js";
import { findPassages, type Passage } from "./passages.js";

export interface Repeat extends Passage {
  /** The fragment that holds it, or would. */
  name: string;
}

/** The Markdown files of `.claude-src/` whose text a build has put into its output. Templates are not among them. */
export function compiledSources({ catalogue }: Project, { outputs }: Build): string[] {
  const templates = new Set([...catalogue.templates.values()].flat().map(({ source }) => source.file));
  const files = outputs.flatMap(({ kind, artifacts, entries }) => [
    // A script's Markdown is never rendered, and nor is a skill's own template, which keeps its `.liquid`.
    ...artifacts.flatMap(({ path, origin, parts }) =>
      kind !== "script" && path.endsWith(".md") ? (parts?.() ?? origin) : [],
    ),
    ...entries.map(({ origin }) => origin),
  ]);
  const isOwn = (file: string): boolean => file.startsWith(`${SOURCES}/`) && !file.includes("/node_modules/");
  return [...new Set(files)]
    .filter((file) => isOwn(file) && /\.md(?:\.liquid)?$/.test(file) && !templates.has(file))
    .sort(compare);
}

/** The passages that stand in several of `files`, or in one of them and a fragment. The largest saving is first. */
export function findRepeats({ disk, catalogue }: Project, files: string[]): Repeat[] {
  const { engine } = new Renderer(templatesByName(catalogue.templates));
  // A build reports a prompt that is not text or not valid Liquid. A support file may be anything.
  const documents = files.flatMap((file) => attempt(() => readDocument(disk.open(file), engine)).value ?? []);
  const fragments = new Map<string, Document>();
  for (const [id, [template]] of catalogue.templates) {
    const document =
      template?.layer.kind === "project" ? attempt(() => readDocument(template.source, engine, true)).value : undefined;
    if (document && !document.isUnterminated) fragments.set(id, document);
  }
  const nameFor = fragmentNamer(["builtin", ...catalogue.templates.keys()]);
  const saving = (passage: Passage): number => passage.text.length * sparedCopies(passage);
  return findPassages(documents, fragments)
    .sort((a, b) => saving(b) - saving(a) || compare(a.text, b.text))
    .map((passage) => ({ ...passage, name: passage.fragment ?? nameFor(passage.text) }));
}

/** How many copies of a passage a fragment makes needless. */
export function sparedCopies({ places, fragment }: Passage): number {
  return places.length - (fragment === undefined ? 1 : 0);
}
