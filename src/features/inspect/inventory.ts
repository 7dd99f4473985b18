import { compare } from "../../diagnostics/compare.js";
import { kindNamed } from "../../kinds/catalogue.js";
import type { Definition } from "../../kinds/definition.js";
import type { KindKey, KindName } from "../../kinds/registry.js";
import { kindContext, type Project } from "../../project/load.js";
import { resolveProject } from "../../project/resolve.js";

export interface Origin {
  layer: string;
  file: string;
}

export interface InventoryEntry extends Origin {
  id: string;
  description: string;
  /** Whether the project compiles it. Absent for a template. */
  used?: boolean;
  /** The definitions of this id in lower layers. */
  shadows: Origin[];
}

export function originOf({ layer, source }: Pick<Definition, "layer" | "source">): Origin {
  return { layer: layer.name, file: source.file };
}

/** Everything of some kinds, by their keys. A broken definition is listed like any other: a list is how one finds the fix. */
export function takeInventory(project: Project, names: KindName[]): [KindKey, InventoryEntry[]][] {
  const { used } = resolveProject(project, { allHandWritten: true });
  return names.map((name) => {
    const kind = kindNamed(project.kinds, name);
    const context = kindContext(project, kind);
    const inUse = used[kind.key] && new Set(used[kind.key]);
    const entries = [...context.index]
      .sort(([a], [b]) => compare(a, b))
      .flatMap(([id, [first, ...hidden]]) => {
        if (!first || kind.isAlias?.(id, first)) return [];
        return {
          id,
          ...originOf(first),
          description: kind.describe?.(first, context) ?? "",
          used: inUse && [first, ...hidden].some((definition) => inUse.has(definition)),
          shadows: hidden.map(originOf),
        };
      });
    return [kind.key, entries];
  });
}
