import { compare } from "../../diagnostics/compare.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { Collector } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import type { UnsavedFile } from "../../fs/overlay.js";
import type { JsonFile } from "../../syntax/json.js";
import { formatJson } from "../../syntax/json.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import type { Contents } from "../contents.js";
import { bytesOf, contentsOf, isExecutable } from "../contents.js";
import { copyTo } from "../copy.js";
import { textsIn } from "../data-file.js";
import type { Definition } from "../definition.js";
import { isOwn } from "../definition.js";
import { SOURCES } from "../layer.js";
import type { LayerScripts, Script } from "./layer-scripts.js";
import { scriptPaths } from "./paths.js";

/** A settings piece or a server. */
export interface RunsScripts extends Definition {
  /** What it holds, in the form of its client's file. Undefined when it cannot be read. */
  read(): Result<JsonFile | undefined>;
  /** Those of its layer. */
  scripts: LayerScripts;
}

/** A permission rule or a folder's setting names paths too, and runs none. */
export function mayRunScripts(setting: string): boolean {
  return !/^(?:permissions|sandbox|claudeMdExcludes|\w+Directory)$/.test(setting);
}

function commandsOf(definition: RunsScripts): { text: string; path: KeyPath }[] {
  return textsIn(definition.read().value?.data).filter(({ path }) => mayRunScripts(String(path[0])));
}

/** The scripts that a definition brings from its own layer. */
export function scriptsOf(definition: RunsScripts): Result<Script[]> {
  return definition.scripts.neededBy(commandsOf(definition).map(({ text }) => text));
}

/**
 * The project's `own` scripts, and those that `users` bring, sorted. One of the project's replaces another layer's,
 * unless each is run by its own layer's definitions, which makes them two scripts with one name.
 */
export function resolveScripts(users: RunsScripts[], own: Script[]): Result<Script[]> {
  const found = new Collector();
  const brought = new Map<string, Script>();
  for (const script of users.flatMap((user) => found.take(scriptsOf(user)))) {
    const other = brought.get(script.id);
    if (other && other.layer !== script.layer && !bytesOf(other.source).equals(bytesOf(script.source))) {
      const message = `${other.layer.name} and ${script.layer.name} each run a different ${script.id}`;
      const [first] = [script, other].sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
      const help = "Rename one of them, or leave out what runs it.";
      found.add(diagnostic("duplicate-id", message, { file: first?.source.file }, help));
    }
    brought.set(script.id, script);
  }
  for (const script of own) brought.set(script.id, script);
  found.add(users.flatMap((user) => checkExecutable(user, brought)));
  return found.result([...brought.values()].sort((a, b) => compare(a.id, b.id)));
}

/** A hook that cannot start blocks nothing, and the client says little of it. */
function checkExecutable(user: RunsScripts, scripts: Map<string, Script>): Diagnostic[] {
  if (process.platform === "win32") return [];
  return commandsOf(user).flatMap(({ text, path }) => {
    const [program] = path.at(-1) === "command" ? scriptPaths(text.replace(/^["'](?!\$\{?\w+\}?")/, "")) : [];
    const script = program?.index === 0 ? scripts.get(program.path) : undefined;
    if (!script || isExecutable(script.source)) return [];
    const help = `Run \`chmod +x\` on ${script.source.file}, or name its interpreter in the command.`;
    const place = user.read().value?.placeOf(path);
    return diagnostic("script-cannot-run", `this runs ${script.id}, which is not executable`, place, help);
  });
}

/** For `eject`: the scripts of a definition that the project lacks. */
export function scriptCopies(definition: RunsScripts, disk: Disk): UnsavedFile[] {
  return scriptsOf(definition).value.flatMap(({ id, source }) =>
    disk.stat(`${SOURCES}/${id}`) ? [] : copyTo(id, source),
  );
}

/** For `update`: a definition with its scripts. Its file may hold others, so only its own data is compared. */
export function contentsWithScripts(definition: RunsScripts): Contents {
  const { file, mode } = definition.source;
  const fields = definition.read().value?.data;
  const main = fields ? { file, mode, bytes: (): Buffer => Buffer.from(formatJson(fields)) } : definition.source;
  const scripts = scriptsOf(definition).value.map(({ id, source }) => [id, source]);
  return { ...contentsOf(main, Object.fromEntries(scripts)), fields: fields ?? {} };
}
