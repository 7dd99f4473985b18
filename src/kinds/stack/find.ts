import { type Diagnostic, diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import { cached } from "../../fs/cache.js";
import { childOf, splitPath } from "../../fs/paths.js";
import type { SourceFile } from "../../fs/source-file.js";
import { groupByMarker, listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { type Fields, isMapping, withoutNulls } from "../../syntax/fields.js";
import { placesIn } from "../../syntax/frontmatter.js";
import { checkSchema } from "../../syntax/schema.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import { readYaml } from "../../syntax/yaml-repair.js";
import { isIgnored, type LayerFolder, listKindFolder } from "../layer.js";
import { type Stack, type StackDefinition, stackSchema } from "./schema.js";

type Head = Pick<StackDefinition, "id" | "stack" | "path" | "diagnostics">;

export function findStacks(workspace: Workspace, folder: LayerFolder): Result<StackDefinition[]> {
  const found = new Collector();
  const inFolders = found.take(findStackFolders(workspace, folder));
  const listed = folder.top === undefined ? [] : found.take(findListedStacks(workspace, folder, folder.top));
  return found.result([...inFolders, ...listed]);
}

function findStackFolders(workspace: Workspace, folder: LayerFolder): Result<StackDefinition[]> {
  const { dir, files, diagnostics } = listKindFolder(workspace, folder, "stacks");
  const { disk, cache } = workspace;
  const { groups, loose } = groupByMarker(files, /\/stack\.ya?ml$/);
  const definitions = [...groups].map(([path, names]): StackDefinition => {
    const open = (...choices: string[]): SourceFile | undefined => {
      const name = choices.find((choice) => names.includes(choice));
      return name === undefined ? undefined : disk.open(`${dir}/${path}/${name}`);
    };
    const source = open("stack.yaml", "stack.yml") as SourceFile;
    const head = cached(cache, `stack ${source.file}`, source.stamp, () => readStack(source, splitPath(path)[1]));
    return { ...head, layer: folder.layer, source, claudeMd: open("CLAUDE.md.liquid", "CLAUDE.md") };
  });
  for (const path of folder.layer.kind === "project" ? loose : []) {
    if (isIgnored(path) && !path.endsWith("/CLAUDE.md")) continue;
    const help = "A stack is stacks/ID/stack.yaml, with an optional CLAUDE.md beside it.";
    diagnostics.push(diagnostic("unused-file", "this file is not part of any stack", { file: `${dir}/${path}` }, help));
  }
  return { value: definitions, diagnostics };
}

/** The stacks in a source's single `config/stacks.yaml`. `top` is the source's own folder. */
function findListedStacks(workspace: Workspace, folder: LayerFolder, top: string): Result<StackDefinition[]> {
  const dir = childOf(top, "config");
  const tree = listTree(workspace, dir, { boundary: folder.boundary });
  if (!tree.value.includes("stacks.yaml")) return { value: [], diagnostics: tree.diagnostics };
  const source = workspace.disk.open(`${dir}/stacks.yaml`);
  const { heads, diagnostics } = cached(workspace.cache, `stacks ${source.file}`, source.stamp, () => {
    const { value, diagnostics } = readYaml(source);
    const listed = value?.stacks;
    const heads = (Array.isArray(listed) ? listed : []).flatMap((entry, index) =>
      isMapping(entry) && typeof entry.id === "string" ? check(source, entry, entry.id, ["stacks", index], []) : [],
    );
    return { heads, diagnostics };
  });
  return { value: heads.map((head) => ({ ...head, layer: folder.layer, source })), diagnostics };
}

function readStack(source: SourceFile, id: string): Head {
  const { value: data, diagnostics } = readYaml(source);
  return data ? check(source, data, id, [], diagnostics) : { id, path: [], diagnostics };
}

function check(source: SourceFile, data: Fields, id: string, path: KeyPath, earlier: Diagnostic[]): Head {
  const stack = withoutNulls(data);
  const found = checkSchema(stackSchema, stack, (inner, part) => placesIn(source)([...path, ...inner], part));
  return { id, path, stack: hasErrors(found) ? undefined : (stack as Stack), diagnostics: [...earlier, ...found] };
}
