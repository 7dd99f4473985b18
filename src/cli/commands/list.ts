import { SHELVES, takeInventory } from "../../features/inspect/inventory.js";
import { inventoryText } from "../../features/inspect/text.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { loadProject } from "../../project/load.js";
import type { Call, Outcome } from "../command.js";
import { lookOf, rootOrFolder } from "../inspection.js";

export async function run(call: Call): Promise<Outcome> {
  const project = await loadProject(readOnlyWorkspace(rootOrFolder(call)));
  const shelves = takeInventory(
    project,
    SHELVES.filter((shelf) => (call.args[0] ?? shelf) === shelf),
  );
  const text = inventoryText(shelves, call.options.verbose === true, lookOf(call, project));
  return { text, essential: true, data: Object.fromEntries(shelves) };
}
