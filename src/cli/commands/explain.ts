import { definitionText, mergedText } from "../../features/inspect/definition-text.js";
import { explainAgent } from "../../features/inspect/explain.js";
import { explainDefinition } from "../../features/inspect/explain-definition.js";
import { explainMerged } from "../../features/inspect/explain-entries.js";
import { findSubject } from "../../features/inspect/subject.js";
import { explanationText } from "../../features/inspect/text.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { openProject } from "../../project/load.js";
import type { Call, Outcome } from "../command.js";
import { textStyle } from "../inspection.js";

export async function run(call: Call): Promise<Outcome> {
  const project = await openProject(readOnlyWorkspace(call.root()));
  const style = textStyle(call, project);
  const subject = findSubject(project, call.args[0] ?? "", call.args[1]);
  if ("merged" in subject) {
    const { value: entries, diagnostics } = explainMerged(project, subject.kind, subject.merged);
    return { diagnostics, text: mergedText(subject.merged, entries, style), essential: true, data: { entries } };
  }
  if (subject.kind === "agent") {
    const { explanation, diagnostics } = explainAgent(project, subject.id);
    return { diagnostics, text: explanationText(explanation, style), essential: true, data: { agent: explanation } };
  }
  const { value: definition, diagnostics } = explainDefinition(project, subject.kind, subject.id);
  return { diagnostics, text: definitionText(definition, style), essential: true, data: { definition } };
}
