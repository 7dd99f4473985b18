import { posix } from "node:path";
import type { Disk } from "../../fs/disk.js";
import { type Original, readOriginal } from "../../fs/editable.js";
import type { MergedAgent } from "../../kinds/agent/merge.js";
import type { PartialName } from "../../kinds/agent/partials.js";
import { inline } from "../../syntax/yaml-edit/format.js";

const AGENTS = ".claude-src/agents";

/** A part of an agent's prompt that is being edited. `original` is the project's file that it will be saved as. */
export interface Draft {
  agent: string;
  /** Undefined for the whole of a single-file agent. */
  partial?: PartialName;
  original: Original;
  /** The text that the agent has now, from whichever layer. */
  base: string;
  text: string;
  /** The new agent.yaml that overrides an agent from a lower layer. */
  override?: { original: Original; text: string };
}

/** A draft with nothing changed yet. `agent` is as it is on disk. */
export function startDraft(disk: Disk, agent: MergedAgent, partial?: PartialName): Draft {
  const { id, chain } = agent;
  const [{ layer, source }] = chain;
  const own = layer.kind === "project";
  const from = partial ? agent.partials[partial] : source;
  // A folder of that name may be a category. An agent.yaml in it would swallow the agents below it.
  let name = id;
  for (let count = 2; !own && disk.stat(`${AGENTS}/${name}${partial ? "" : ".md"}`); count++) name = `${id}-${count}`;
  const folder = own ? posix.dirname(source.file) : `${AGENTS}/${name}`;
  const extension = from?.file.endsWith(".liquid") ? ".md.liquid" : ".md";
  const file = partial ? `${folder}/${partial}${extension}` : own ? source.file : folder + extension;
  const original = readOriginal(disk, file);
  const base = original.bytes ? original.text : (from?.text() ?? "");
  const draft = { agent: id, partial, original, base, text: base };
  if (own || !partial) return draft;
  const text = `${name === id ? "" : `id: ${inline(id)}\n`}extends: ${inline(id)}\n`;
  return { ...draft, override: { original: readOriginal(disk, `${folder}/agent.yaml`), text } };
}
