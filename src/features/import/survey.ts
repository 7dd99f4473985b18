import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import type { ClientFolder } from "../../clients/client-folder.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { Collector } from "../../diagnostics/result.js";
import type { Workspace } from "../../fs/workspace.js";
import { loadKinds } from "../../kinds/catalogue.js";
import { generatedIn } from "../../output/manifest.js";
import type { Config } from "../../project/config.js";
import { findCatalogue } from "../../project/find-definitions.js";
import { checkAgentsMd, checkBuiltInSkillIds, pluginDifferences } from "./differences.js";
import { readItems } from "./items.js";
import { ownDefinition, type Placed, placeItems } from "./placement.js";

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
export async function survey(
  workspace: Workspace,
  config: Config,
  origin: ClientFolder,
  options: SurveyOptions = {},
): Promise<Survey> {
  const { disk } = workspace;
  // The compile that follows reports what is wrong with the project itself.
  const { value: catalogue } = findCatalogue(workspace, await loadKinds(), { sources: [] });
  const owns = generatedIn(disk, CLAUDE_FOLDER);
  const skips = (file: string): boolean => owns(file) || options.outputs?.has(file) === true;
  // An agent that was imported before is compared in the form that it has.
  const splits = (id: string): boolean => {
    const form = ownDefinition(catalogue.agents, id)?.form;
    return form ? form === "folder" : options.split === true;
  };
  const found = new Collector();
  const items = found.take(readItems(workspace, origin, { splits, skips }));
  const { fresh, known } = found.take(placeItems(items, { disk, config, catalogue, owns }));
  found.add(
    fresh.flatMap(({ notes }) => notes),
    pluginDifferences(disk, origin, fresh),
    checkBuiltInSkillIds(fresh, catalogue),
    checkAgentsMd(disk, fresh),
  );
  return {
    fresh,
    known,
    diagnostics: found.diagnostics,
    hasAgent: (id) => ownDefinition(catalogue.agents, id) !== undefined,
  };
}
