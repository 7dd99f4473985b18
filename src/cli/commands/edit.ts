import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { describeChanges, paintDiff } from "../changes.js";
import { type Call, EXIT, type Outcome } from "../command.js";

const FOR_SCRIPTS = `These make the same edits:
agentcc add|remove agent ID
agentcc add skill ID --to AGENT [--preload]
agentcc remove skill ID --from AGENT
agentcc add|remove command|rule|output-style|settings|mcp ID
agentcc add|remove source SOURCE`;

export async function run({ root, interactive, options, paint, cwd }: Call<{ force?: boolean }>): Promise<Outcome> {
  const folder = root();
  if (!interactive)
    throw new Failure(diagnostic("needs-terminal", "`edit` asks questions, and there is no terminal", {}, FOR_SCRIPTS));
  const { runEdit } = await import("../../features/edit/flow/flow.js");
  const result = await runEdit(folder, {
    cwd,
    force: options.force,
    showDiff: (text) => paintDiff(text, paint),
    // Drop the summary line, which would say that nothing was written.
    showFiles: (files) => describeChanges(files, paint, { preview: true }).replace(/\n?.*$/, ""),
  });
  if (typeof result === "string") return { exitCode: result === "left" ? EXIT.done : EXIT.cancelled };
  // The review has shown the warnings about the sources.
  const fresh = result.diagnostics.filter(({ code, severity }) => severity === "error" || code === "output-backed-up");
  return { diagnostics: fresh };
}
