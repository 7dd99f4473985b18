import { CLAUDE_FOLDER } from "../../clients/claude/facts.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { Collector } from "../../diagnostics/result.js";
import type { Workspace } from "../../fs/workspace.js";
import { loadKinds } from "../../kinds/catalogue.js";
import type { Entry } from "../../output/entries/entry.js";
import { generatedIn } from "../../output/manifest.js";
import type { Config } from "../../project/config.js";
import { findCatalogue } from "../../project/find-definitions.js";
import { checkAgentsMd, checkBuiltInSkillIds, checkOtherParts, pluginDifferences } from "./differences.js";
import { readItems } from "./items.js";
import { findLeft, type Left } from "./left.js";
import { ownDefinition, type Placed, placeItems } from "./placement.js";
import type { Origin } from "./read-origin.js";
import { announceItems } from "./setup/announce.js";
import { type SetupSurvey, surveySetup } from "./setup/survey-setup.js";

export interface Survey extends Placed {
  setup: Pick<SetupSurvey, "sources" | "adopted" | "files">;
  left(): Left[];
  diagnostics: Diagnostic[];
  /** Whether the project itself defines an agent. */
  hasAgent(id: string): boolean;
}

export interface SurveyOptions {
  split?: boolean;
  /** Files that are outputs, although the manifest does not say so. */
  outputs?: Set<string>;
  /** The same for the entries of shared files. */
  outputEntries?: Entry[];
}

/** Works out what an import of `origin` would do. Changes nothing. */
export async function survey(
  workspace: Workspace,
  config: Config,
  origin: Origin,
  options: SurveyOptions = {},
): Promise<Survey> {
  const { disk } = workspace;
  const kinds = await loadKinds();
  // The compile that follows reports what is wrong with the project itself.
  const { value: catalogue } = findCatalogue(workspace, kinds, { sources: [] });
  const owns = generatedIn(disk, CLAUDE_FOLDER);
  const skips = (file: string): boolean => owns(file) || options.outputs?.has(file) === true;
  // An agent that was imported before is compared in the form that it has.
  const splits = (id: string): boolean => {
    const form = ownDefinition(catalogue.agents, id)?.form;
    return form ? form === "folder" : options.split === true;
  };
  const found = new Collector();
  const items = found.take(readItems(workspace, origin, { splits, skips }));
  const destination = { disk, config, catalogue, owns };
  const prompts = found.take(placeItems(items, destination));
  const outputs = options.outputEntries ?? [];
  const setup = found.take(surveySetup(workspace, origin, { ...destination, kinds, outputs, skips }));
  const fresh = [...prompts.fresh, ...setup.scripts.fresh];
  const known = [...prompts.known, ...setup.scripts.known];
  found.add(
    fresh.flatMap(({ notes }) => notes),
    // Said once, unless they are all that the plugin has.
    fresh.length + setup.sources.length > 0 || known.length + setup.files.length === 0
      ? checkOtherParts(disk, origin)
      : [],
    pluginDifferences(origin, fresh, setup.tools),
    announceItems(kinds, origin, fresh),
    checkBuiltInSkillIds(fresh, catalogue),
    checkAgentsMd(disk, fresh),
  );
  const read = [
    ...[...origin.items, ...found.diagnostics].flatMap(({ file }) => file ?? []),
    ...[...fresh, ...known].flatMap(({ originals }) => originals.map(({ file }) => file)),
    ...setup.files,
  ];
  return {
    fresh,
    known,
    setup,
    left: () => findLeft(workspace, origin, setup.left, new Set(read), skips),
    diagnostics: found.diagnostics,
    hasAgent: (id) => ownDefinition(catalogue.agents, id) !== undefined,
  };
}
