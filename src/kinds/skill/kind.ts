import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import { type Cache, NO_CACHE } from "../../fs/cache.js";
import type { Artifact } from "../../output/artifact.js";
import { cachedArtifact } from "../../output/cached-artifact.js";
import { contentsOf } from "../contents.js";
import { copyTo } from "../copy.js";
import type { Kind } from "../kind.js";
import { skillPermissionChanges } from "../permission-changes.js";
import { asUtf8 } from "../render-context.js";
import { fillIn, markdownText } from "../starter.js";
import type { SkillDefinition } from "./definition.js";
import { findSkills } from "./find.js";
import { inspectSkill } from "./read.js";
import { writtenFiles } from "./rendered.js";
import type { ResolvedSkill } from "./resolver.js";

export const skillKind: Kind<SkillDefinition> = {
  find: findSkills,
  // A plugin's skill also answers to its bare id.
  isAlias: (id, { plugin }) => plugin !== undefined && plugin.ref !== id,
  describe: (skill, { cache }) => inspectSkill(skill, cache).value?.description ?? "",
  check: (skill) => ({ value: [skill.source.file], diagnostics: inspectSkill(skill, NO_CACHE).diagnostics }),
  contents: (skill) =>
    contentsOf(skill.source.rendered?.template ?? skill.source, Object.fromEntries(writtenFiles(skill))),
  permissionChanges: skillPermissionChanges,
  copies(skill) {
    const { id, plugin, layer } = skill;
    if (!plugin) return writtenFiles(skill).map(([name, source]) => copyTo(`skills/${id}/${name}`, source));
    const message = `"${plugin.ref}" belongs to ${layer.name}, and agents load it from there`;
    throw new Failure(
      diagnostic("eject-changes-output", message, {}, `\`agentcc new skill ${id}\` starts one of your own.`),
    );
  },
  starter(id) {
    const path = `skills/${id}`;
    const text = markdownText(
      { name: id, description: fillIn("what this covers, and when to load it.") },
      `# ${id}\n\n${fillIn("the facts and steps that a model lacks. Put long material in files beside this one.")}`,
    );
    const next = `run \`agentcc add skill ${id} --to AGENT\`, or \`agentcc compile\``;
    return { id, names: [id], path, files: { [`${path}/SKILL.md`]: text }, next };
  },
};

/** A skill's files in the folder `dir`, byte for byte and with their modes. SKILL.md is first. */
export function copySkill({ definition }: ResolvedSkill, dir: string, cache: Cache): Result<Artifact[]> {
  const found = new Collector();
  const artifacts: Artifact[] = [];
  for (const [name, source] of definition.files) {
    const main = source === definition.source;
    const make = (): Result<Buffer> => ({ value: main ? asUtf8(source) : source.bytes(), diagnostics: [] });
    const recipe = { path: `${dir}/${name}`, origin: source.file, mode: source.mode, stamp: source.stamp, make };
    artifacts[main ? "unshift" : "push"](...found.take(cachedArtifact(cache, recipe)));
  }
  return found.result(artifacts);
}
