import { posix } from "node:path";
import { lazy } from "../../../fs/cache.js";
import { generatedIn } from "../../../output/manifest.js";
import type { EmitContext, Output } from "../../client.js";
import { CLAUDE_FOLDER } from "../facts.js";
import { handWrittenAgents } from "../hand-written.js";
import { readClaudeFolder } from "../read.js";
import type { Destination } from "./resolve.js";

/** Stands for the folder of a plugin, which could be installed anywhere. */
const PLUGIN_DIR = "<marketplace>/plugins/<plugin>";

/** What will be around a build's files once they are written. */
export function destinationOf(context: EmitContext, outputs: Output[]): Destination {
  const { disk, scope, values, catalogue, chosenAgents } = context;
  const dir = scope.type === "plugin" ? PLUGIN_DIR : CLAUDE_FOLDER;
  // In a package, a path into the root's skills or scripts is moved there.
  const all = [...outputs, ...(context.root?.outputs ?? [])];
  const emitted = lazy(() => withFolders(all.flatMap(({ artifacts }) => artifacts.map(({ path }) => path))));
  const listed = (): string[] => [
    ...values.skills.flatMap(({ id, info }) => [id, info.alias ?? id]),
    ...values.commands.map(({ id }) => id),
  ];
  const couldHave: Destination["couldHave"] = (kind, id) => catalogue[`${kind}s`].has(id);
  if (scope.type === "plugin") {
    const names = { agent: new Set(values.agents.map(({ id }) => id)), skill: new Set(listed()) };
    return {
      dir,
      plugin: scope.name,
      exists: (path) => path.startsWith(`${dir}/`) && emitted().has(trimSlash(path.slice(dir.length + 1))),
      leftBehind: (path) =>
        disk.stat(posix.normalize(path))?.kind === "file" || emitted().has(path.replace(/^\.claude\//, "")),
      names: (kind) => names[kind],
      couldHave,
    };
  }

  const isGenerated = generatedIn(disk, scope.dir);
  const above = context.root && destinationOf(context.root.context, context.root.outputs);
  const names = {
    agent: lazy(
      () =>
        new Set([
          ...(above?.names("agent") ?? []),
          ...chosenAgents.map(({ id }) => id),
          ...handWrittenAgents(context, scope.dir).flatMap(({ name }) => name ?? []),
        ]),
    ),
    skill: lazy(() => {
      const { items } = readClaudeFolder(context, scope.dir, { skip: isGenerated });
      const installed = [...catalogue.skills].flatMap(([id, [skill]]) => (skill?.plugin ? id : []));
      return new Set([
        ...(above?.names("skill") ?? []),
        ...listed(),
        ...installed,
        ...items.flatMap(({ kind, id }) => (kind === "skill" || kind === "command" ? id : [])),
      ]);
    }),
  };
  return {
    dir,
    root: scope.type === "user" ? undefined : ".",
    exists(given) {
      const path = trimSlash(given);
      if (!path.startsWith(`${dir}/`)) return disk.stat(path) !== undefined;
      const within = path.slice(dir.length + 1);
      if (emitted().has(within)) return true;
      // A generated file that is not emitted is about to be pruned, and its skill's folder with it.
      const file = `${scope.dir}/${within}`;
      const isPruned = !context.partial && (isGenerated(file) || isGenerated(`${file}/SKILL.md`));
      return !isPruned && (disk.stat(file) !== undefined || (!scope.inPlace && disk.stat(path) !== undefined));
    },
    names: (kind) => (kind === "skill" && context.partial ? undefined : names[kind]()),
    couldHave: (kind, id) => couldHave(kind, id) && (kind === "agent" || !(context.partial || names.skill().has(id))),
  };
}

function withFolders(paths: string[]): Set<string> {
  const all = new Set<string>();
  for (let path of paths) for (; path !== "." && !all.has(path); path = posix.dirname(path)) all.add(path);
  return all;
}

function trimSlash(path: string): string {
  return path.replace(/\/$/, "");
}
