import type { JobResult } from "../../pipeline/job.js";
import { runJob } from "../../pipeline/run.js";
import type { PluginOptions, Selection } from "./options.js";

export const DEFAULT_MARKETPLACE = "marketplace";

/** Builds plugins into a marketplace folder, and leaves the others there as they are. */
export function compilePlugins(root: string, selection: Selection, options: PluginOptions): Promise<JobResult> {
  const { output = DEFAULT_MARKETPLACE, zip = false, force = false } = options;
  const flags = [
    ...("id" in selection ? [`--${selection.kind}`, selection.id] : selection.kind === "all" ? ["--all"] : []),
    ...(zip ? ["--zip"] : []),
    ...(options.output === undefined ? [] : ["--output", output]),
  ];
  return runJob(
    {
      root,
      name: "plugins",
      output,
      shared: true,
      settings: [selection, zip, force],
      command: ["agentcc plugin build", ...flags].join(" "),
      build: async (workspace, dir) =>
        (await import("./build-plugins.js")).buildPlugins(workspace, dir, selection, options),
    },
    options,
  );
}
