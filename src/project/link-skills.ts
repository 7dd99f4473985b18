import { lazy } from "../fs/cache.js";
import type { Definition } from "../kinds/definition.js";
import { SOURCES } from "../kinds/layer.js";
import { renderedFile } from "../kinds/render-context.js";
import type { SkillDefinition } from "../kinds/skill/definition.js";
import { withLinkedFiles } from "../kinds/skill/linked-files.js";
import type { ResolvedSkill } from "../kinds/skill/resolver.js";
import { renderContextOf } from "./render-sources.js";
import type { Selectable } from "./select.js";
import type { Team } from "./team.js";

/** Gives each of `skills` the files that it links to. `shipped` are all the skills that go into the same output. */
export function linkSkills(
  project: Selectable,
  team: Team,
  skills: ResolvedSkill[],
  shipped: () => Definition[],
): void {
  const { disk, cache, sources } = project;
  const context = lazy(() => renderContextOf(project, team));
  const paths = lazy(
    () =>
      new Set(
        (shipped() as SkillDefinition[]).flatMap(({ id, files }) =>
          [...files.keys()].map((name) => `skills/${id}/${name}`),
        ),
      ),
  );
  for (const skill of skills) {
    const { layer, plugin } = skill.definition;
    const folder =
      layer.kind === "project" ? { dir: SOURCES, top: SOURCES } : sources.find((source) => source.layer === layer);
    if (!folder || plugin) continue;
    skill.definition = withLinkedFiles(skill.definition, {
      disk,
      cache,
      dir: folder.dir,
      top: folder.top,
      isFetched: "checkout" in folder && folder.checkout !== undefined,
      isShipped: (path) => paths().has(path),
      render: (template) => renderedFile(template, context()),
    });
  }
}
