import { kindNamed } from "../../kinds/catalogue.js";
import { LISTED_KINDS } from "../../kinds/registry.js";
import { loadProject } from "../../project/load.js";
import { styleAdvice } from "../inspect/loading.js";
import { Preview } from "./preview.js";
import type { Request } from "./request-targets.js";
import { editingWorkspace } from "./workspace.js";

/** What an `add` or a `remove` has left for the user to do, if anything. */
export async function adviceAfter(
  root: string,
  { adding, kind, id }: Pick<Request, "adding" | "kind" | "id">,
): Promise<string | undefined> {
  const row = LISTED_KINDS.find(({ name }) => name === kind);
  if (!row || (adding && kind !== "output-style")) return undefined;
  const { value: project } = await loadProject(editingWorkspace(root));
  if (!project) return undefined;
  const [definition] = project.catalogue[row.key].get(kindNamed(project.kinds, row.name).normalizeId?.(id) ?? id) ?? [];
  if (definition && adding) return styleAdvice(definition, new Preview(project).entriesOf("settings"));
  if (definition?.layer.kind !== "project") return undefined;
  return `It stays in ${definition.source.file}, and \`agentcc add ${kind} ${id}\` brings it back.`;
}
