import { resolve } from "node:path";
import { plural, printable } from "../../diagnostics/terminal-text.js";
import { type ImportResult, importProject } from "../../features/import/import.js";
import { chosenFolder } from "../../fs/project-root.js";
import { KINDS } from "../../kinds/registry.js";
import type { Call, Outcome } from "../command.js";

export async function run({ args: [dir], options, cwd, paint }: Call<{ split?: boolean }>): Promise<Outcome> {
  const root = chosenFolder(options.project, cwd);
  const from = dir === undefined ? undefined : resolve(cwd, dir);
  const result = await importProject(root, { from, split: options.split });
  const { ok: _, diagnostics, ...data } = result;
  const listed = options.verbose ? result.imported : [];
  const lines = listed.map(({ from, to }) => `${paint("green", "import")} ${printable(`${from} → ${to}`)}`);
  return { root, diagnostics, data, text: [...lines, ...summary(result)].join("\n") };
}

function summary({ ok, diagnostics, imported, adopted, backup, agentsSource }: ImportResult): string[] {
  const counts = KINDS.flatMap(({ name: kind }) => {
    const count = imported.filter((item) => item.kind === kind).length;
    return count === 0 ? [] : kind === "instructions" ? "CLAUDE.md" : plural(count, kind);
  });
  const changed = counts.length > 0 || adopted.length > 0 || agentsSource !== undefined;
  const left = new Set(diagnostics.flatMap(({ code, file }) => (code === "not-imported" && file) || [])).size;
  const things = new Intl.ListFormat("en-GB").format(counts);
  return [
    counts.length > 0 && `Imported ${things} into .claude-src/.`,
    !changed && "Nothing new to import.",
    left > 0 && `Left ${plural(left, "file")} alone, for the reasons above.`,
    agentsSource && `Added \`agentsSource: ${agentsSource}\` to the config. The next compile fetches it.`,
    backup && `agentcc now owns ${plural(adopted.length, "file")} in .claude/. The originals are in ${backup}/.`,
    ok
      ? changed && "Next: `agentcc compile --diff` shows what changes, and `agentcc compile` writes it."
      : "Fix the errors above, then run `agentcc compile`.",
  ].filter((line) => typeof line === "string");
}
