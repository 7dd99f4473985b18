import type { Result } from "../../diagnostics/result.js";
import { attempt, Collector } from "../../diagnostics/result.js";
import { childOf, splitPath } from "../../fs/paths.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import type { Definition } from "../definition.js";
import type { LayerFolder } from "../layer.js";
import { scriptPaths } from "./paths.js";

/** A file that a hook or a server needs. Its id is its path in its layer, and so in the output. */
export type Script = Definition;

export const HOOKS_FILE = "hooks/hooks.json";

/** What a layer holds for other ends. */
const NOT_SCRIPTS =
  /^(?:\.(?!npmrc$|python-version$)|(?:agents|skills|commands|stacks|rules|output-styles|settings|templates|evals|licenses|node_modules)$|(?:config|lock|settings|mcp)\.(?:local\.)?(?:json|ya?ml)$|(?:CLAUDE|AGENTS)\.md)/;
/** What an interpreter looks for beside a script, without being told. */
const FOUND_BY_NAME = /^(?:package\.json|node_modules|tsconfig\.json|pyproject\.toml|__init__\.py)$/;

/** Finds the scripts of one layer. Only the folders that something names are listed. */
export class LayerScripts {
  private readonly listings = new Map<string, Result<string[]>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly folder: LayerFolder,
  ) {}

  /** The file at a path, or all those in the folder there. */
  at(path: string): Result<Script[]> {
    const { dir, layer } = this.folder;
    const tops = path === "" ? this.tops() : [path.split("/", 1)[0] ?? ""];
    const found = new Collector();
    const paths = tops.flatMap((top) => found.take(this.list(top)));
    return found.result(
      paths
        .filter((id) => id !== HOOKS_FILE && (path === "" || id === path || id.startsWith(`${path}/`)))
        .map((id) => ({ id, layer, source: this.workspace.disk.open(childOf(dir, id)), diagnostics: [] })),
    );
  }

  /** The scripts that some texts name, with the files that those name in turn, as a module or a path. */
  neededBy(texts: string[]): Result<Script[]> {
    const found = new Collector();
    const needed = new Map<string, Script>();
    const paths = new Set(texts.flatMap(scriptPaths).map(({ path }) => path));
    for (const path of paths) {
      for (const script of found.take(this.at(path))) {
        if (needed.has(script.id)) continue;
        needed.set(script.id, script);
        // A whole folder is here already, and may be large.
        if (!script.id.includes("/node_modules/")) for (const named of this.namedIn(script)) paths.add(named);
      }
    }
    return found.result([...needed.values()]);
  }

  /** A name in a script's text is enough, since a file too many does no harm, and one too few breaks the hook. */
  private namedIn({ id, source }: Script): string[] {
    const text = attempt(() => source.text()).value ?? "";
    const words = new Set(text.match(/[\w-]+/g));
    const beside: string[] = [];
    for (let folder = splitPath(id)[0]; folder !== ""; folder = splitPath(folder)[0]) {
      for (const { name } of attempt(() => this.workspace.disk.list(childOf(this.folder.dir, folder))).value ?? [])
        if (words.has(/[\w-]+/.exec(name)?.[0] ?? "") || FOUND_BY_NAME.test(name)) beside.push(`${folder}/${name}`);
    }
    if (this.folder.layer.kind === "builtin") return beside;
    // The top of a layer may be that of a whole repository, so there it takes a path or an import.
    const imports = text.matchAll(/(?:\.\.?\/|^[ \t]*(?:from|import) )([\w-][\w.-]*)/gm);
    const imported = [...imports].flatMap(([, name = ""]) => [name, name.split(".", 1)[0] ?? ""]);
    const reachesTop = !id.includes("/") || /\.\.\/|CLAUDE_PLUGIN_ROOT|sys\.path/.test(text);
    const atTop = reachesTop ? this.tops().filter((name) => imported.includes(name.replace(/\.\w+$/, ""))) : [];
    return [...beside, ...atTop, ...scriptPaths(text).flatMap(({ path }) => path || [])];
  }

  private tops(): string[] {
    return (attempt(() => this.workspace.disk.list(this.folder.dir)).value ?? []).map(({ name }) => name);
  }

  private list(top: string): Result<string[]> {
    const { workspace } = this;
    const { dir, boundary } = this.folder;
    const path = childOf(dir, top);
    const listAnew = (): Result<string[]> => {
      if (NOT_SCRIPTS.test(top) || !workspace.disk.stat(path)) return { value: [], diagnostics: [] };
      // A listing is what checks that a link stays inside its source.
      if (!workspace.disk.isFolder(path))
        return listTree(workspace, dir, { boundary, skip: (other) => other !== path });
      const { value, diagnostics } = listTree(workspace, path, { boundary });
      return { value: value.map((name) => `${top}/${name}`), diagnostics };
    };
    const listing = this.listings.get(top) ?? listAnew();
    this.listings.set(top, listing);
    return listing;
  }
}
