import { diagnostic } from "../diagnostics/diagnostic.js";
import type { Workspace } from "../fs/workspace.js";
import type { Definition } from "./definition.js";
import { checkId } from "./ids.js";
import { type Found, isIgnored, type LayerFolder, listPart } from "./layer.js";

const EXTENSION = /\.md(?:\.liquid)?$/;

/** A command in a folder has the id `group:name`, as in Claude Code. */
export function findCommands(workspace: Workspace, folder: LayerFolder): Found<Definition> {
  const { dir, files, diagnostics } = listPart(workspace, folder, "commands");
  const definitions = files
    .filter((path) => EXTENSION.test(path) && !isIgnored(path))
    .map((path) => {
      const source = workspace.disk.open(`${dir}/${path}`);
      const parts = path.replace(EXTENSION, "").split("/");
      const problems = parts.flatMap((part) => checkId(part, () => source));
      return { id: parts.join(":"), layer: folder.layer, source, diagnostics: problems };
    });
  for (const path of folder.layer.kind === "project" ? files : []) {
    if (EXTENSION.test(path) || isIgnored(path) || !/\.(?:md|markdown|liquid)(?:\.txt)?$/i.test(path)) continue;
    const help = "A command is NAME.md or NAME.md.liquid.";
    diagnostics.push(diagnostic("unused-file", "this file is not a command", { file: `${dir}/${path}` }, help));
  }
  return { definitions, diagnostics };
}
