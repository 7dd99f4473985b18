import { isAbsolute, relative, sep } from "node:path";

export function childOf(dir: string, name: string): string {
  return dir === "." ? name : `${dir}/${name}`;
}

/** Splits a tree's path into its folder, which may be "", and its name. */
export function splitPath(path: string): [folder: string, name: string] {
  const slash = path.lastIndexOf("/");
  return [path.slice(0, Math.max(slash, 0)), path.slice(slash + 1)];
}

/** Whether `path` is `folder` or lies inside it. Both are absolute. */
export function isWithin(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps !== ".." && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}
