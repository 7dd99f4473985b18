import { hideCredentials } from "../../diagnostics/credentials.js";
import { Failure } from "../../diagnostics/diagnostic.js";
import { withMutex } from "../../fs/mutex.js";
import { textSource } from "../../fs/source-file.js";
import type { JobResult } from "../../pipeline/job.js";
import { readConfig } from "../../project/config.js";
import { findConfig, readConfigFile } from "../../project/find-config.js";
import { openProject } from "../../project/load.js";
import { copyOf } from "../../syntax/yaml-edit/patch.js";
import { diffOf, mapToSavedLines, reviseConfig, saveProposal, tryProposal } from "./proposal.js";
import { definitionTarget, type Request, sourceTarget } from "./request-targets.js";
import { recallText, rememberText } from "./undo.js";
import { editingWorkspace } from "./workspace.js";

export interface RequestResult extends JobResult {
  /** False when there was nothing to change, or the change would not compile. */
  saved: boolean;
}

/** Does one `add` or `remove`: edits the config, tries the edit, saves it and compiles. */
export function applyRequest(root: string, request: Request): Promise<RequestResult> {
  // Requests that a script makes at once take turns, so that each starts from the last one's config.
  return withMutex(root, "request", () => edit(root, request));
}

async function edit(root: string, request: Request): Promise<RequestResult> {
  const { adding, kind, id, agent, force } = request;
  const workspace = editingWorkspace(root);
  const original = readConfigFile(workspace.disk);
  const { config, diagnostics } = findConfig(workspace);
  if (!config) throw new Failure(diagnostics);
  // Removing a source must work even when it cannot be fetched.
  const target =
    kind === "source"
      ? sourceTarget(workspace, config, request)
      : definitionTarget(await openProject(workspace), kind, request);
  const changed = copyOf(config);
  target.change(changed);
  const revision = reviseConfig(original, config, changed);
  if (revision.text === original.text) return { ok: true, saved: false, diagnostics: [], files: [], inputs: [] };

  const what = JSON.stringify([kind, hideCredentials(id), agent]);
  const earlier = adding ? undefined : recallText(workspace.disk, what, original.text);
  const restored = earlier === undefined ? undefined : readConfig(textSource(original.file, earlier)).config;
  if (earlier !== undefined && restored && !target.isIn(restored)) revision.text = earlier;

  const proposal = { root, config: revision, force };
  const trial = await tryProposal(proposal);
  if (!trial.ok)
    return { ...trial, saved: false, files: [], diagnostics: mapToSavedLines(revision, trial.diagnostics) };
  const result = await saveProposal(proposal);
  if (adding && !target.isIn(config)) rememberText(workspace.disk, what, original.text, revision.text);
  return { ...result, saved: true, diff: diffOf(original.file, original.text, revision.text) };
}
