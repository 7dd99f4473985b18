import { posix } from "node:path";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { Collector } from "../diagnostics/result.js";
import { didYouMean } from "../diagnostics/suggest.js";
import { childOf } from "../fs/paths.js";
import type { SourceFile } from "../fs/source-file.js";
import { listTree } from "../fs/tree.js";
import { contentsOf } from "./contents.js";
import { copyInto } from "./copy.js";
import type { Definition, Index } from "./definition.js";
import type { Kind } from "./kind.js";
import { SOURCES } from "./layer.js";

export interface TemplateDefinition extends Definition {
  /** Its path in its folder of templates. The id is this without its extension. */
  name: string;
}

const OWN_FOLDER = "agents/_templates";

export const templateKind: Kind<TemplateDefinition> = {
  find(workspace, { layer, dir, boundary }) {
    const [own, plain] = [childOf(dir, OWN_FOLDER), childOf(dir, "templates")];
    const roots =
      layer.kind === "project" ? [own, plain, ".claude/templates"] : layer.kind === "builtin" ? [plain] : [own, plain];
    const found = new Collector();
    const templates = roots.flatMap((root) =>
      found.take(listTree(workspace, root, { boundary: boundary ?? root })).map((name) => {
        const source = workspace.disk.open(`${root}/${name}`);
        return { id: templateId(name), name, layer, source, diagnostics: [] };
      }),
    );
    return found.result(templates);
  },
  allowsRepeats: true,
  contents: ({ name, source }) => ({ ...contentsOf(source), name }),
  copies: ({ id, source }) => [copyInto(posix.join(OWN_FOLDER, posix.dirname(id)), source)],
  // One template, or all those in a folder such as `workflow`.
  matching(name, index) {
    const wanted = templateId(name).replace(/\/$/, "");
    const ids = index.has(wanted) ? [wanted] : [...index.keys()].filter((id) => id.startsWith(`${wanted}/`));
    if (ids.length > 0) return ids.flatMap((id) => index.get(id)?.[0] ?? []);
    const help = didYouMean(wanted, index.keys(), "`agentcc list templates` shows them all.");
    throw new Failure(diagnostic("unknown-template", `no template is named "${name}"`, {}, help));
  },
};

export function templateId(name: string): string {
  return name.replace(/(?:\.md)?(?:\.liquid)?$/, "");
}

/** Every template by the name that reaches it, the highest layer's first. Built-in ones are also under `builtin/`. */
export function templatesByName(index: Index<TemplateDefinition>): Map<string, SourceFile> {
  const byName = new Map<string, SourceFile>();
  for (const { name, layer, source } of [...index.values()].flat()) {
    if (!byName.has(name)) byName.set(name, source);
    if (layer.kind === "builtin") byName.set(`builtin/${name}`, source);
  }
  return byName;
}

/**
 * Two projects may well give one name to different fragments of their `templates/`, and neither means to replace the
 * other's. So the hidden one still serves the sources beside it. The keys are their `.claude-src/` folders.
 */
export function hiddenFragments(index: Index<TemplateDefinition>): Map<string, Map<string, SourceFile>> {
  const folderOf = ({ name, source: { file } }: TemplateDefinition): string | undefined =>
    `/${file}`.endsWith(`/${SOURCES}/templates/${name}`) ? file.slice(0, -`templates/${name}`.length) : undefined;
  const byFolder = new Map<string, Map<string, SourceFile>>();
  for (const [first, ...hidden] of index.values()) {
    if (!first || folderOf(first) === undefined) continue;
    for (const one of hidden) {
      const folder = folderOf(one);
      if (folder === undefined || one.layer === first.layer) continue;
      // Under the winner's name too, which may have another extension.
      byFolder.set(folder, (byFolder.get(folder) ?? new Map()).set(first.name, one.source).set(one.name, one.source));
    }
  }
  return byFolder;
}
