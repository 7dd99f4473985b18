import { AS_RULE } from "../../clients/claude/instructions.js";
import { type Diagnostic, diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { isListed } from "../../fs/glob.js";
import type { SourceChange } from "../../fs/write-sources.js";
import { kindNamed, type LoadedKind } from "../../kinds/catalogue.js";
import { type Definition, type Index, isOwn } from "../../kinds/definition.js";
import { checkId } from "../../kinds/ids.js";
import { isIgnored, SOURCES } from "../../kinds/layer.js";
import type { KindName } from "../../kinds/registry.js";
import { nounOf } from "../../kinds/registry.js";
import { type Config, fullListKey, stacksOf } from "../../project/config.js";
import type { Project } from "../../project/load.js";
import { handWrittenServers } from "../inspect/shared-files.js";
import { alreadyExists } from "./create.js";

export interface Scaffold {
  files: SourceChange[];
  /** What to do once they are filled in. */
  next: string;
  diagnostics: Diagnostic[];
}

/** The files of a new definition. Throws a Failure when the name is bad or taken. */
export function scaffold(project: Project, kindName: KindName, name: string): Scaffold {
  const { catalogue, config, disk } = project;
  const kind = kindNamed(project.kinds, kindName);
  const stacks = stacksOf(config).filter((id) => catalogue.stacks.has(id));
  const starter = kind.starter?.(name, stacks, project);
  if (!starter) throw new Error(`the registry offers the kind "${kindName}" to \`new\`, and it has no starter`);
  const { id, names, path, change } = starter;
  const problems = names.flatMap((part) => checkId(part, () => ({})));
  if (problems.length > 0) throw new Failure(problems);
  if (/\s/.test(name)) {
    const help = `Use hyphens, as in ${name.toLowerCase().replace(/\s+/g, "-")}.`;
    throw new Failure(diagnostic("invalid-id", `"${name}" holds a space, so it cannot be typed as a name`, {}, help));
  }
  if (isIgnored(path)) {
    const help = "Choose a name that does not start with `_`, and is not README or the like.";
    throw new Failure(diagnostic("invalid-id", `"${name}" would be taken for a note, and never compiled`, {}, help));
  }
  if (path.toLowerCase() === AS_RULE) {
    const message = "agentcc keeps this name for the project's instructions";
    throw new Failure(diagnostic("invalid-id", message, {}, "Choose another name."));
  }
  const diagnostics = checkTaken(kindName, catalogue[kind.key], id);
  if (kindName === "mcp" && handWrittenServers(disk).some(({ keys }) => keys[1] === id))
    throw alreadyExists(`the MCP server "${id}"`, ".mcp.json", "Edit it there, or choose another name.");
  const place = `${SOURCES}/${path}`;
  // Whatever is in a folder of that name would become part of the new definition.
  if (!change && disk.stat(place)) throw alreadyExists(place, place, "Choose another name.");
  const files = Object.entries(starter.files).map(([file, content]) => ({ path: `${SOURCES}/${file}`, content }));
  return { files: change ? [change] : files, next: starter.next ?? nextStep(config, kind, id), diagnostics };
}

function checkTaken(kind: KindName, index: Index<Definition>, id: string): Diagnostic[] {
  for (const [other, [first]] of index) {
    if (other.toLowerCase() === id.toLowerCase() && first && isOwn(first))
      throw alreadyExists(`the ${nounOf(kind)} "${other}"`, first.source.file, "Edit it, or choose another name.");
  }
  const layer = index.get(id)?.[0]?.layer;
  if (!layer) return [];
  const help = `To start from that one, delete the new one and run \`agentcc eject ${kind} ${id}\`.`;
  return [diagnostic("scaffold-shadows", `this hides the ${nounOf(kind)} "${id}" (${layer.name})`, {}, help)];
}

function nextStep(config: Config, { name, key }: LoadedKind, id: string): string {
  // If the config lists every one by id, the new one must be added to that list.
  const fullList = fullListKey(key);
  const [listed, excluded] = [fullList && config[fullList], config.exclude?.[key] ?? []];
  const leftOut = (listed && !isListed(id, listed)) || isListed(id, excluded);
  const run = leftOut ? `run \`agentcc add ${name} ${id}\`` : "run `agentcc compile`";
  if (name !== "output-style") return run;
  return `${run}. To apply it, put "outputStyle": "${id.split(":").at(-1)}" in ${SOURCES}/settings.json`;
}
