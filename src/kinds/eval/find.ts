import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { LIMITS } from "../../fs/limits.js";
import { groupByMarker } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { checkId } from "../ids.js";
import { isIgnored, type LayerFolder, listKindFolder } from "../layer.js";
import { type CaseDefinition, FIXTURES } from "./case.js";

/** A case is a folder `evals/[group/]NAME/` that holds prompt.md or case.yaml. One in a group is `group:name`. */
export function findCases(workspace: Workspace, folder: LayerFolder): Result<CaseDefinition[]> {
  const { disk } = workspace;
  const { layer } = folder;
  const { dir, files, diagnostics } = listKindFolder(workspace, folder, "evals");
  const { groups, loose } = groupByMarker(files, /\/(?:prompt\.md|case\.yaml)$/);
  const definitions = [...groups].flatMap(([path, names]) => {
    if (isIgnored(path)) return [];
    const at = `${dir}/${path}/`;
    const source = disk.open(at + (names.includes("prompt.md") ? "prompt.md" : "case.yaml"));
    const open = (name: string) =>
      disk.open(at + name, name.startsWith(FIXTURES) ? LIMITS.supportFileBytes : undefined);
    return {
      id: path.replaceAll("/", ":"),
      layer,
      source,
      files: new Map(names.map((name) => [name, open(name)])),
      diagnostics: [
        ...path.split("/").flatMap((name) => checkId(name, () => source)),
        ...diagnostics.filter(({ file }) => file?.startsWith(at)),
      ],
    };
  });
  // A source may keep an evals/ folder for some other tool.
  const strays = layer.kind === "project" ? [...diagnostics, ...loose.flatMap((path) => checkLoose(dir, path))] : [];
  return { value: definitions, diagnostics: strays };
}

/** Other files may be shared by several cases, and the client keeps its own in mocks/ and results/. */
function checkLoose(dir: string, path: string): Diagnostic[] {
  const looksLikeCase = /^[^/]+\.md$|(?:^|\/)(?:graders\/[^/]+|(?:prompts?|case)\.[\w.]+)$/i.test(path);
  if (!looksLikeCase || isIgnored(path) || /^(?:mocks|results)\//.test(path)) return [];
  const help = "A case is a folder evals/NAME/ that holds prompt.md or case.yaml.";
  return [diagnostic("unused-file", "this file belongs to no case", { file: `${dir}/${path}` }, help)];
}
