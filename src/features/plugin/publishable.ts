import { basename } from "node:path";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { attempt } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { hasSecretName, holdsPrivateKey } from "../../fs/secrets.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Values } from "../../kinds/catalogue.js";
import type { Definition } from "../../kinds/definition.js";
import { SOURCES } from "../../kinds/layer.js";
import { scriptsOf } from "../../kinds/script/resolve.js";
import type { SkillDefinition } from "../../kinds/skill/definition.js";
import { checkFlattenedLinks } from "../../kinds/skill/links.js";
import { PrivateFiles, type Reason } from "../../pipeline/private-files.js";
import type { Project } from "../../project/load.js";
import type { Bundle } from "./bundles.js";

interface Publishable {
  bundles: Bundle[];
  diagnostics: Diagnostic[];
  /** Of what git ignores. That differs from clone to clone, so it must not fail `--strict`. */
  notes: Diagnostic[];
}

/** The same plugins without the sources that are private to this clone, and one warning for each reason. */
export function withoutPrivateFiles(project: Project, given: Bundle[]): Publishable {
  const { disk, sources } = project;
  const finder = new PrivateFiles(disk);
  const dropped: Record<Reason, Set<string>> = { ignored: new Set(), secret: new Set() };
  const diagnostics: Diagnostic[] = [];
  const personalSkills = new Set<string>();
  const known = new Map<SkillDefinition, SkillDefinition>();
  const strip = (skill: SkillDefinition): SkillDefinition => {
    const { files, personal } = finder.of(skill, (name) => isSecret(disk, skill.files.get(name), name));
    if (personal) personalSkills.add(skill.source.file);
    for (const [name, { file }] of skill.files) {
      const reason = files.get(name);
      if (reason)
        dropped[reason].add(file.slice(0, -name.length) + name.replace(/(?<=^|\/)node_modules\/.*/, "node_modules"));
    }
    const kept = { ...skill, files: new Map([...skill.files].filter(([name]) => !files.has(name))) };
    diagnostics.push(...checkFlattenedLinks(project, kept));
    known.set(skill, kept);
    return kept;
  };
  const isShared = (definition: Definition): boolean => {
    const isPersonal = personalSkills.has(definition.source.file) || finder.isPersonal(definition);
    if (isPersonal) dropped.ignored.add(definition.source.file);
    return !isPersonal;
  };
  const isPublic = (definition: Definition, mayBeSecret = false): boolean => {
    const { id, layer, source } = definition;
    const top = sources.find((folder) => folder.layer === layer)?.top ?? SOURCES;
    const reason = finder.ofFile(definition, top, () => mayBeSecret && isSecret(disk, source, id));
    if (reason) dropped[reason].add(source.file.replace(/(?<=hooks\/(?:.*\/)?node_modules)\/.*/, ""));
    return !reason;
  };
  const stripped = given.map((bundle) => {
    const agents = bundle.resolution.agents.filter(({ chain }) => isShared(chain[0]));
    const needed = new Set(agents.flatMap(({ skills }) => skills.map(({ skill }) => skill.id)));
    const skills = bundle.resolution.skills.flatMap((skill) => {
      if (skill.definition.plugin) return skill;
      const definition = known.get(skill.definition) ?? strip(skill.definition);
      if (!needed.has(skill.id)) return isShared(definition) ? { ...skill, definition } : [];
      if (personalSkills.has(definition.source.file)) {
        const message = `git ignores the skill "${skill.id}", but it is packaged, since an agent needs it`;
        diagnostics.push(
          diagnostic(
            "plugin-ignored-skill",
            message,
            { file: definition.source.file },
            "Commit it, or take it from the agent.",
          ),
        );
      }
      return { ...skill, definition };
    });
    const commands = bundle.resolution.commands.filter(isShared);
    const setup = publicSetup(bundle.resolution, isPublic);
    return { ...bundle, resolution: { ...bundle.resolution, agents, skills, commands, ...setup } };
  });
  // Under --all, a personal agent or skill gets no plugin of its own. One that was asked for alone is reported as empty.
  const bundles = stripped.filter(({ from, resolution }) => {
    const [kind, id] = from.split(" ");
    const own = kind === "agent" ? resolution.agents : kind === "skill" ? resolution.skills : undefined;
    return given.length === 1 || !own || own.some((value) => value.id === id);
  });
  diagnostics.push(...report("plugin-secret-file", "looks like a secret and is not in git", dropped.secret));
  return { bundles, diagnostics, notes: report("plugin-ignored-file", "is local or ignored by git", dropped.ignored) };
}

/** A settings piece is named `secrets` for what it guards, so only a script is judged by its name. */
function publicSetup(values: Values, isPublic: (one: Definition, mayBeSecret?: boolean) => boolean): Partial<Values> {
  const settings = values.settings.filter(({ definition }) => isPublic(definition));
  const mcp = values.mcp.filter((server) => isPublic(server));
  const users = [...settings.map(({ definition }) => definition), ...mcp];
  const needed = new Set(users.flatMap((user) => scriptsOf(user).value.map(({ id }) => id)));
  const isWanted = ({ id, layer }: Definition): boolean =>
    needed.has(id) || (layer.kind === "project" && id.startsWith("hooks/"));
  return {
    settings,
    mcp,
    rules: values.rules.filter((rule) => isPublic(rule)),
    outputStyles: values.outputStyles.filter((style) => isPublic(style)),
    scripts: values.scripts.filter((script) => isWanted(script) && isPublic(script, true)),
  };
}

/** A link may give a secret a harmless name. */
export function isSecret(disk: Disk, source: SourceFile | undefined, name: string): boolean {
  if (!source || hasSecretName(name) || hasSecretName(basename(disk.real(source.file)))) return true;
  return attempt(() => holdsPrivateKey(source.bytes())).value === true;
}

const NAMED = 8;

function report(code: "plugin-secret-file" | "plugin-ignored-file", why: string, paths: Set<string>): Diagnostic[] {
  const all = [...paths];
  if (all.length === 0) return [];
  const names = `${all.slice(0, NAMED).join(", ")}${all.length > NAMED ? ` and ${all.length - NAMED} more` : ""}`;
  const help = `To publish a file, track it with \`git add -f\`. To hide this, set \`diagnostics: { ${code}: off }\`.`;
  return [diagnostic(code, `what ${why} is not packaged: ${names}`, { file: all[0] }, help)];
}
