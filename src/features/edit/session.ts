import { isDeepStrictEqual } from "node:util";
import { Disk } from "../../fs/disk.js";
import type { Original } from "../../fs/editable.js";
import type { PartialName } from "../../kinds/agent/partials.js";
import type { ClientId } from "../../kinds/client-fields.js";
import { type KindName, keyOfKind } from "../../kinds/registry.js";
import { readConfigFile } from "../../project/find-config.js";
import { openProject, type Project, withUnsaved } from "../../project/load.js";
import { copyOf } from "../../syntax/yaml-edit/patch.js";
import { chooseClients } from "./choices/clients.js";
import { dropMissing } from "./choices/missing.js";
import { chooseSkill, type SkillUse } from "./choices/skills.js";
import { dropSources, type SourceEntry, sourcesOf } from "./choices/sources.js";
import { agentsOf, chooseDefinition, chooseModel, chooseStacks } from "./choices/team.js";
import { chooseTools, type Tools } from "./choices/tools.js";
import { type Draft, startDraft } from "./drafts.js";
import { Preview } from "./preview.js";
import { draftRevisions, type Proposal, reviseConfig, unsavedFiles } from "./proposal.js";
import { editingWorkspace } from "./workspace.js";

export type Choice =
  | { kind: "stack"; value: string[] }
  | { kind: "clients"; value: ClientId[] }
  | { kind: "definition"; of: KindName; id: string; value: boolean }
  | { kind: "skill"; agent: string; id: string; value: SkillUse }
  | { kind: "model"; agent: string; value: string | undefined }
  | { kind: "tools"; agent: string; value: Tools | undefined };

/** How the sources differ from those of the saved config. */
interface SourceEdits {
  added: SourceEntry[];
  removed: SourceEntry[];
}

/**
 * The state of `agentcc edit`, without its screens. It stores the user's choices and replays them over the saved config
 * after each change, so a choice that is undone leaves no trace.
 */
export class Session {
  /** The project as it is on disk. */
  readonly saved: Preview;
  /** The project as it would be. */
  preview: Preview;
  sourceEdits: SourceEdits = { added: [], removed: [] };
  private choices: Choice[] = [];
  private drafts: Draft[] = [];
  /** The saved project, loaded with the edited sources. */
  private sourced: Project;
  /** The same, with the drafts laid over it. */
  private drafted: Project;

  private constructor(
    private readonly project: Project,
    private readonly original: Original,
  ) {
    this.saved = new Preview(project);
    this.sourced = project;
    this.drafted = project;
    this.preview = this.saved;
  }

  static async open(root: string): Promise<Session> {
    const workspace = editingWorkspace(root);
    const original = readConfigFile(workspace.disk);
    const project = await openProject(workspace);
    return new Session(project, original);
  }

  get root(): string {
    return this.project.disk.root;
  }

  get changes(): number {
    const changed = !isDeepStrictEqual(copyOf(this.preview.project.config), copyOf(this.project.config));
    const { added, removed } = this.sourceEdits;
    return (changed ? this.choices.length + added.length + removed.length : 0) + this.drafts.length;
  }

  choose(choice: Choice): void {
    const subject = (of: Choice): string => JSON.stringify({ ...of, value: null });
    const others = this.choices.filter((other) => subject(other) !== subject(choice));
    const [without, within] = [this.play(others), this.play([...others, choice])];
    this.choices = isDeepStrictEqual(copyOf(without.config), copyOf(within.config)) ? others : [...others, choice];
    this.preview = new Preview(within);
  }

  /** How the project would look with one more choice. */
  previewWith(choice: Choice): Preview {
    return new Preview(this.play([...this.choices, choice]));
  }

  /** How the project would look with or without a source, which may be fetched. Throws a Failure when it cannot be. */
  async trySource(entry: SourceEntry, wanted: boolean): Promise<{ preview: Preview; accept(): void }> {
    const others = (entries: SourceEntry[]): SourceEntry[] => entries.filter((other) => other !== entry);
    const edits = { added: others(this.sourceEdits.added), removed: others(this.sourceEdits.removed) };
    if (sourcesOf(this.project.config).includes(entry) !== wanted) edits[wanted ? "added" : "removed"].push(entry);
    const sourced = await this.loadWith(edits);
    const drafted = this.withDrafts(sourced);
    const choices = this.choices.filter((choice) => isOnOffer(drafted, choice));
    const preview = new Preview(this.play(choices, drafted));
    const accept = (): void => {
      [this.sourceEdits, this.sourced, this.drafted] = [edits, sourced, drafted];
      [this.choices, this.preview] = [choices, preview];
    };
    return { preview, accept };
  }

  /** The draft of a part of an agent's prompt: the existing one, or a new one. */
  draftOf(id: string, partial?: PartialName): Draft | undefined {
    const known = this.drafts.find((draft) => draft.agent === id && draft.partial === partial);
    if (known) return known;
    const agent = new Preview({ ...this.sourced, config: { agents: [id] } }).agent(id);
    return agent && startDraft(this.project.disk, agent, partial);
  }

  isDrafted(id: string, partial?: PartialName): boolean {
    return this.drafts.some((draft) => draft.agent === id && draft.partial === partial);
  }

  keep(draft: Draft): void {
    const others = this.drafts.filter(({ original }) => original.file !== draft.original.file);
    this.drafts = draft.text === draft.base ? others : [...others, draft];
    this.drafted = this.withDrafts(this.sourced);
    this.preview = new Preview(this.play(this.choices));
  }

  /** Throws a Failure when the config's text cannot take the changes. */
  proposal(): Proposal {
    const config = reviseConfig(this.original, this.project.config, this.preview.project.config);
    return { root: this.root, config, drafts: this.drafts };
  }

  private loadWith({ added, removed }: SourceEdits): Promise<Project> {
    const { config: saved, cache } = this.project;
    const config = { ...saved };
    dropSources(config, (entry) => entry !== undefined && removed.includes(entry));
    if (added.length > 0) config.sources = [...(config.sources ?? []), ...added];
    const revision = reviseConfig(this.original, saved, config);
    return openProject({ disk: new Disk(this.root, unsavedFiles([revision])), cache });
  }

  private withDrafts(project: Project): Project {
    return withUnsaved(project, unsavedFiles(draftRevisions(this.drafts)));
  }

  /** Apply the choice of stack first, since the other choices are stored as differences from the stack. */
  private play(choices: Choice[], base = this.drafted): Project {
    const project = { ...base, config: copyOf(base.config) };
    if (base.sources !== this.project.sources) dropMissing(project, this.project);
    for (const choice of choices) if (choice.kind === "clients") chooseClients(project.config, choice.value);
    for (const choice of choices) if (choice.kind === "stack") chooseStacks(project, choice.value);
    for (const choice of choices)
      if (choice.kind === "definition") chooseDefinition(project, choice.of, choice.id, choice.value);
    const agents = new Set(agentsOf(project));
    for (const choice of choices) {
      if (!("agent" in choice) || !agents.has(choice.agent)) continue;
      if (choice.kind === "skill") chooseSkill(project, choice.agent, choice.id, choice.value);
      else if (choice.kind === "tools") chooseTools(project, choice.agent, choice.value);
      else chooseModel(project, choice.agent, choice.value);
    }
    return project;
  }
}

/** False for a choice of something that went with its source. */
function isOnOffer({ catalogue }: Project, choice: Choice): boolean {
  if (choice.kind === "clients") return true;
  if (choice.kind === "stack") return choice.value.every((id) => catalogue.stacks.has(id));
  if (choice.kind === "definition") return catalogue[keyOfKind(choice.of)].has(choice.id);
  return catalogue.agents.has(choice.agent) && (choice.kind !== "skill" || catalogue.skills.has(choice.id));
}
