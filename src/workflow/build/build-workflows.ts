import { attemptInto, type Diagnostic, diagnostic, Failure, hasErrors } from "../../diagnostics/diagnostic.js";
import { applyRules } from "../../diagnostics/rules.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { Workspace } from "../../fs/workspace.js";
import { writeSources } from "../../fs/write-sources.js";
import { checkCollisions } from "../../output/placement.js";
import { planOutput } from "../../output/plan.js";
import { type Build, writesNothing } from "../../pipeline/job.js";
import { findConfig } from "../../project/find-config.js";
import { discover, findTemplates } from "../../project/find-definitions.js";
import { findSources } from "../../project/sources/find-sources.js";
import { mergedLock } from "../../project/wanted-lock.js";
import { BUILTINS } from "../spec/builtins.js";
import type { Target } from "../spec/program.js";
import { checkWorkflow, takesStub } from "./check.js";
import { checkTriggers, withCallees } from "./check-calls.js";
import { Generator } from "./generate.js";
import { Nodes, ownFile } from "./nodes.js";
import type { Extras, WorkflowOptions } from "./options.js";
import { CODE_FOLDERS, WORKFLOW_SPECS } from "./paths.js";
import { findProjectAgents } from "./project-agents.js";
import { openQuestions } from "./questions.js";
import { SpecStore } from "./spec-store.js";
import { draftStubs } from "./stubs.js";
import { openTemplates } from "./templates.js";

/** Works out the files of `generated/`, and creates the stubs if all else is in order. */
export async function buildWorkflows(
  workspace: Workspace,
  dir: string,
  options: WorkflowOptions,
  extras: Extras,
): Promise<Build> {
  const { config, source: configFile, diagnostics: ofConfig } = findConfig(workspace);
  if (!config) throw new Failure(ofConfig);
  const { folders: sources, lock, pins } = await findSources(workspace, config, configFile, options);
  const specs = new SpecStore(workspace);
  const diagnostics = [...specs.diagnostics];
  const templates = await openTemplates(findTemplates(workspace, sources, diagnostics));
  let projectAgents: Map<string, string> | undefined;
  let knownAgents: ReadonlyMap<string, unknown> | undefined;
  const nodes = new Nodes(
    workspace,
    specs,
    () => (projectAgents ??= findProjectAgents(workspace, config, configFile, sources)),
    () => (knownAgents ??= discover(workspace, sources).catalogue.agents),
  );

  const generator = new Generator(workspace, specs, nodes, templates, diagnostics);
  const stubbing = options.stubs === true && !writesNothing(options);
  const agents = new Set(options.names ? [] : specs.agents);
  const files: Build["files"] = [];
  const lacking: string[] = [];
  const notes: Diagnostic[] = [];
  for (const name of withCallees(specs, nodes, chosen(specs, options.names), diagnostics)) {
    const targets = specs.outline(name).calls.map((call) => {
      const target = nodes.resolve(call.name, call.kind);
      const similar = stubbing && takesStub(target) && nodes.similar(target);
      if (similar)
        notes.push(
          diagnostic("spec-similar-node", `"${call.name}" did not exist, so it got a stub`, call.place, similar),
        );
      if (target.missing && !(stubbing && takesStub(target)))
        diagnostics.push(nodes.missing(target, call, fixFor(target)));
      if (target.kind === "agent" && (stubbing || !target.missing)) agents.add(target.name);
      diagnostics.push(...nodes.checkExport(target, call));
      return target;
    });
    if (stubbing && targets.some(takesStub)) lacking.push(name);
    diagnostics.push(...(await checkTriggers(specs, nodes, name)));
    files.push(...generator.workflow(name, targets));
  }
  const stubs =
    attemptInto(diagnostics, () =>
      draftStubs(
        templates,
        lacking.map((name) => generator.program(name)),
      ),
    ) ?? [];
  const stubbed = (name: string): boolean =>
    stubs.some(({ target }) => target.kind === "agent" && target.name === name);
  for (const name of agents)
    if (stubbed(name) || !nodes.resolve(name, "agent").missing) files.push(...generator.agent(name, stubs));

  const paths = new Set(files.map(({ path }) => path));
  const covers = options.names && ((path: string): boolean => paths.has(path));
  const fails = (found: Diagnostic[]): boolean => hasErrors(applyRules(found, config.rules, options.strict));
  const plan = (): Diagnostic[] => planOutput(workspace, { dir, files, covers, force: options.force }).diagnostics;
  if (stubs.length > 0 && !fails([...diagnostics, ...checkCollisions(files)]) && !fails(plan())) {
    await writeSources(
      workspace.disk,
      stubs.map(({ file, text }) => ({ path: file, content: text })),
    );
    extras.stubs = stubs.map(({ file }) => file);
    extras.notes = applyRules(notes, config.rules);
  }
  extras.questions = [...generator.programs.keys()].flatMap((name) =>
    openQuestions(workspace.disk.root, specs.parse(name), (trial) => checkWorkflow(specs, nodes, trial)),
  );
  return {
    files,
    diagnostics,
    rules: config.rules,
    covers,
    locks: mergedLock({ lock, pins }),
    sourceFolders: ["specs", ...Object.values(CODE_FOLDERS)],
  };
}

function chosen({ workflows }: SpecStore, names: string[] | undefined): Iterable<string> {
  const unknown = (names ?? []).filter((name) => !workflows.has(name));
  if (unknown.length === 0) return names ?? workflows;
  throw new Failure(
    unknown.map((name) => {
      const help = didYouMean(name, workflows, "`agentcc workflow list` shows them all.");
      return diagnostic("spec-not-found", `there is no spec named "${name}" in ${WORKFLOW_SPECS}/`, {}, help);
    }),
  );
}

function fixFor(target: Target): string {
  if (target.kind === "builtin") return `The built-in tools are ${[...BUILTINS.keys()].join(", ")}.`;
  return `Create ${ownFile(target)}${takesStub(target) ? ", or run `agentcc workflow compile` to get a stub" : ""}.`;
}
