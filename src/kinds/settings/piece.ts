import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { Collector } from "../../diagnostics/result.js";
import { lazy } from "../../fs/cache.js";
import { childOf } from "../../fs/paths.js";
import { existsWithin } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { isMapping, textField } from "../../syntax/fields.js";
import type { JsonFile } from "../../syntax/json.js";
import { isNoteKey } from "../checks/entry.js";
import { HOOK_EVENTS } from "../checks/hooks.js";
import { checkLiteralSecrets } from "../checks/secrets.js";
import { checkSettings } from "../checks/settings.js";
import { checkFilledIn } from "../checks/text.js";
import { DATA_EXTENSION, partOf, readDataFile } from "../data-file.js";
import type { Layer } from "../definition.js";
import { checkId } from "../ids.js";
import type { DataPlace, LayerFolder } from "../layer.js";
import { isIgnored, listKindFolder } from "../layer.js";
import { HOOKS_FILE, LayerScripts } from "../script/layer-scripts.js";
import type { RunsScripts } from "../script/resolve.js";

/** One file of settings. Its `read` gives them as settings.json would hold them, less its notes. */
export interface Piece extends RunsScripts {
  description(): string;
  /** Set for a plugin's kind of file, of which only `hooks` counts. */
  hooksOnly: boolean;
}

/** The ids of the project's settings.json and hooks/hooks.json. */
export const UNNAMED = ["settings", "hooks"];

/** Every layer may have those two files, and none hides another's, so a source's ids start with its name. */
export function unnamedId(id: string, { kind, name }: Layer): string {
  if (kind !== "source" || !UNNAMED.includes(id)) return id;
  const last = name
    .replace(/#.*|\.git(?:\/|$)/g, "/")
    .split(/[/:\\]/)
    .findLast((part) => /^\w/.test(part));
  return `${last?.replace(/[^\w.-]+/g, "-") ?? "source"}:${id}`;
}

export function findPieces(workspace: Workspace, folder: LayerFolder): Result<Piece[]> {
  const { disk } = workspace;
  const { layer, dir, boundary, declared } = folder;
  const found = new Collector();
  const scripts = new LayerScripts(workspace, folder);
  const piece = (id: string, place: DataPlace, hooksOnly = false): Piece => {
    const file = lazy(() => readDataFile(place.source));
    return {
      id,
      layer,
      source: place.source,
      diagnostics: id.split(":").flatMap((name) => checkId(name, () => place.source)),
      scripts,
      hooksOnly,
      read: lazy(() => (hooksOnly ? asHooks(file(), place.above) : withoutNotes(file()))),
      description: () => textField(file().value?.data.description),
    };
  };
  const whole = (path: string): DataPlace => ({ source: disk.open(childOf(dir, path)), above: [] });

  const named = listKindFolder(workspace, folder, "settings");
  found.add(named.diagnostics);
  const pieces = named.files.flatMap((path) => {
    if (isIgnored(path) || /\.(?:bak|orig|old|off|disabled)$/i.test(path)) return [];
    if (DATA_EXTENSION.test(path))
      return piece(path.replace(DATA_EXTENSION, "").replaceAll("/", ":"), whole(`settings/${path}`));
    const help = "Name it NAME.json or NAME.yaml. A script goes in hooks/.";
    found.add(diagnostic("unused-file", "this file is not a settings piece", { file: `${named.dir}/${path}` }, help));
    return [];
  });
  const present = (...paths: string[]): DataPlace[] =>
    paths.filter((path) => found.take(existsWithin(disk, childOf(dir, path), boundary))).map(whole);
  const main = present("settings.json", "settings.yaml", "settings.yml");
  const hooks = [...present(HOOKS_FILE), ...(declared?.hooks ?? [])];
  return found.result([
    ...pieces,
    ...hooks.map((place, index) =>
      piece(unnamedId("hooks", layer) + (index === 0 ? "" : `-${index + 1}`), place, true),
    ),
    ...main.map((place) => piece(unnamedId("settings", layer), place)),
  ]);
}

function withoutNotes({ value, diagnostics }: Result<JsonFile | undefined>): Result<JsonFile | undefined> {
  const kept = Object.entries(value?.data ?? {}).filter(([key]) => !isNoteKey(key));
  return { value: value && { ...value, data: Object.fromEntries(kept) }, diagnostics };
}

/** A plugin's manifest lists the events themselves, where a file has them under `hooks`. */
function asHooks(file: Result<JsonFile | undefined>, above: string[]): Result<JsonFile | undefined> {
  if (!file.value || above.length === 0) return withoutNotes(file);
  const part = partOf(file.value, above);
  if (isMapping(part.data.hooks)) return withoutNotes({ ...file, value: part });
  return { ...file, value: { data: { hooks: part.data }, placeOf: (path, at) => part.placeOf(path.slice(1), at) } };
}

/** What the client would refuse or skip in a piece. */
export function checkPiece(piece: Piece): Diagnostic[] {
  const { value, diagnostics } = piece.read();
  if (!value) return diagnostics;
  const { data, placeOf } = value;
  const strangers = piece.hooksOnly ? Object.keys(data) : [];
  return [
    ...diagnostics,
    ...checkSettings(data, placeOf),
    ...checkLiteralSecrets(data, placeOf),
    ...checkFilledIn(piece.description(), () => placeOf(["description"])).map((entry) => ({
      ...entry,
      message: "this piece is still to be filled in",
    })),
    ...strangers.flatMap((key) => {
      if (key === "hooks" || HOOK_EVENTS.includes(key)) return [];
      const message = `only \`hooks\` is read from this file, so "${key}" is left out`;
      return diagnostic(
        "unknown-key",
        message,
        placeOf([key], "key"),
        "Remove it, or move a setting to settings.json.",
      );
    }),
  ];
}
