import { diagnostic, Failure } from "../../../diagnostics/diagnostic.js";
import { printable } from "../../../diagnostics/terminal-text.js";
import type { WorkflowExecutor } from "../../../workflow/engine/executor.js";
import type { Run } from "../../../workflow/engine/run.js";
import { formatCard } from "../../../workflow/terminal/card.js";
import type { Call, Outcome } from "../../command.js";
import { hintFor, showRun } from "../../runs/show-run.js";
import { withExecutor } from "../../runs/with-executor.js";

export async function run(call: Call<{ artifact?: string }>): Promise<Outcome> {
  if (call.options.json && call.options.artifact !== undefined) {
    const help = "Drop --json to get the artifact's bytes, or --artifact to get the run with its list of artifacts.";
    throw new Failure(diagnostic("usage", "--artifact cannot be used with --json", {}, help));
  }
  return withExecutor(call, async (executor) => {
    const found = await executor.get(call.args[0] ?? "");
    if (call.options.artifact !== undefined) return printArtifact(executor, found, call.options.artifact);
    const shown = call.interactive ? (await showRun(call, executor, found.id, "leave")).run : found;
    const lines = [call.interactive ? "" : formatCard(shown, call.paint), printable(hintFor(shown))];
    return { text: lines.filter(Boolean).join("\n"), essential: true, data: { run: shown } };
  });
}

async function printArtifact(executor: WorkflowExecutor, { id, artifacts }: Run, name: string): Promise<Outcome> {
  const listed = artifacts.find((artifact) => artifact.name === name);
  const found = listed && (await executor.artifact(id, listed.id));
  if (!found) {
    const help = `It has ${artifacts.map((artifact) => artifact.name).join(", ") || "none"}.`;
    return { diagnostics: [diagnostic("no-such-artifact", `run ${id} has no artifact named "${name}"`, {}, help)] };
  }
  process.stdout.write(process.stdout.isTTY ? printable(Buffer.from(found.content).toString()) : found.content);
  return { printed: true };
}
