import { isGlob } from "../../../fs/glob.js";
import { keyOfKind, kindsFor } from "../../../kinds/registry.js";
import { stacksOf } from "../../../project/config.js";
import type { Project } from "../../../project/load.js";
import { idsMatching } from "../../../project/select.js";
import { dropIds } from "./lists.js";
import { shipSkill } from "./skills.js";
import { chooseDefinition, chooseStacks } from "./team.js";

/** Takes the ids that `before` had and `project` lacks out of the config, where they would be errors. */
export function dropMissing(project: Project, before: Project): void {
  const { catalogue } = project;
  chooseStacks(
    project,
    stacksOf(project.config).filter((id) => catalogue.stacks.has(id) || !before.catalogue.stacks.has(id)),
  );
  // Dropping an id resolves the project, and a source may have hundreds that the config never names.
  const text = JSON.stringify(project.config);
  const isNamed = (id: string): boolean =>
    [id, id.replaceAll(":", "/")].some((form) => text.includes(JSON.stringify(form)));
  for (const { name } of kindsFor("add")) {
    const key = keyOfKind(name);
    const isSpent = (entry: string): boolean =>
      isGlob(entry) && idsMatching(project, name, entry).length === 0 && idsMatching(before, name, entry).length > 0;
    const agents = name === "skill" ? Object.keys(project.config.exclude?.skillsOf ?? {}) : [];
    const lists = [["include", key], ["exclude", key], ...agents.map((agent) => ["exclude", "skillsOf", agent])];
    if (key === "agents" || key === "skills" || key === "commands") lists.push([key]);
    for (const path of lists) dropIds(project.config, path, isSpent);
    for (const id of before.catalogue[key].keys()) {
      if (catalogue[key].has(id) || !isNamed(id)) continue;
      if (name === "skill") shipSkill(project, id, false);
      else chooseDefinition(project, name, id, false);
    }
  }
}
