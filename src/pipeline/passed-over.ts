import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Workspace } from "../fs/workspace.js";
import { SOURCES } from "../kinds/layer.js";
import { textField } from "../syntax/fields.js";
import { readMarkdown } from "../syntax/frontmatter.js";

/**
 * Tells whether an output may belong to a source that was passed over, such as `qa.md` renamed to `qa.markdown`. Such an
 * output is not pruned, since its source is not gone but misnamed.
 */
export function mayBeOfUnusedSource({ disk }: Workspace, diagnostics: Diagnostic[]): (path: string) => boolean {
  const tests = diagnostics.flatMap(({ code, file = "", subject }): ((path: string) => boolean)[] => {
    if (code !== "unused-file" || !file.startsWith(`${SOURCES}/`)) return [];
    // The subject is the name that a folder or the config was meant to have.
    if (subject !== undefined)
      return [(path) => !KIND_OUTPUT.test(subject) || path.startsWith(subject.replace(/\.liquid$/, ""))];
    const [folder, ...within] = file.slice(SOURCES.length + 1).split("/");
    if (folder === "settings") return [(path) => !KIND_OUTPUT.test(path)];
    const names = within.slice(-2).map(stem);
    // Only a skill is named by the folder that holds its file.
    const ids = new Set(names.at(-1) === "skill" ? names : names.slice(-1));
    if (folder === "agents" && disk.stat(file)?.kind === "file")
      ids.add(textField(readMarkdown(disk.open(file)).fields?.name));
    return [
      (path) => path.startsWith(`${folder}/`) && ids.has(stem(path.split("/").at(folder === "skills" ? 1 : -1) ?? "")),
    ];
  });
  return (path) => tests.some((test) => test(path));
}

/** Any output may depend on the config or a stack, and any script on the settings. */
const KIND_OUTPUT = /^(?:agents|skills|commands|rules|output-styles|CLAUDE\.md)/;

function stem(name: string): string {
  return name.toLowerCase().replace(/\.(?:md[cx]?|markdown|liquid|ya?ml)(?:\.\w+)*$/, "");
}
