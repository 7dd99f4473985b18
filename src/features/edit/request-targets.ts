import { hideCredentials } from "../../diagnostics/credentials.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { isGlob } from "../../fs/glob.js";
import type { Workspace } from "../../fs/workspace.js";
import type { ResolvedAgent } from "../../kinds/agent/skills.js";
import { kindNamed } from "../../kinds/catalogue.js";
import { typedId, unknownId } from "../../kinds/lookup.js";
import type { KindName } from "../../kinds/registry.js";
import type { Config } from "../../project/config.js";
import type { Project } from "../../project/load.js";
import { resolveProject } from "../../project/resolve.js";
import { fromCaller } from "../../project/sources/address.js";
import { chooseSkill, isKnownSkill, isShipped, namesOf, shipSkill } from "./choices/skills.js";
import { dropSources, nameOf, newSourceEntry, sourceMatcher, sourcesOf } from "./choices/sources.js";
import { chooseDefinition, idsOf } from "./choices/team.js";

export interface Request {
  adding: boolean;
  kind: KindName | "source";
  id: string;
  /** The agent whose skill it is. */
  agent?: string;
  preload?: boolean;
  force?: boolean;
  /** What a source's path is relative to. */
  cwd: string;
}

/** What a request is about. */
interface RequestTarget<T = Config> {
  isIn(target: T): boolean;
  change(target: T): void;
}

export function definitionTarget(project: Project, kind: KindName, request: Request): RequestTarget {
  const { key, normalizeId } = kindNamed(project.kinds, kind);
  if (isGlob(request.id)) {
    const help = `Put it under \`${request.adding ? "include" : "exclude"}: { ${key}: […] }\` in the config.`;
    throw new Failure(diagnostic("usage", `"${request.id}" is a glob, and this command takes one id`, {}, help));
  }
  const id = normalizeId?.(request.id) ?? request.id;
  const index = project.catalogue[key];
  const known = kind === "skill" ? isKnownSkill(project, id) : index.has(id);
  const { isIn, change }: RequestTarget<Project> =
    kind === "skill"
      ? skillTarget(project, request)
      : {
          isIn: (target) => idsOf(target, kind).includes(id),
          change: (target) => chooseDefinition(target, kind, id, request.adding),
        };
  return {
    isIn: (config) => isIn({ ...project, config }),
    change(config) {
      const before = JSON.stringify(config);
      change({ ...project, config });
      // An id that the config names and nothing defines can be removed, which fixes the project.
      if (!known && (request.adding || JSON.stringify(config) === before))
        throw new Failure([unknownId(kind, typedId(id), index.keys()), ...(index.unread ?? [])]);
    },
  };
}

function skillTarget(project: Project, { adding, id, agent, preload }: Request): RequestTarget<Project> {
  const matches = namesOf(project, id);
  const holders = (target: Project): ResolvedAgent[] => {
    const { agents, diagnostics } = resolveProject(target, { agents: agent === undefined ? undefined : [agent] });
    const absent = diagnostics.filter(({ code, file }) => code === "unknown-agent" && file === undefined);
    if (absent.length > 0) throw new Failure(absent);
    return agents.filter(({ skills }) => skills.some(({ skill }) => matches(skill.id)));
  };
  for (const holder of holders(project)) {
    const text = holder.skills.find(({ skill }) => matches(skill.id))?.ownName;
    if (text === undefined) continue;
    if (adding && preload !== false) return { isIn: () => true, change: () => {} };
    const message = `"${holder.id}" preloads "${id}" through its own \`skills\` field`;
    throw new Failure(diagnostic("edit-unsupported", message, holder.placeOf("skills", { text }), "Remove it there."));
  }
  if (agent === undefined)
    return { isIn: (target) => isShipped(target, id), change: (target) => shipSkill(target, id, adding) };
  const use = preload === undefined ? undefined : preload ? "preloaded" : "dynamic";
  return {
    isIn: (target) => holders(target).length > 0,
    change: (target) => chooseSkill(target, agent, id, adding ? use : "off"),
  };
}

export function sourceTarget({ disk }: Workspace, before: Config, { adding, id, cwd }: Request): RequestTarget {
  const address = fromCaller(id, cwd);
  const matches = sourceMatcher(disk.root, adding ? [address] : [id, address]);
  const isIn = (config: Config): boolean => sourcesOf(config).some(matches);
  if (!adding) {
    if (isIn(before)) return { isIn, change: (config) => dropSources(config, matches) };
    const known = sourcesOf(before).map(nameOf);
    const shown = hideCredentials(id);
    const help = known.length > 0 ? didYouMean(shown, known, `It has ${known.join(", ")}.`) : "It has none.";
    throw new Failure(diagnostic("unknown-source", `the config has no source "${shown}"`, {}, help));
  }
  const text = newSourceEntry(disk, id, cwd);
  return {
    isIn,
    change(config) {
      if (!isIn(config)) config.sources = [...(config.sources ?? []), text];
    },
  };
}
