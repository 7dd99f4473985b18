// What a clean build keeps of each agent and skill, with the files that it is made from, so that an edit costs only
// what it touches. It is JSON by the line, and an edit parses only the first line and those that name its files.

import type { Wrapping } from "../../clients/portable/body.js";
import type { PlainContext, PlainInputs } from "../../kinds/agent/plain-inputs.js";

export interface SavedProject {
  /** Claude Code's comes first. */
  renderings: SavedRendering[];
  /** The names of all that are shipped. */
  skills: string[];
}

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

export interface SavedAgent {
  id: string;
  /** The file that defines it, and then those of what it extends. */
  chain: [string, ...string[]];
  /** A hash of all that the rest of the project gets from it, its id included. */
  effects: string;
  /** For a single file, what its frontmatter said. */
  head?: unknown;
  /** Absent when it takes more than rendering, as under a budget. */
  texts?: SavedText[];
  /** Without `texts`: the files of its text and of its skills. */
  textFiles?: string[];
}

/** An agent in one rendering. */
export interface SavedText {
  rendering: number;
  files: SavedFile[];
  /** All that the rest of the build saw of it. */
  seen: unknown;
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

export function firstLine(text: string): string {
  return text.slice(0, text.indexOf("\n"));
}

export function savedProject(text: string): SavedProject {
  return JSON.parse(firstLine(text));
}

/** The files whose text may be in an agent. */
export function textFilesOf({ texts = [], textFiles }: SavedAgent): string[] {
  return (
    textFiles ??
    texts.flatMap(({ inputs: { body, partials, embedded } }) => [
      ...(body ? [body] : []),
      ...partials.map(([, file]) => file),
      ...embedded.flatMap((skill) => skill?.file ?? []),
    ])
  );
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
