import { scanText } from "../../clients/claude/check/scan-text.js";
import { skillName } from "../../clients/claude/emit.js";
import type { WrappedArtifact } from "../../clients/portable/prompts.js";
import type { SharedAgent } from "../../clients/portable/render-agent.js";
import { sha256 } from "../../fs/hash.js";
import { isLiquid, type SourceFile } from "../../fs/source-file.js";
import type { AgentArtifact } from "../../kinds/agent/emit.js";
import { promptFiles } from "../../kinds/agent/merge.js";
import { isAsOnDisk, plainContext } from "../../kinds/agent/plain-inputs.js";
import type { ResolvedAgent } from "../../kinds/agent/skills.js";
import type { RenderContext } from "../../kinds/render-context.js";
import type { ResolvedSkill } from "../../kinds/skill/resolver.js";
import type { Build } from "../build.js";
import type { PlacedOutput } from "../client-folders.js";
import type {
  SavedAgent,
  SavedBlock,
  SavedFile,
  SavedProject,
  SavedRendering,
  SavedSkillFile,
  SavedText,
} from "./saved.js";

/** What edits will need, in the form of saved.ts. `local` are the sources that only this clone has. */
export function saveBuild(built: Build, placed: PlacedOutput[], dir: string, local: Set<string>): string | undefined {
  const saver = new Saver(built, placed, dir, local);
  const { agents, skills } = built.resolution;
  const lines = [...agents.map((agent) => saver.agent(agent)), ...skills.flatMap((skill) => saver.skill(skill))];
  const renderings = [...saver.renderings.values()];
  if (!renderings.every((rendering) => rendering !== undefined)) return undefined;
  return [JSON.stringify({ renderings, skills: skills.map(skillName) } satisfies SavedProject), ...lines, ""].join(
    "\n",
  );
}

/** An output that is made from one file of a skill. */
type Copy = Pick<PlacedOutput, "dir" | "client"> & { file: WrappedArtifact };

class Saver {
  readonly renderings = new Map<object, SavedRendering | undefined>();
  private readonly outputs = { agent: new Map<string, PlacedOutput[]>(), skill: new Map<string, PlacedOutput[]>() };
  /** Claude Code's checks are those of the sources, so its file is rendered even where it is not written. */
  private readonly claudes = new Map<string, AgentArtifact | undefined>();

  constructor(
    private readonly built: Build,
    placed: PlacedOutput[],
    private readonly dir: string,
    private readonly local: Set<string>,
  ) {
    this.indexOf(built.context);
    for (const { kind, id, artifacts } of built.outputs) if (kind === "agent") this.claudes.set(id, artifacts[0]);
    for (const output of placed) {
      const byId = output.kind === "agent" || output.kind === "skill" ? this.outputs[output.kind] : undefined;
      byId?.set(output.id, [...(byId.get(output.id) ?? []), output]);
    }
  }

  agent(agent: ResolvedAgent): string {
    const { id } = agent;
    const own = promptFiles(agent);
    const definitions = agent.chain.map(({ source }) => source);
    const chain = pathsOf(definitions) as SavedAgent["chain"];
    const textFiles = (): string[] => pathsOf([...own, ...agent.skills.map(({ skill }) => skill.definition.source)]);
    if (this.local.has(chain[0]) || [...definitions, ...own].some((source) => this.timesOpened(source) !== 1))
      return blocked([...chain, ...textFiles()]);
    const outputs = this.outputs.agent.get(id) ?? [];
    const saved = { id, chain, effects: effectsOf(agent, chain, outputs), head: headOf(agent) };
    const texts = this.textsOf(id, outputs);
    return texts
      ? withJson(saved, "texts", `[${texts}]`)
      : JSON.stringify({ ...saved, textFiles: textFiles() } satisfies SavedAgent);
  }

  skill({ id, definition: { layer, source: main, files } }: ResolvedSkill): string[] {
    const isPlain = layer.kind === "project" && [...files.values()].every((one) => isAsOnDisk(one) && !isLiquid(one));
    if (!isPlain) return [blocked([main.file])];
    const outputs = (this.outputs.skill.get(id) ?? []).map(({ dir, client, artifacts }) => ({
      dir,
      client,
      byPath: new Map<string, WrappedArtifact>(artifacts.map((file) => [file.path, file])),
    }));
    const texts = [...files].filter(([name]) => name.endsWith(".md") && !name.includes("node_modules/"));
    return texts.map(([name, source]) => {
      const all = outputs.flatMap(({ dir, client, byPath }) => {
        const file = byPath.get(`skills/${id}/${name}`);
        return file ? { dir, client, file } : [];
      });
      const copies = this.copiesOf(source, all);
      return copies
        ? JSON.stringify({ source: source.file, isMain: source === main, files: copies } satisfies SavedSkillFile)
        : blocked([source.file]);
    });
  }

  /** Each `SavedText` as JSON. */
  private textsOf(id: string, outputs: PlacedOutput[]): string[] | undefined {
    const claudes: SavedFile[] = [];
    const others = new Map<SharedAgent, SavedFile[]>();
    for (const { dir, client, artifacts } of outputs) {
      const file: WrappedArtifact | undefined = artifacts[0];
      if (!file || (client && !file.wrapped)) return undefined;
      const shared = file.wrapped?.prompt as SharedAgent | undefined;
      if (shared && !others.has(shared)) others.set(shared, []);
      (shared ? others.get(shared) : claudes)?.push({ dir, path: file.path, wrapping: file.wrapped?.wrapping });
    }
    const lines: string[] = [];
    if (this.claudes.has(id)) {
      const artifact = this.claudes.get(id);
      if (!artifact?.plain) return undefined;
      const seen = scanText(this.built.context.cache, this.dir, artifact);
      lines.push(withJson({ rendering: 0, files: claudes, seen }, "inputs", artifact.plain));
    }
    for (const [{ context, mover, fields, facts, plain }, files] of others) {
      if (!plain) return undefined;
      lines.push(
        withJson({ rendering: this.indexOf(context, mover.dirs), files, seen: { fields, facts } }, "inputs", plain),
      );
    }
    return lines;
  }

  /** Undefined unless Claude Code has a copy, and each other is one too, or is wrapped around the text. */
  private copiesOf(source: SourceFile, all: Copy[]): SavedSkillFile["files"] | undefined {
    const [first] = all;
    if (!first || first.client || this.local.has(source.file)) return undefined;
    // The check of its references opens a file that has any.
    if (this.timesOpened(source) !== (scanText(this.built.context.cache, this.dir, first.file) ? 2 : 1))
      return undefined;
    if (!all.every(({ file }) => file.wrapped || file.hash === first.file.hash)) return undefined;
    return all.map(({ dir, file: { path, wrapped } }) => ({
      dir,
      path,
      wrapping: wrapped?.wrapping,
      rendering: wrapped ? this.indexOf(this.built.context, wrapped.prompt.mover.dirs) : 0,
    }));
  }

  /** A file that was opened again has another use, such as a skill that links to it. */
  private timesOpened({ file }: SourceFile): number | undefined {
    return this.built.context.disk.stat(file)?.opened;
  }

  /** Each rendering for other clients has its own `skillDirs`. */
  private indexOf(context: RenderContext, skillDirs?: Map<string, string>): number {
    const key = skillDirs ?? context;
    if (!this.renderings.has(key)) {
      const plain = plainContext(context);
      this.renderings.set(key, plain && { context: plain, skillDirs: skillDirs && [...skillDirs] });
    }
    return [...this.renderings.keys()].indexOf(key);
  }
}

function blocked(files: string[]): string {
  return JSON.stringify({ blocked: files } satisfies SavedBlock);
}

function pathsOf(sources: SourceFile[]): string[] {
  return sources.map(({ file }) => file);
}

/** Adds a value that is JSON already. */
function withJson(rest: Partial<SavedAgent & SavedText>, key: "texts" | "inputs", json: string): string {
  return `${JSON.stringify(rest).slice(0, -1)},"${key}":${json}}`;
}

/** What it brings into the project, and all that clients make of it but the content of its own files. */
function effectsOf({ id, skills }: ResolvedAgent, chain: string[], outputs: PlacedOutput[]): string {
  const made = outputs.map(({ dir, artifacts, entries, losses }) => [
    dir,
    artifacts.map(({ path, hash }, index) => (index === 0 ? path : path + hash)),
    entries,
    losses,
  ]);
  return sha256(JSON.stringify([id, chain, skills.map(({ skill }) => skillName(skill)), made])).slice(0, 20);
}

function headOf({ body, chain }: ResolvedAgent): unknown {
  const { id, fields, diagnostics } = chain.at(-1) ?? chain[0];
  return body && { id, fields, diagnostics };
}
