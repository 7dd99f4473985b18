import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { cached } from "../../fs/cache.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { parseAgentFile } from "../../kinds/agent/read.js";
import type { Artifact } from "../../output/artifact.js";
import { readManifest } from "../../output/manifest.js";
import { placesIn, readMarkdown } from "../../syntax/frontmatter.js";

/** Finds hand-written agents in the output folder `dir` that have the name of a compiled one, in another file. */
export function findNamesakes(workspace: Workspace, dir: string, files: Artifact[]): Diagnostic[] {
  const { disk, cache } = workspace;
  const wanted = new Set(files.map(({ path }) => path));
  const others = namesIn(workspace, `${dir}/agents`)
    .map((name) => `agents/${name}`)
    .filter((path) => !wanted.has(path));
  if (others.length === 0) return [];
  const { files: written, pending } = readManifest(disk, dir).manifest;
  const ours = (path: string): boolean => wanted.has(path) || written.has(path) || pending.has(path);
  return others
    .flatMap((path) =>
      !ours(path) && disk.isFolder(`${dir}/${path}`)
        ? listTree(workspace, `${dir}/${path}`).value.map((name) => `${path}/${name}`)
        : path,
    )
    .flatMap((path) => {
      if (ours(path) || !path.endsWith(".md")) return [];
      const source = disk.open(`${dir}/${path}`);
      const name = cached(cache, `name ${source.file}`, source.stamp, () => {
        const { id, fields } = parseAgentFile(readMarkdown(source), "");
        return fields ? id : "";
      });
      if (!wanted.has(`agents/${name}.md`)) return [];
      const message = `${dir}/agents/${name}.md is the agent "${name}" too, and Claude Code loads only one of them`;
      return diagnostic("duplicate-id", message, placesIn(source)(["name"]), "Rename or delete one of them.");
    });
}

/** Not a tree: our own writes change this folder on every compile, and a plain listing costs far less. */
function namesIn({ disk }: Workspace, folder: string): string[] {
  try {
    return disk.list(folder).map(({ name }) => name);
  } catch {
    // Writing there reports it.
    return [];
  }
}
