import type { Definition, Index, TemplateRoot } from "./definition.js";

export function templateId(name: string): string {
  return name.replace(/(?:\.md)?(?:\.liquid)?$/, "");
}

/** The templates by the names that `{% render %}` and `eject` take. */
export function indexTemplates(roots: TemplateRoot[]): Index<Definition> {
  const index: Index<Definition> = new Map();
  for (const { layer, files } of roots) {
    for (const [name, source] of files) {
      const id = templateId(name);
      index.set(id, [...(index.get(id) ?? []), { id, layer, source, diagnostics: [] }]);
    }
  }
  return index;
}
