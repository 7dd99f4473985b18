import { alreadyExists, checkFree } from "../../features/scaffold/create.js";
import { scaffold } from "../../features/scaffold/new.js";
import { listTree } from "../../fs/tree.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { writeSources } from "../../fs/write-sources.js";
import { SCAFFOLD_MARK } from "../../kinds/checks/text.js";
import type { KindName } from "../../kinds/registry.js";
import { openProject } from "../../project/load.js";
import { WORKFLOW_SPECS } from "../../workflow/build/paths.js";
import { workflowScaffold } from "../../workflow/build/scaffold.js";
import type { Call, Outcome } from "../command.js";
import { outcomeOfCreation, rootOrFolder } from "../inspection.js";

export async function run(call: Call): Promise<Outcome> {
  const [kind, name] = call.args as [KindName | "workflow", string];
  const root = rootOrFolder(call);
  const workspace = readOnlyWorkspace(root);
  if (kind === "workflow") {
    const duplicate = listTree(workspace, WORKFLOW_SPECS).value.find(
      (file) => file.toLowerCase() === `${name}.md`.toLowerCase(),
    );
    if (duplicate)
      throw alreadyExists(
        `${WORKFLOW_SPECS}/${duplicate}`,
        `${WORKFLOW_SPECS}/${duplicate}`,
        "Edit it, or choose another name.",
      );
  }
  const { files, next, diagnostics } =
    kind === "workflow"
      ? {
          files: Object.entries(workflowScaffold(name)).map(([path, content]) => ({ path, content })),
          next: `run \`agentcc workflow run ${name}\``,
          diagnostics: [],
        }
      : scaffold(await openProject(workspace), kind, name);
  checkFree(workspace.disk, files);
  await writeSources(workspace.disk, files);
  const first = kind === "workflow" ? "Edit the spec" : `Fill in each "${SCAFFOLD_MARK}"`;
  return { ...outcomeOfCreation(call, files, `${first}, then ${next}.`), diagnostics, root };
}
