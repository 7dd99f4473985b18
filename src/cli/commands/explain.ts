import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { definitionText, mergedText } from "../../features/inspect/definition-text.js";
import { explainAgent } from "../../features/inspect/explain.js";
import { explainDefinition } from "../../features/inspect/explain-definition.js";
import { explainMerged } from "../../features/inspect/explain-entries.js";
import { explainRepeats } from "../../features/inspect/repeats.js";
import { repeatsText } from "../../features/inspect/repeats-text.js";
import { findSubject, type Subject } from "../../features/inspect/subject.js";
import { explanationText, type TextStyle } from "../../features/inspect/text.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import type { ClientId } from "../../kinds/client-fields.js";
import { clientsOf } from "../../project/config.js";
import { openProject, type Project } from "../../project/load.js";
import type { Call, Outcome } from "../command.js";
import { textStyle } from "../inspection.js";

export async function run(call: Call<{ repeats?: boolean; client?: ClientId }>): Promise<Outcome> {
  const { repeats = false, verbose = false, client } = call.options;
  if (repeats !== (call.args.length === 0)) {
    const message = repeats ? "--repeats looks at every source, and takes no id" : "name what to explain";
    const help = "Run `agentcc explain ID`, `agentcc explain KIND ID` or `agentcc explain --repeats`.";
    throw new Failure(diagnostic("usage", message, {}, help));
  }
  const project = await openProject(readOnlyWorkspace(call.root()));
  const style = textStyle(call, project);
  if (repeats) {
    const { value: data, diagnostics } = explainRepeats(project);
    return { diagnostics, text: repeatsText(data, verbose, style), essential: true, data };
  }
  const subject = findSubject(project, call.args[0] ?? "", call.args[1]);
  const outcome = explainSource(project, subject, style);
  if (client === undefined && clientsOf(project.config).join() === "claude") return outcome;
  const { clientsText, explainClients } = await import("../../features/inspect/explain-clients.js");
  const { value: clients, diagnostics } = await explainClients(project, subject, client);
  const text = clientsText(clients, subject, style);
  return {
    diagnostics: [...(outcome.diagnostics ?? []), ...diagnostics],
    text: client === undefined ? `${outcome.text}\n\n${text}` : text,
    essential: true,
    data: { ...outcome.data, clients },
  };
}

function explainSource(project: Project, subject: Subject, style: TextStyle): Outcome {
  if ("merged" in subject) {
    const { value: entries, diagnostics } = explainMerged(project, subject.kind, subject.merged);
    return { diagnostics, text: mergedText(subject.merged, entries, style), essential: true, data: { entries } };
  }
  if (subject.kind === "agent") {
    const { explanation, diagnostics } = explainAgent(project, subject.id);
    return { diagnostics, text: explanationText(explanation, style), essential: true, data: { agent: explanation } };
  }
  const { value: definition, diagnostics } = explainDefinition(project, subject.kind, subject.id);
  // These are Claude Code's.
  if (!clientsOf(project.config).includes("claude")) definition.files = [];
  return { diagnostics, text: definitionText(definition, style), essential: true, data: { definition } };
}
