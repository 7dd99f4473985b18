import { oneLine } from "../../../diagnostics/terminal-line.js";
import { kindNamed, type LoadedKind } from "../../../kinds/catalogue.js";
import { MAIN } from "../../../kinds/contents.js";
import type { Definition } from "../../../kinds/definition.js";
import type { KindName } from "../../../kinds/registry.js";
import { entryLine } from "../../../kinds/settings/entry-text.js";
import { kindContext } from "../../../project/load.js";
import { grantsOf } from "../../inspect/explain-definition.js";
import { MERGED_FILES } from "../../inspect/explain-entries.js";
import { styleAdvice } from "../../inspect/loading.js";
import { unreadFiles } from "../../inspect/problems.js";
import { noneText } from "../../inspect/text.js";
import type { Session } from "../session.js";
import { showList } from "./list.js";
import { box, origin, TICK_KEYS, winners } from "./wording.js";

/** Ticks the commands, or those of any other kind that is chosen by id alone. */
export async function definitionsScreen(session: Session, name: KindName, title: string): Promise<void> {
  const { project } = session.preview;
  const kind = kindNamed(project.kinds, name);
  const context = kindContext(project, kind);
  const has = (id: string): boolean =>
    session.preview.resolution.used[kind.key]?.some((used) => used.id === id) === true;
  const details = new Map<Definition, string[]>();
  const definitions = winners(context.index);
  const isEmpty = definitions.length === 0;
  const unread = unreadFiles(project, name).map(({ file, message }) => oneLine(`! ${file}: ${message}`));
  await showList({
    title,
    keys: isEmpty ? "esc back" : TICK_KEYS,
    items: definitions.map((definition) => ({
      value: definition,
      label: definition.id,
      // A server is described by its command, which the details give in full.
      about: name === "mcp" ? undefined : kind.describe?.(definition, context),
      keywords: definition.layer.name,
    })),
    empty: noneText(name),
    mark: ({ id }) => box(has(id)),
    note: ({ id }) => origin(context.index, id),
    details: (one) => details.get(one) ?? details.set(one, detailsOf(session, kind, one)).get(one) ?? [],
    status: () => unread.slice(0, 2),
    onSpace: ({ id }) => session.choose({ kind: "definition", of: name, id, value: !has(id) }),
  });
}

/** What a definition runs or allows, whether or not it is ticked. */
function detailsOf(session: Session, kind: LoadedKind, definition: Definition): string[] {
  const { name } = kind;
  const { id } = definition;
  if (name === "output-style") {
    const settings = session.preview.entriesOf("settings");
    return [styleAdvice(definition, settings) ?? "The `outputStyle` setting names it."];
  }
  if (!(name in MERGED_FILES)) return grantsOf(kind, definition).map((says) => `It ${says}`);

  const preview = session.previewWith({ kind: "definition", of: name, id, value: true });
  const entries = preview.outputsOf(name).flatMap((output) => (output.id === id ? output.entries : []));
  const errors = preview.resolution.diagnostics.filter(
    ({ file, severity }) => severity === "error" && file === definition.source.file,
  );
  const scripts = [...kind.contents(definition).files.keys()].filter((file) => file !== MAIN);
  // What grants something comes first, in case the screen is too small for all.
  const grants = entries.filter((entry) => kind.grantOf?.(entry));
  return [
    ...errors.map(({ message }) => `! ${message}`),
    ...grants.map(entryLine),
    ...(scripts.length > 0 ? [`It brings ${scripts.join(", ")}`] : []),
    ...entries.filter((entry) => !grants.includes(entry)).map(entryLine),
  ];
}
