import { explainAgent } from "../../features/inspect/explain.js";
import { explanationText } from "../../features/inspect/text.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { openProject } from "../../project/load.js";
import type { Call, Outcome } from "../command.js";
import { textStyle } from "../inspection.js";

export async function run(call: Call): Promise<Outcome> {
  const project = await openProject(readOnlyWorkspace(call.root()));
  const { explanation, diagnostics } = explainAgent(project, call.args[0] ?? "");
  const text = explanationText(explanation, textStyle(call, project));
  return { diagnostics, text, essential: true, data: { agent: explanation } };
}
