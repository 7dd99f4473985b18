import { keyOfKind, kindsFor } from "../../../kinds/registry.js";
import type { Project } from "../../../project/load.js";
import { shipSkill } from "./skills.js";
import { chooseDefinition, chooseStack, stackOf } from "./team.js";

/** Takes the ids that `before` had and `project` lacks out of the config, where they would be errors. */
export function dropMissing(project: Project, before: Project): void {
  const { catalogue } = project;
  const stack = stackOf(project);
  if (stack !== undefined && before.catalogue.stacks.has(stack) && !catalogue.stacks.has(stack))
    chooseStack(project, undefined);
  // Dropping an id resolves the project, and a source may have hundreds that the config never names.
  const text = JSON.stringify(project.config);
  const isNamed = (id: string): boolean =>
    [id, id.replaceAll(":", "/")].some((form) => text.includes(JSON.stringify(form)));
  for (const { name } of kindsFor("add")) {
    const key = keyOfKind(name);
    for (const id of before.catalogue[key].keys()) {
      if (catalogue[key].has(id) || !isNamed(id)) continue;
      if (name === "skill") shipSkill(project, id, false);
      else chooseDefinition(project, name, id, false);
    }
  }
}
