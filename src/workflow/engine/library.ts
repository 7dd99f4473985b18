import { existsSync, readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Jiti } from "jiti";
import * as z from "zod";
import { type Diagnostic, diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { messageOf } from "../../diagnostics/thrown.js";
import { packageRoot } from "../../package.js";
import type { WorkflowExecutable } from "../sdk/types.js";
import { placeOf } from "./thrown.js";

const FOLDER = "generated/workflows";

/** When each of the user's loaded files was last changed. Like the module cache, it belongs to the process. */
const stamps = new Map<string, number | undefined>();

/** The workflows that an executor can run: those it was given, and the project's compiled ones. */
export class Library {
  private readonly given = new Map<string, WorkflowExecutable>();
  private jiti?: Promise<Jiti>;
  private loading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly root: string,
    private readonly cacheFolder: string | false,
  ) {}

  add(workflow: WorkflowExecutable): void {
    this.given.set(workflow.name, workflow);
  }

  names(): string[] {
    const folder = join(this.root, FOLDER);
    const files = existsSync(folder) ? readdirSync(folder).filter((file) => /(?<!\.d)\.ts$/.test(file)) : [];
    return [...new Set([...this.given.keys(), ...files.map((file) => file.slice(0, -3))])].sort();
  }

  async all(): Promise<{ workflows: WorkflowExecutable[]; diagnostics: Diagnostic[] }> {
    const workflows: WorkflowExecutable[] = [];
    const diagnostics: Diagnostic[] = [];
    for (const name of this.names()) {
      try {
        workflows.push(await this.get(name));
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        diagnostics.push(...error.diagnostics);
      }
    }
    return { workflows, diagnostics };
  }

  /** The workflow as its files are now. Throws a Failure when there is none, or it does not load. */
  async get(name: string): Promise<WorkflowExecutable> {
    const given = this.given.get(name);
    if (given) return given;
    const names = this.names();
    if (!names.includes(name)) {
      const help = didYouMean(name, names, "`agentcc workflow list` shows them all.");
      throw new Failure(diagnostic("no-such-workflow", `no workflow is named "${name}"`, {}, help));
    }
    // One at a time: a second import of a module that is still loading would get it half made.
    const loaded = this.loading.then(() => this.load(name));
    this.loading = loaded.catch(() => {});
    return loaded;
  }

  private async load(name: string): Promise<WorkflowExecutable> {
    const file = `${FOLDER}/${name}.ts`;
    this.jiti ??= this.createLoader();
    const jiti = await this.jiti;
    if ([...stamps].some(([path, stamp]) => stampOf(path) !== stamp)) forget(jiti);
    const before = new Set(Object.keys(jiti.cache));
    let failed = true;
    try {
      const exported = Object.values(await jiti.import<Record<string, WorkflowExecutable>>(join(this.root, file)));
      const workflow = exported.find((value) => value?.type === "workflow" && value.name === name);
      if (!workflow) throw new Error(`${file} exports no workflow of that name`);
      failed = false;
      return workflow;
    } catch (error) {
      const message = `cannot load "${name}": ${messageOf(error).split("\n")[0]?.trim()}`;
      const place = { file, ...placeOf(error, this.root) };
      throw new Failure(diagnostic("workflow-unloadable", message, place, "Fix the code and try again."));
    } finally {
      for (const path of Object.keys(jiti.cache)) {
        if (!before.has(path) && !path.includes(`${sep}node_modules${sep}`)) stamps.set(path, stampOf(path));
      }
      if (failed) forget(jiti);
    }
  }

  private async createLoader(): Promise<Jiti> {
    const { createJiti } = await import("jiti");
    // The project needs no node_modules, and its schemas are made by the zod that checks them.
    const sdk = await import(pathToFileURL(join(packageRoot, "dist/workflow.js")).href);
    const virtualModules = { "agentcc/workflow": sdk, zod: z, "zod/v4": z };
    return createJiti(join(this.root, FOLDER, "_.ts"), { virtualModules, fsCache: this.cacheFolder });
  }
}

/** Makes the next import read the user's files again, so that a worker sees changed code. */
function forget(jiti: Jiti): void {
  for (const path of stamps.keys()) delete jiti.cache[path];
  stamps.clear();
}

function stampOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ctimeMs;
}
