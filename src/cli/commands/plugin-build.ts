import { relative, resolve } from "node:path";
import { printable } from "../../diagnostics/terminal-text.js";
import { pluginOf } from "../../features/plugin/archive.js";
import { readListings } from "../../features/plugin/existing.js";
import { compilePlugins, DEFAULT_MARKETPLACE } from "../../features/plugin/job.js";
import type { PluginOptions, Selection } from "../../features/plugin/options.js";
import { Disk } from "../../fs/disk.js";
import { writesNothing } from "../../pipeline/job.js";
import { describeChanges, outcomeOfJob } from "../changes.js";
import type { Call, Outcome } from "../command.js";
import { rootOrFolder } from "../inspection.js";

interface Options extends PluginOptions {
  skill?: string;
  agent?: string;
  stack?: string;
  all?: boolean;
}

export async function run(call: Call<Options>): Promise<Outcome> {
  const { options, paint } = call;
  const selection = selectionOf(options);
  // A piece of the library can be packaged from any folder.
  const disk = new Disk("id" in selection ? rootOrFolder(call) : call.root());
  const output = options.output === undefined ? undefined : disk.relative(resolve(call.cwd, options.output));
  const result = await compilePlugins(disk.root, selection, { ...options, output });
  const outcome = outcomeOfJob(result, call);
  if (!result.ok || writesNothing(options)) return outcome;

  const dir = output ?? DEFAULT_MARKETPLACE;
  const touched = result.files.filter(({ action }) => action !== "unchanged");
  const changed = new Set(touched.map(({ path }) => pluginOf(path.slice(dir.length + 1))));
  const plugins = [...readListings(disk, dir).values()].map(({ name, version }) => ({ name, version }));
  const lines = plugins.flatMap(({ name, version }) =>
    changed.delete(name) ? `${paint("green", "   built")} ${name} ${version}` : [],
  );
  for (const name of changed) if (name !== undefined) lines.push(`${paint("red", " dropped")} ${name}`);
  const summary = describeChanges(result.files, paint, { all: options.verbose }).split("\n");
  const folder = relative(call.cwd, disk.absolute(dir)).replace(/^(?!\.\.|[A-Za-z]:)/, "./");
  const next = `Try it: claude plugin marketplace add ${/^[\w./\\:-]+$/.test(folder) ? folder : `"${printable(folder)}"`}`;
  const text = [...lines, ...(options.verbose ? summary : summary.slice(-1)), ...(touched.length > 0 ? [next] : [])];
  return { ...outcome, text: text.join("\n"), data: { ...outcome.data, plugins } };
}

function selectionOf(options: Options): Selection {
  for (const kind of ["skill", "agent", "stack"] as const) {
    const id = options[kind];
    if (id !== undefined) return { kind, id };
  }
  return { kind: options.all ? "all" : "project" };
}
