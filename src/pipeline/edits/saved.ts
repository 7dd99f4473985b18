// What a clean build keeps, so that an edit of a text needs only the files that hold that text made again. It is JSON by
// the line, and an edit parses only the lines that name its files. The first line is the list of renderings.

import type { Wrapping } from "../../clients/portable/body.js";
import type { PlainContext, PlainInputs } from "../../kinds/agent/plain-inputs.js";

/** Claude Code's comes first. */
export interface SavedRendering {
  context: PlainContext;
  /** For other clients: the folder that has each skill. */
  skillDirs?: [id: string, dir: string][];
}

/** An output. Without `wrapping`, it is the whole text. */
export interface SavedFile {
  dir: string;
  path: string;
  wrapping?: Wrapping;
}

/** One agent, in one rendering. */
export interface SavedAgent {
  rendering: number;
  origin: string;
  files: SavedFile[];
  /** All that the rest of the build saw of its text. */
  seen: unknown;
  /** For a single file, what its frontmatter said. */
  head?: unknown;
  inputs: PlainInputs;
}

/** A Markdown file of a skill. */
export interface SavedSkillFile {
  source: string;
  isMain: boolean;
  /** Claude Code's copy is first. */
  files: (SavedFile & { rendering: number })[];
}

/** Files that have a use which only a whole build can redo. */
export interface SavedBlock {
  blocked: string[];
}

export type Saved = SavedAgent | SavedSkillFile | SavedBlock;

export function savedRenderings(text: string): SavedRendering[] {
  return JSON.parse(text.slice(0, text.indexOf("\n")));
}

/** The lines that name a file. */
export function linesNaming(text: string, file: string): string[] {
  const name = JSON.stringify(file);
  const lines: string[] = [];
  for (let at = text.indexOf(name); at !== -1; ) {
    const end = text.indexOf("\n", at);
    lines.push(text.slice(text.lastIndexOf("\n", at) + 1, end));
    at = text.indexOf(name, end);
  }
  return lines;
}
