import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { readOnlyWorkspace } from "../../fs/workspace.js";
import { writeSources } from "../../fs/write-sources.js";
import type { Kind } from "../../kinds/lookup.js";
import { outputMode } from "../../output/ownership.js";
import { compileResolution } from "../../pipeline/build.js";
import { loadProject, type Project } from "../../project/load.js";
import { resolveProject } from "../../project/resolve.js";
import { copiesOf } from "./copies.js";
import { checkFree } from "./create.js";

/** Copies a definition into the project, if the output would stay the same. Returns its files. */
export async function eject(root: string, kind: Kind | "template", given: string | undefined): Promise<string[]> {
  const project = await loadProject(readOnlyWorkspace(root));
  const { config } = project;
  const defaults = { template: "agent", stack: config.extends ?? config.stack };
  const id = given ?? (kind === "template" || kind === "stack" ? defaults[kind] : undefined);
  if (typeof id !== "string")
    throw new Failure(
      diagnostic("usage", `name the ${kind} to eject`, {}, `\`agentcc list ${kind}s\` shows them all.`),
    );

  const files = copiesOf(project, kind, id);
  checkFree(project.disk, files);
  const before = await outputOf(project);
  const after = await outputOf(await loadProject(readOnlyWorkspace(root, files)));
  const changed = [...before.keys(), ...after.keys()].find((path) => before.get(path) !== after.get(path));
  if (changed !== undefined) {
    const [message, help] = before.has(changed)
      ? [`a copy of "${id}" would change ${changed}`, "Copy its files by hand, and review `agentcc compile --diff`."]
      : [
          `this project does not use the ${kind} "${id}", and would compile its own copy`,
          `Run \`agentcc add ${kind} ${id}\` first.`,
        ];
    throw new Failure(diagnostic("eject-changes-output", message, {}, help));
  }
  await writeSources(project.disk, files);
  return files.map(({ path }) => path);
}

async function outputOf(project: Project): Promise<Map<string, string>> {
  const { files } = await compileResolution(project, resolveProject(project), { inPlace: true });
  return new Map(files.map(({ path, hash, mode = 0 }) => [path, `${hash} ${outputMode(mode)}`]));
}
