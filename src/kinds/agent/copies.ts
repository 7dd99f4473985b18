import { posix } from "node:path";
import { orFail } from "../../diagnostics/result.js";
import type { UnsavedFile } from "../../fs/overlay.js";
import { isLiquid } from "../../fs/source-file.js";
import { copyInto, copyTo } from "../copy.js";
import type { KindContext } from "../kind.js";
import { SOURCES } from "../layer.js";
import type { AgentDefinition } from "./definition.js";
import { mergeAgent } from "./merge.js";

/** The files of an agent in the project, with the output format that it would otherwise lose or gain there. */
export function agentCopies(agent: AgentDefinition, { index, disk }: KindContext<AgentDefinition>): UnsavedFile[] {
  const { id, source, category, partials } = agent;
  const top = posix.join("agents", category ?? "");
  if (agent.form === "file") return [copyTo(`${top}/${id}.md${isLiquid(source) ? ".liquid" : ""}`, source)];
  const merged = orFail(mergeAgent(index, agent));

  const format = merged.partials["output-format"];
  const fallback = format && merged.chain.some((link) => link.categoryFormat === format) ? format : undefined;
  // Copy a category's format as a partial only if no agent extends this one: it would override that agent's own
  // category.
  const extended = [...index.values()].flat().some((other) => other !== agent && other.fields?.extends === id);
  const formatDir = !format || fallback ? (extended ? `${top}/${id}-base` : `${top}/${id}`) : undefined;
  const dir = formatDir && extended ? `${formatDir}/${id}` : `${top}/${id}`;
  const files = [source, ...Object.values(partials)].map((file) => copyInto(dir, file));
  if (fallback && formatDir) return [...files, copyInto(formatDir, fallback)];

  // An agent with no format must not pick one up from the project's categories.
  const above = top.split("/").map((_, at, names) => names.slice(0, at + 1).join("/"));
  const exposed = above.some((folder) =>
    ["md", "md.liquid"].some((type) => disk.stat(`${SOURCES}/${folder}/output-format.${type}`)),
  );
  return formatDir && exposed && !merged.body
    ? [...files, { path: `${SOURCES}/${formatDir}/output-format.md`, content: "" }]
    : files;
}
