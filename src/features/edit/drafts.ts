import { posix } from "node:path";
import type { Disk } from "../../fs/disk.js";
import { type Original, readOriginal } from "../../fs/editable.js";
import { textSource } from "../../fs/source-file.js";
import type { MergedAgent } from "../../kinds/agent/merge.js";
import { type PartialName, parseAgentFile, readAgentYaml } from "../../kinds/agent/read.js";
import type { AgentDefinition, Catalogue } from "../../kinds/definition.js";
import { readMarkdown } from "../../syntax/frontmatter.js";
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
  /** The agent.yaml that makes a lower layer's agent the project's. */
  override?: { original: Original; text: string };
}

/** A draft with nothing changed yet. `agent` is as it is on disk. */
export function startDraft(disk: Disk, agent: MergedAgent, partial?: PartialName): Draft {
  const { id, chain } = agent;
  const [{ layer, source }] = chain;
  const own = layer.kind === "project";
  const from = partial ? agent.partials[partial] : source;
  // A folder of that name may be a category, whose agents would become this one's files.
  let name = id;
  for (let count = 2; !own && disk.stat(`${AGENTS}/${name}${partial ? "" : ".md"}`); count++) name = `${id}-${count}`;
  const folder = own ? posix.dirname(source.file) : `${AGENTS}/${name}`;
  const extension = from?.file.endsWith(".liquid") ? ".md.liquid" : ".md";
  const file = partial ? `${folder}/${partial}${extension}` : own ? source.file : `${folder}.md`;
  const original = readOriginal(disk, file);
  const base = original.bytes ? original.text : (from?.text() ?? "");
  const draft = { agent: id, partial, original, base, text: base };
  if (own || !partial) return draft;
  const text = `${name === id ? "" : `id: ${inline(id)}\n`}extends: ${inline(id)}\n`;
  return { ...draft, override: { original: readOriginal(disk, `${folder}/agent.yaml`), text } };
}

/** The catalogue as it will be once the drafts are saved. */
export function withDrafts(catalogue: Catalogue, drafts: Draft[]): Catalogue {
  if (drafts.length === 0) return catalogue;
  const agents = new Map(catalogue.agents);
  for (const draft of drafts) {
    const layers = agents.get(draft.agent) ?? [];
    const own = layers[0]?.layer.kind === "project" ? layers[0] : undefined;
    agents.set(draft.agent, [define(draft, own), ...layers.slice(own ? 1 : 0)]);
  }
  return { ...catalogue, agents };
}

function define({ agent, partial, original, text, override }: Draft, own?: AgentDefinition): AgentDefinition {
  const source = textSource(original.file, text);
  const layer = { kind: "project", name: "project" } as const;
  if (!partial)
    return {
      ...own,
      ...parseAgentFile(readMarkdown(source), posix.basename(source.file, ".md")),
      form: "file",
      layer,
      source,
      partials: {},
    };
  if (own) return { ...own, partials: { ...own.partials, [partial]: source } };
  const yaml = textSource(override?.original.file ?? "", override?.text ?? "");
  return { ...readAgentYaml(yaml, agent), form: "folder", layer, source: yaml, partials: { [partial]: source } };
}
