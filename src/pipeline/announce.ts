// Warnings of what a source lets the client do: in `update` when it changes, and in `compile` when it first arrives.

import type { Output } from "../clients/client.js";
import type { Diagnostic, Place } from "../diagnostics/diagnostic.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import { splitPath } from "../fs/paths.js";
import type { SourceFile } from "../fs/source-file.js";
import { kindNamed } from "../kinds/catalogue.js";
import type { ContentFile, Contents } from "../kinds/contents.js";
import { contentsOf } from "../kinds/contents.js";
import type { PermissionChange } from "../kinds/permission-changes.js";
import { nounOf } from "../kinds/registry.js";
import type { Artifact } from "../output/artifact.js";
import { dataOf } from "../output/entries/entry.js";
import type { Plan } from "../output/plan.js";
import type { Project } from "../project/load.js";
import { placesIn } from "../syntax/frontmatter.js";
import { formatJson, readJson } from "../syntax/json.js";
import type { Build } from "./build.js";

/** What an output is made of, for comparing it. Undefined for one that has no files and no entries. */
export function contentsOfOutput({ artifacts: [main, ...others], entries }: Output): Contents | undefined {
  const last = entries.at(-1);
  if (last) {
    const fields = last.type === "block" ? {} : dataOf(entries);
    const text = last.type === "block" ? String(last.value) : formatJson(fields);
    return { ...contentsOf({ file: last.origin, mode: 0, bytes: () => Buffer.from(text) }), fields };
  }
  if (!main) return undefined;
  const fileOf = ({ origin, mode = 0, content }: Artifact): ContentFile => ({ file: origin, mode, bytes: content });
  const [folder] = splitPath(main.path);
  const named = others.map((artifact) => [artifact.path.slice(folder.length + 1), fileOf(artifact)]);
  return contentsOf(fileOf(main), Object.fromEntries(named));
}

/** The warning for one change. `what` starts its sentence, and `file` defines that. */
export function warnOf({ code, says, at }: PermissionChange, what: string, file: SourceFile, help: string): Diagnostic {
  const keys = typeof at === "string" ? [at] : Array.isArray(at) ? at : undefined;
  const placeOf = file.file.endsWith(".json") ? readJson(file).value?.placeOf : placesIn(file);
  return diagnostic(code, `${what} ${says}`, (keys ? placeOf?.(keys, "key") : (at as Place | undefined)) ?? file, help);
}

/** The plan of another client's folder, with the settings and servers that its news are made from as its arrivals. */
export function asClaudes(plan: Plan, { entries }: Build): Plan {
  const written = plan.steps.flatMap(({ action, wanted }) => (wanted && action !== "unchanged" ? wanted : []));
  const origins = new Set([
    ...plan.entries.arrivals.map(({ origin }) => origin),
    ...written.flatMap(({ origin, parts }) => parts?.() ?? origin),
  ]);
  return {
    ...plan,
    steps: [],
    entries: { ...plan.entries, arrivals: entries.filter(({ origin }) => origins.has(origin)) },
  };
}

/** Each hook, server and wider permission of a source that a plan writes for the first time. */
export function announceArrivals(
  { kinds, catalogue, sources, disk }: Project,
  { outputs, resolution }: Build,
  plan: Plan,
): Diagnostic[] {
  if (sources.length === 0) return [];
  const entries = new Set(plan.entries.arrivals);
  const files = new Set(
    plan.steps.flatMap(({ path, action }) => (action === "create" && !plan.before.has(path) ? path : [])),
  );
  return outputs.flatMap((output) => {
    const kind = kindNamed(kinds, output.kind);
    const [main] = output.artifacts;
    const own = catalogue[kind.key].get(output.id)?.[0]?.layer;
    // A pack's `overrides` can give hooks and permissions to an agent of any layer.
    const pack = kind.name === "agent" ? resolution.team.included.get("agents")?.get(output.id) : undefined;
    const layer = own?.kind === "source" ? own : pack?.config.overrides && pack;
    if (!layer) return [];
    const contents = main && files.has(main.path) ? contentsOfOutput(output) : undefined;
    const changes = [
      ...output.entries.flatMap((entry) => {
        const grant = entries.has(entry) ? kind.grantOf?.(entry) : undefined;
        return grant ? { ...grant, at: entry.place() } : [];
      }),
      // A skill's script runs only if the model is let run it.
      ...((contents && kind.permissionChanges?.(undefined, contents, false)) ?? []).filter(
        ({ code }) => code !== "update-script",
      ),
    ];
    const origin = main?.origin ?? output.entries.at(-1)?.origin ?? ".";
    const help = `It comes from ${layer.name}. If you do not trust it, run \`agentcc remove ${kind.name} ${output.id}\`.`;
    return changes.map((change) => warnOf(change, `the ${nounOf(kind.name)} "${output.id}"`, disk.open(origin), help));
  });
}
