import { type Fields, idsAt, isMapping, valueAt } from "../../../syntax/fields.js";

export type Matches = (id: string) => boolean;

/** Sets the value at a path, with the mappings above it. */
export function put(data: Fields, [key = "", ...rest]: string[], value: unknown): void {
  if (rest.length > 0 && !isMapping(valueAt(data, [key]))) data[key] = {};
  if (rest.length > 0) put(data[key] as Fields, rest, value);
  else data[key] = value;
}

/** Removes the key at a path, and each mapping above it that this leaves empty. */
export function prune(data: Fields, path: string[]): void {
  const above = path.slice(0, -1);
  const parent = valueAt(data, above);
  if (!isMapping(parent) || valueAt(data, path) === undefined) return;
  delete parent[path.at(-1) ?? ""];
  if (above.length > 0 && Object.keys(parent).length === 0) prune(data, above);
}

export function addId(data: Fields, path: string[], id: string): void {
  put(data, path, [...idsAt(data, path), id]);
}

/** Takes ids out of a list. One that empties goes too, except `agents` and `commands`, where empty means none. */
export function dropIds(data: Fields, path: string[], matches: Matches): void {
  const ids = idsAt(data, path);
  const rest = ids.filter((id) => !matches(id));
  if (rest.length === ids.length) return;
  if (rest.length > 0 || path[0] === "agents" || path[0] === "commands") put(data, path, rest);
  else prune(data, path);
}
