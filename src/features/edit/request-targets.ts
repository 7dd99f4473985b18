import { isAbsolute } from "node:path";
import { hideCredentials } from "../../diagnostics/credentials.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { Workspace } from "../../fs/workspace.js";
import { unknownId } from "../../kinds/lookup.js";
import type { Config } from "../../project/config.js";
import { type ProjectSources, type ResolvedAgent, resolveProject } from "../../project/resolve.js";
import { fromCaller, parseAddress } from "../../project/sources/address.js";
import { chooseSkill, isKnownSkill, isShipped, namesOf, shipSkill } from "./choices/skills.js";
import { dropSources, sourceMatcher, sourcesOf } from "./choices/sources.js";
import { agentsOf, chooseAgent, chooseCommand, commandsOf } from "./choices/team.js";

export interface Request {
  adding: boolean;
  kind: "agent" | "skill" | "command" | "source";
  id: string;
  /** The agent whose skill it is. */
  agent?: string;
  preload?: boolean;
  force?: boolean;
  /** What a source's path is relative to. */
  cwd: string;
}

/** What a request is about. */
interface Subject<T = Config> {
  isIn(target: T): boolean;
  change(target: T): void;
}

export function definitionSubject(
  project: ProjectSources,
  kind: "agent" | "skill" | "command",
  request: Request,
): Subject {
  const id = kind === "command" ? request.id.replaceAll("/", ":") : request.id;
  const index = project.catalogue[`${kind}s`];
  const known = kind === "skill" ? isKnownSkill(project, id) : index.has(id);
  const [list, choose] = kind === "agent" ? [agentsOf, chooseAgent] : [commandsOf, chooseCommand];
  const { isIn, change }: Subject<ProjectSources> =
    kind === "skill"
      ? skillSubject(project, request)
      : { isIn: (target) => list(target).includes(id), change: (target) => choose(target, id, request.adding) };
  return {
    isIn: (config) => isIn({ ...project, config }),
    change(config) {
      const before = JSON.stringify(config);
      change({ ...project, config });
      // An id that the config names and nothing defines can be removed, which mends the project.
      if (!known && (request.adding || JSON.stringify(config) === before))
        throw new Failure(unknownId(kind, { id, place: () => ({}) }, index.keys()));
    },
  };
}

function skillSubject(project: ProjectSources, { adding, id, agent, preload }: Request): Subject<ProjectSources> {
  const matches = namesOf(project, id);
  const holders = (target: ProjectSources): ResolvedAgent[] => {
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

export function sourceSubject({ disk }: Workspace, before: Config, { adding, id, cwd }: Request): Subject {
  const address = fromCaller(id, cwd);
  const matches = sourceMatcher(disk.root, adding ? [address] : [id, address]);
  const isIn = (config: Config): boolean => sourcesOf(config).some(matches);
  if (!adding) {
    if (isIn(before)) return { isIn, change: (config) => dropSources(config, matches) };
    const known = sourcesOf(before).map((it) => hideCredentials(typeof it === "string" ? it : (it.name ?? it.url)));
    const shown = hideCredentials(id);
    const help = known.length > 0 ? didYouMean(shown, known, `It has ${known.join(", ")}.`) : "It has none.";
    throw new Failure(diagnostic("unknown-source", `the config has no source "${shown}"`, {}, help));
  }
  if (hideCredentials(id) !== id) {
    const help = "The config is meant to be committed. Leave it out, and give it to git's credential helper.";
    throw new Failure(diagnostic("invalid-source", `the source "${hideCredentials(id)}" holds a password`, {}, help));
  }
  const movable = parseAddress(id).kind === "local" && !isAbsolute(id) && !id.startsWith("~");
  const text = movable ? disk.relative(disk.real(address)).replace(/^(?!\.\.?(?:\/|$)|[A-Za-z]:)/, "./") : id;
  return {
    isIn,
    change(config) {
      if (!isIn(config)) config.sources = [...(config.sources ?? []), text];
    },
  };
}
