import { hasPath, PROMPT_MARKERS } from "../../fs/project-root.js";
import type { JobResult } from "../../pipeline/job.js";
import type { PromptOptions } from "../../pipeline/prompt-options.js";
import { compilePrompts } from "../../pipeline/prompts.js";
import { compileWorkflows, hasWorkflows } from "../../workflow/build/compile-workflows.js";
import { WORKFLOW_SPECS } from "../../workflow/build/paths.js";

/**
 * All of `agentcc compile`: the prompts and the workflows. They are separate jobs, so an error in one does not stop the
 * other.
 */
export async function compileProject(root: string, options: PromptOptions): Promise<JobResult> {
  const hasPrompts = options.agents !== undefined || PROMPT_MARKERS.some((path) => hasPath(root, path));
  const prompts = hasPrompts ? await withHints(root, await compilePrompts(root, options)) : absent(PROMPT_MARKERS);
  if (options.agents || options.only) return prompts;
  if (!hasWorkflows(root)) return mergeResults([prompts, absent([WORKFLOW_SPECS])]);
  return mergeResults([prompts, await compileWorkflows(root, { ...options, leaveLock: hasPrompts })]);
}

/** The result of a job that has nothing to compile. `inputs` lets `--watch` notice when it gets something. */
function absent(inputs: string[]): JobResult {
  return { ok: true, diagnostics: [], files: [], inputs };
}

async function withHints(root: string, result: JobResult): Promise<JobResult> {
  if (!result.diagnostics.some(({ code }) => code === "output-conflict" || code === "unknown-agent")) return result;
  const { pointToImport } = await import("../import/hints.js");
  return { ...result, diagnostics: await pointToImport(root, result.diagnostics) };
}

export function mergeResults(results: JobResult[]): JobResult {
  const diffs = results.flatMap(({ diff }) => diff ?? []);
  // Both jobs read the config and the templates, so drop the diagnostics that both reported.
  const diagnostics = new Map(
    results.flatMap((result) => result.diagnostics).map((entry) => [JSON.stringify(entry), entry]),
  );
  return {
    ok: results.every(({ ok }) => ok),
    diagnostics: [...diagnostics.values()],
    files: results.flatMap(({ files }) => files),
    ...(diffs.length > 0 && { diff: diffs.join("") }),
    inputs: chain(results.map(({ inputs }) => inputs)),
  };
}

function* chain<T>(parts: Iterable<T>[]): Iterable<T> {
  for (const part of parts) yield* part;
}
