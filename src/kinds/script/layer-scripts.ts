import { posix } from "node:path";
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

/** What a layer holds for other ends, and what the client would load by its name. */
const NOT_SCRIPTS =
  /^(?:\.(?!npmrc$|python-version$)|(?:agents|skills|commands|stacks|rules|output-styles|settings|templates|evals|licenses|node_modules|workflows|worktrees|agent-memory.*)$|(?:config|lock|settings|mcp)\.(?:local\.)?(?:json|ya?ml)$|(?:CLAUDE|AGENTS)\.(?:local\.)?md)/;
/** What comes only when it is named, and not with the whole layer. */
const FOR_PEOPLE = /^(?:(?:README|CHANGELOG|CONTRIBUTING)\b|(?:docs|examples|tests?)$)/i;
/** What an interpreter looks for beside a script, without being told. */
const FOUND_BY_NAME = /^(?:package\.json|node_modules|tsconfig\.json|pyproject\.toml|__init__\.py)$/;
const ANY_WORD = "*";

/** Finds the scripts of one layer. Only the folders that something names are listed. */
export class LayerScripts {
  /** For each name at the top: the files at or below each path. */
  private readonly listings = new Map<string, Result<Map<string, string[]>>>();
  /** For each folder: its names by their first word. */
  private readonly names = new Map<string, Map<string, string[]>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly folder: LayerFolder,
  ) {}

  /** The file at a path, or all those in the folder there. */
  at(path: string): Result<Script[]> {
    const { dir, layer } = this.folder;
    const tops = path === "" ? this.tops().filter((name) => !FOR_PEOPLE.test(name)) : [path.split("/", 1)[0] ?? ""];
    const found = new Collector();
    const paths = tops.flatMap((top) => found.take(this.list(top)).get(path) ?? []);
    return found.result(
      paths
        .filter((id) => id !== HOOKS_FILE)
        .map((id) => ({ id, layer, source: this.workspace.disk.open(childOf(dir, id)), diagnostics: [] })),
    );
  }

  /** The scripts that some texts name, with the files that those name in turn, as a module or a path. */
  neededBy(texts: string[]): Result<Script[]> {
    const found = new Collector();
    const needed = new Map<string, Script>();
    const paths = new Set(texts.flatMap((text) => this.pathsIn(text)));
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

  /** Only the layer's files can tell whether a space ends a path or is part of it. */
  private pathsIn(text: string): string[] {
    return scriptPaths(text).flatMap(({ root, path, index }) => {
      const rest = text.slice(index + root.length + 1);
      if (path === "" || !/^\\? /.test(rest.slice(path.length))) return path;
      const [folder, start] = splitPath(path);
      const longer = (this.namesIn(folder).get(firstWord(start)) ?? []).map((name) => posix.join(folder, name));
      return [path, ...longer.filter((other) => other.includes(" ") && rest.replaceAll("\\ ", " ").startsWith(other))];
    });
  }

  /** A name in a script's text is enough, since a file too many does no harm, and one too few breaks the hook. */
  private namedIn({ id, source }: Script): string[] {
    const text = attempt(() => source.text()).value ?? "";
    const words = new Set([ANY_WORD, ...(text.match(/[\w-]+/g) ?? [])]);
    const beside: string[] = [];
    for (let folder = splitPath(id)[0]; folder !== ""; folder = splitPath(folder)[0]) {
      const names = this.namesIn(folder);
      for (const word of words) for (const name of names.get(word) ?? []) beside.push(`${folder}/${name}`);
    }
    if (this.folder.layer.kind === "builtin") return beside;
    // The top of a layer may be that of a whole repository, so there it takes a path or an import.
    const imports = text.matchAll(/(?:\.\.?\/|^[ \t]*(?:from|import) )([\w-][\w.-]*)/gm);
    const imported = [...imports].flatMap(([, name = ""]) => [name, name.split(".", 1)[0] ?? ""]);
    const reachesTop = !id.includes("/") || /\.\.\/|CLAUDE_PLUGIN_ROOT|sys\.path/.test(text);
    const atTop = (reachesTop ? imported : []).flatMap((stem) =>
      (this.namesIn("").get(firstWord(stem)) ?? []).filter((name) => name.replace(/\.\w+$/, "") === stem),
    );
    return [...beside, ...atTop, ...this.pathsIn(text).filter(Boolean)];
  }

  private tops(): string[] {
    return [...new Set([...this.namesIn("").values()].flat())];
  }

  private namesIn(folder: string): Map<string, string[]> {
    let names = this.names.get(folder);
    if (!names) {
      const { dir } = this.folder;
      const entries = attempt(() => this.workspace.disk.list(folder === "" ? dir : childOf(dir, folder))).value ?? [];
      const wordsOf = (name: string): string[] => [firstWord(name), ...(FOUND_BY_NAME.test(name) ? [ANY_WORD] : [])];
      names = groupByEach(
        entries.map(({ name }) => name),
        wordsOf,
      );
      this.names.set(folder, names);
    }
    return names;
  }

  private list(top: string): Result<Map<string, string[]>> {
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
    let listing = this.listings.get(top);
    if (!listing) {
      const { value, diagnostics } = listAnew();
      const ways = (id: string): string[] => [
        "",
        ...id.split("/").map((_, last, all) => all.slice(0, last + 1).join("/")),
      ];
      listing = { value: groupByEach(value, ways), diagnostics };
      this.listings.set(top, listing);
    }
    return listing;
  }
}

function firstWord(name: string): string {
  return /[\w-]+/.exec(name)?.[0] ?? "";
}

function groupByEach(items: string[], keysOf: (item: string) => string[]): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const group = groups.get(key) ?? [];
      if (group.push(item) === 1) groups.set(key, group);
    }
  }
  return groups;
}
