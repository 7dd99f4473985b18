import { posix } from "node:path";
import { isLicenceName } from "../../fs/licences.js";
import type { SourceFile } from "../../fs/source-file.js";
import { listTree } from "../../fs/tree.js";
import { promptFiles } from "../../kinds/agent/merge.js";
import { packageRoot } from "../../package.js";
import type { Project } from "../../project/load.js";
import type { Bundle } from "./bundles.js";
import { kebabCase } from "./names.js";
import { type PluginFile, pluginFile } from "./plugin-file.js";

/** Where `agentcc import` keeps the licences of what it brought in. */
const IMPORTED = ".claude-src/licenses";

/** The sources of every text that the client sends to the model. */
function promptSources({ resolution }: Bundle): SourceFile[] {
  const { agents, skills, commands, rules, outputStyles, instructions } = resolution;
  return [
    ...agents.flatMap(promptFiles),
    ...skills.flatMap(({ definition }) => (definition.plugin ? [] : definition.source)),
    ...[...commands, ...rules, ...outputStyles].map(({ source }) => source),
    ...instructions.flatMap(({ parts }) => parts),
  ];
}

/**
 * Returns a function that finds the licence files in every folder between a plugin's sources and the top of their
 * layers. The project's own keep their place at the plugin's root; the rest go under licenses/, by layer.
 */
export function licenceFinder(project: Project): (bundle: Bundle) => PluginFile[] {
  const { disk, sources } = project;
  const tops = new Map([
    [disk.relative(packageRoot), "agentcc"],
    [".", "project"],
  ]);
  for (const { top, checkout = top, layer } of sources) {
    // The rest of a path or a URL may differ from one machine to the next.
    const name = kebabCase(posix.basename(layer.name.replace(/(?:\.git)?(?:#.*)?$/, ""))).replace(/^\W*$/, "source");
    if (!tops.has(checkout)) tops.set(checkout, [...tops.values()].includes(name) ? `${name}-${tops.size}` : name);
  }
  const listings = new Map<string, string[]>();
  const namesIn = (dir: string): string[] => {
    const isLicence = (name: string): boolean =>
      isLicenceName(name) && disk.stat(posix.join(dir, name))?.kind === "file";
    const names = listings.get(dir) ?? disk.list(dir).flatMap(({ name }) => (isLicence(name) ? name : []));
    listings.set(dir, names);
    return names;
  };

  return (bundle) => {
    const { agents, skills, settings, mcp, scripts } = bundle.resolution;
    const copiedWhole = new Set([
      ...skills.flatMap(({ definition }) => [...definition.files.values()].map(({ file }) => file)),
      ...scripts.flatMap(({ id, source }) => (id.includes("/") ? source.file : [])),
    ]);
    const others = [...agents.flatMap(({ chain }) => chain), ...settings.map(({ definition }) => definition), ...mcp];
    const covered = [...promptSources(bundle), ...[...others, ...scripts].map(({ source }) => source)];
    const found = new Map<string, PluginFile>();
    for (const start of new Set([".", ...covered.map(({ file }) => posix.dirname(file))])) {
      const folders = [start];
      let top = start;
      while (!tops.has(top) && posix.dirname(top) !== top) {
        top = posix.dirname(top);
        folders.push(top);
      }
      for (const file of folders.flatMap((dir) => namesIn(dir).map((name) => posix.join(dir, name)))) {
        const within = top === "." ? file : file.slice(top.length + 1);
        const path = file.includes("/") ? `licenses/${tops.get(top)}/${within}` : file;
        if (!found.has(path) && !copiedWhole.has(file))
          found.set(path, pluginFile(path, disk.open(file).bytes(), file));
      }
    }
    // Nothing records which imported files each licence covers, so every plugin gets all of them.
    for (const name of covered.some(({ file }) => file.startsWith(".claude-src/"))
      ? listTree(project, IMPORTED).value
      : [])
      found.set(
        `licenses/${name}`,
        pluginFile(`licenses/${name}`, disk.open(`${IMPORTED}/${name}`).bytes(), `${IMPORTED}/${name}`),
      );
    return [...found.values()];
  };
}
