import type { Output } from "../clients/client.js";
import type { FolderContext, OtherClient } from "../clients/other-client.js";
import { mayNameClient, namesClient, Rendering } from "../clients/portable/render.js";
import type { SkillHomes } from "../clients/portable/skill-homes.js";
import { skillHomes } from "../clients/portable/skill-homes.js";
import { isOneFile } from "../clients/portable/standing-text.js";
import { AGENTS_FOLDER } from "../clients/registry.js";
import { valuesFor } from "../clients/values-for.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import type { Values } from "../kinds/catalogue.js";
import type { ClientId } from "../kinds/client-fields.js";
import type { KindName } from "../kinds/registry.js";
import type { ResolvedSkill } from "../kinds/skill/resolver.js";
import { clientsOf } from "../project/config.js";
import type { Project } from "../project/load.js";
import { withConfig } from "../project/load.js";
import { resolveProject } from "../project/resolve.js";
import type { Build } from "./build.js";
import { emitContext } from "./build.js";

/** The prompts of a project for each client other than Claude Code. Clients share one rendering unless it must differ. */
export class Renderings {
  private readonly made = new Map<string, Rendering>();
  private readonly namesClient: boolean;

  constructor(
    private readonly project: Project,
    private readonly built: Build,
  ) {
    this.namesClient = namesClient({ ...built.context, values: built.resolution });
  }

  get diagnostics(): Diagnostic[] {
    return [...[...this.made.values()].flatMap(({ diagnostics }) => diagnostics), ...this.checkLinked()];
  }

  /** `dir` is the client's folder. The values are those that it is to get from this project. */
  of(id: ClientId, dir: string, { missesRoot }: OtherClient): { rendering: Rendering; values: Values } {
    const { built } = this;
    const { scope, root } = built.context;
    const project = this.namesClient ? withConfig({ ...this.project, client: id }, this.project.config) : undefined;
    const resolution = project ? resolveProject(project) : built.resolution;
    const context = { ...(project ? emitContext(project, resolution, scope) : built.context), root } as FolderContext;

    const isAtRoot = atRoot(built);
    const rootSkills = resolution.skills.flatMap((skill) => (isAtRoot("skill", skill) ? skill.id : []));
    const own = new Set([
      ...resolution.skills.flatMap((skill) => (this.differs(skill) ? skill.id : [])),
      ...(missesRoot ? rootSkills : []),
    ]);
    const name = project || own.size > 0 ? id : "others";
    const homes = (): SkillHomes =>
      skillHomes(context, resolution.skills, { own, dir, atRoot: new Set(missesRoot ? [] : rootSkills) });
    const rendering = this.made.get(name) ?? new Rendering(name, context, homes());
    this.made.set(name, rendering);

    const values = valuesFor(id, resolution, context);
    const here = <T extends { id: string }>(kind: KindName, all: T[]): T[] =>
      missesRoot && kind !== "rule" ? all : all.filter((one) => !isAtRoot(kind, one));
    return {
      rendering,
      values: {
        ...values,
        agents: here("agent", values.agents),
        skills: here("skill", values.skills),
        commands: here("command", values.commands),
        rules: here("rule", values.rules),
      },
    };
  }

  /** Every client finds what Claude Code has in a linked folder. */
  private checkLinked(): Diagnostic[] {
    return this.built.context.values.skills.flatMap((skill) => {
      if (!this.withClaude || !this.differs(skill) || !this.isLinked(skill)) return [];
      const message = `this skill differs between clients, but .claude/skills and ${AGENTS_FOLDER}/skills are one folder`;
      return diagnostic(
        "bad-output",
        message,
        skill.definition.source,
        "Remove the link: agentcc writes both folders.",
      );
    });
  }

  private isLinked({ id }: ResolvedSkill): boolean {
    const { disk, scope } = this.built.context as FolderContext;
    return isOneFile(disk, `${scope.dir}/skills/${id}`, `${AGENTS_FOLDER}/skills/${id}`);
  }

  private get withClaude(): boolean {
    return clientsOf(this.project.config).includes("claude");
  }

  /** Whether a skill is not the same for all the other clients. */
  private differs(skill: ResolvedSkill): boolean {
    const { info, definition } = skill;
    if (info.clients?.claude === false && this.withClaude && this.isLinked(skill)) return true;
    const isNamed = clientsOf(this.project.config).some((id) => id !== "claude" && info.clients?.[id] !== undefined);
    const templates = [...definition.files.values()].flatMap(({ rendered }) => rendered?.template ?? []);
    return isNamed || (this.namesClient && templates.length > 0 && mayNameClient(this.built.context, templates));
  }
}

/** In a package, Claude Code's build has left out what the root has just the same. */
function atRoot({ outputs, context: { root } }: Build): (kind: KindName, value: { id: string }) => boolean {
  const keysOf = (all: Output[] = []): Set<string> => new Set(all.map(({ kind, id }) => `${kind} ${id}`));
  const [above, here] = [keysOf(root?.outputs), keysOf(root && outputs)];
  return (kind, { id }) => above.has(`${kind} ${id}`) && !here.has(`${kind} ${id}`);
}
