import type { ClientFolder } from "../../clients/claude/read.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Workspace } from "../../fs/workspace.js";
import { readManifest } from "../../output/manifest.js";
import { DEFAULT_OUTPUT } from "../../pipeline/prompt-options.js";
import type { Config } from "../../project/config.js";
import { discover } from "../../project/find-definitions.js";
import { borrowedSkills, pluginDifferences } from "./differences.js";
import { readItems } from "./items.js";
import { ownDefinition, type Placed, placeItems } from "./placement.js";
import { isInPlace } from "./read-origin.js";

export interface Survey extends Placed {
  diagnostics: Diagnostic[];
  /** Whether the project itself defines an agent. */
  hasAgent(id: string): boolean;
}

export interface SurveyOptions {
  split?: boolean;
  /** Files that are outputs, although the manifest does not say so. */
  outputs?: Set<string>;
}

/** Works out what an import of `origin` would do. Changes nothing. */
export function survey(
  workspace: Workspace,
  config: Config,
  origin: ClientFolder,
  options: SurveyOptions = {},
): Survey {
  const { disk } = workspace;
  const { files, pending } = readManifest(disk, DEFAULT_OUTPUT).manifest;
  const { catalogue } = discover(workspace, []);
  const owns = (file: string): boolean =>
    isInPlace(file) && [files, pending].some((map) => map.has(file.slice(DEFAULT_OUTPUT.length + 1)));
  const skips = (file: string): boolean => owns(file) || options.outputs?.has(file) === true;
  // An agent that was imported before is compared in the form that it has.
  const splits = (id: string): boolean => {
    const form = ownDefinition(catalogue.agents, id)?.form;
    return form ? form === "folder" : options.split === true;
  };
  const diagnostics: Diagnostic[] = [];
  const items = readItems(workspace, origin, { splits, skips }, diagnostics);
  const { fresh, known } = placeItems(items, { disk, config, catalogue, owns }, diagnostics);
  diagnostics.push(
    ...fresh.flatMap(({ notes }) => notes),
    ...pluginDifferences(disk, origin, fresh),
    ...borrowedSkills(fresh, catalogue),
  );
  return { fresh, known, diagnostics, hasAgent: (id) => ownDefinition(catalogue.agents, id) !== undefined };
}
