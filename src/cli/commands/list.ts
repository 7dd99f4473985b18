import { takeInventory } from "../../features/inspect/inventory.js";
import { unreadFiles } from "../../features/inspect/problems.js";
import { inventoryText, noneText } from "../../features/inspect/text.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { folderOfKind, kindsFor } from "../../kinds/registry.js";
import { openProject } from "../../project/load.js";
import type { Call, Outcome } from "../command.js";
import { rootOrFolder, textStyle } from "../inspection.js";

export async function run(call: Call): Promise<Outcome> {
  const root = rootOrFolder(call);
  const project = await openProject(readOnlyWorkspace(root));
  const kinds = kindsFor("list").filter(({ name, key }) => [key, folderOfKind(name)].includes(call.args[0] ?? key));
  const inventory = takeInventory(
    project,
    kinds.map(({ name }) => name),
  );
  const text = inventoryText(inventory, call.options.verbose === true, textStyle(call, project));
  const diagnostics = kinds.flatMap(({ name }) => unreadFiles(project, name));
  return {
    diagnostics,
    text: text || kinds.map(({ name }) => noneText(name)).join("\n"),
    essential: true,
    root,
    data: Object.fromEntries(inventory),
  };
}
