import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { nearest } from "../../diagnostics/suggest.js";
import { cached } from "../../fs/cache.js";
import { splitPath } from "../../fs/paths.js";
import type { SourceFile } from "../../fs/source-file.js";
import { groupByMarker } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import type { Layer } from "../definition.js";
import { isIgnored, type LayerFolder, listKindFolder, looksLikePrompt } from "../layer.js";
import { withoutPluginRoot } from "../plugin-root.js";
import type { AgentDefinition } from "./definition.js";
import type { PartialName } from "./partials.js";
import { PARTIAL_NAMES, RENAMED_PARTIALS } from "./partials.js";
import { readAgentFile, readAgentYaml } from "./read.js";

const MARKER = /\/(?:agent\.ya?ml|intro\.md(?:\.liquid)?)$/;

/** Each name that a partial may have. The `.md.liquid` form wins over the plain one. */
const PARTIAL_FILES = new Map(
  PARTIAL_NAMES.flatMap((name) => [`${name}.md`, `${name}.md.liquid`].map((file) => [file, name] as const)),
);

/** The same in a folder with metadata.yaml, where the agents-inc CLI has its own names for some. */
const RENAMED_FILES = new Map([
  ...PARTIAL_FILES,
  ...Object.entries(RENAMED_PARTIALS).map(([name, partial]) => [`${name}.md`, partial] as const),
]);

export function findAgents(workspace: Workspace, folder: LayerFolder): Result<AgentDefinition[]> {
  const { dir, files, diagnostics } = listKindFolder(workspace, folder, "agents");
  const { disk, cache } = workspace;
  const { layer } = folder;
  const paths = new Set(files.filter((path) => !isIgnored(path)));
  // Without metadata.yaml, identity.md is a single-file agent.
  const isMarker = (path: string): boolean =>
    MARKER.test(path) || (path.endsWith("/identity.md") && paths.has(`${splitPath(path)[0]}/metadata.yaml`));
  const { groups, loose } = groupByMarker([...paths], { test: isMarker });
  const definitions: AgentDefinition[] = [];
  const formats = new Map<string, SourceFile>();

  for (const path of loose) {
    const [category, name] = splitPath(path);
    const file = `${dir}/${path}`;
    if (PARTIAL_FILES.get(name) === "output-format") formats.set(category, disk.open(file));
    else if (
      name.endsWith(".md") ||
      (name.endsWith(".md.liquid") && !loose.includes(path.slice(0, -".liquid".length)))
    ) {
      const source = withoutPluginRoot(disk.open(file), folder);
      const head = cached(cache, `agent ${file}`, source.stamp, () => readAgentFile(source));
      definitions.push({ ...head, form: "file", layer, source, category: category || undefined, partials: {} });
    } else if (layer.kind === "project" && (looksLikePrompt(name) || /\.ya?ml$/i.test(name))) {
      const help = "An agent is NAME.md or NAME.md.liquid, but not both, or a folder with agent.yaml and partials.";
      diagnostics.push(diagnostic("unused-file", "this file is not part of any agent", { file }, help));
    }
  }

  for (const [path, names] of groups) {
    const agent = folderAgent(workspace, layer, `${dir}/${path}`, names);
    let [category] = splitPath(path);
    agent.category = category || undefined;
    while (category !== "" && !formats.has(category)) [category] = splitPath(category);
    agent.categoryFormat = formats.get(category);
    definitions.push(agent);
  }
  return { value: definitions, diagnostics };
}

function folderAgent({ disk, cache }: Workspace, layer: Layer, dir: string, names: string[]): AgentDefinition {
  const [, folderName] = splitPath(dir);
  const partials: Partial<Record<PartialName, SourceFile>> = {};
  const unused: Diagnostic[] = [];
  const usual = names.find((name) => name === "agent.yaml" || name === "agent.yml");
  const isRenamed = usual === undefined && names.includes("metadata.yaml") && names.includes("identity.md");
  const yaml = isRenamed ? "metadata.yaml" : usual;
  for (const name of names) {
    const partial = (isRenamed ? RENAMED_FILES : PARTIAL_FILES).get(name);
    if (partial && !partials[partial] && !names.includes(`${name}.liquid`))
      partials[partial] = disk.open(`${dir}/${name}`);
    else if (/\.(?:md|markdown|liquid)(?:\.txt)?$/i.test(name)) unused.push(unusedFile(dir, name, names));
  }
  const source = disk.open(`${dir}/${yaml ?? "agent.yaml"}`);
  if (yaml === undefined) {
    const help = "Add agent.yaml beside it, with at least a `description`.";
    const missing = diagnostic(
      "missing-file",
      `the agent "${folderName}" has no agent.yaml`,
      { file: partials.intro?.file },
      help,
    );
    return { id: folderName, form: "folder", layer, source, partials, diagnostics: [missing] };
  }
  const { id, fields, diagnostics } = cached(cache, `agent ${source.file}`, source.stamp, () =>
    readAgentYaml(source, folderName),
  );
  return { id, fields, form: "folder", layer, source, partials, diagnostics: [...diagnostics, ...unused] };
}

function unusedFile(dir: string, name: string, names: string[]): Diagnostic {
  const meant = nearest(name, PARTIAL_FILES.keys());
  const help =
    PARTIAL_FILES.has(name) && names.includes(`${name}.liquid`)
      ? `${name}.liquid is used instead. Delete one of the two.`
      : meant
        ? `Did you mean ${meant}?`
        : `Move its text into a partial (${PARTIAL_NAMES.join(", ")}), or start its name with _ to keep it as a note.`;
  return diagnostic(
    "unused-file",
    `${name} is not a partial, so the model never sees it`,
    { file: `${dir}/${name}` },
    help,
  );
}
