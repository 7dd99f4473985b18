import { posix } from "node:path";
import type { Place } from "../../diagnostics/diagnostic.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { attempt } from "../../diagnostics/result.js";
import type { Entry } from "../../output/entries/entry.js";
import { usersText } from "../../output/entries/plan-entries.js";
import type { Fields } from "../../syntax/fields.js";
import { readJsonc } from "../../syntax/json.js";
import type { Setup } from "../other-client.js";
import { oncePerSetup } from "../portable/once-per-setup.js";
import { SCHEMA_URL } from "./facts.js";

// OpenCode merges the opencode.json in its folder over the project's, so agentcc leaves the project's alone.

const CONFIG = "opencode.json";
const NAMES = [CONFIG, "opencode.jsonc"];

/** In the order that OpenCode merges them. `dir` is its folder. */
export function configFiles(dir: string): string[] {
  const inFolder = NAMES.map((name) => `${dir}/${name}`);
  if (posix.basename(dir) !== ".opencode") return [`${dir}/config.json`, ...inFolder];
  return [...NAMES.map((name) => posix.join(dir, "..", name)), ...inFolder];
}

/** A config file. `order` is below zero if it is merged before the one that agentcc writes to, and zero for that one. */
interface UsersConfig {
  order: number;
  data: Fields;
  /** Less what agentcc wrote. */
  own: Fields;
}

/** One that does not parse is empty here: the plan or `validate` reports it. */
export const usersConfigs = oncePerSetup(({ disk, dir, scope }): UsersConfig[] => {
  const atRoot = scope.type === "package" ? NAMES.map((name) => `${scope.toRoot}/${name}`) : [];
  const files = [...atRoot, ...configFiles(dir)];
  const dataOf = (file: string, text: () => string | undefined): Fields =>
    readJsonc(file, attempt(text).value ?? "").value?.data ?? {};
  return files.map((file, index) => {
    const order = index - files.indexOf(`${dir}/${CONFIG}`);
    const data = dataOf(file, () => disk.find(file)?.text());
    return { order, data, own: order === 0 ? dataOf(file, () => usersText(disk, dir, CONFIG)) : data };
  });
});

/** An entry of the config, with the `$schema` that OpenCode would otherwise write into the file itself. */
export function configEntries(entry: Omit<Entry, "file">, setup: Setup): Entry[] {
  const hasSchema = usersConfigs(setup).some(({ order, own }) => order === 0 && own.$schema);
  const schema = { ...entry, type: "key", keys: ["$schema"], value: SCHEMA_URL } as const;
  return [...(hasSchema ? [] : [schema]), entry].map((one) => ({ ...one, file: CONFIG }));
}

/** OpenCode fills these in anywhere in a config file, before it parses it. Throws a Failure for one in `value`. */
export function refusePlaceholders(value: unknown, place: () => Place): void {
  const [, kind] = /\{(env|file):/.exec(JSON.stringify(value)) ?? [];
  if (!kind) return;
  const message = `OpenCode would replace \`{${kind}:…}\` with ${kind === "env" ? "a variable's value" : "a file's text"}`;
  const help = "Reword it. In a server, a variable is written `${NAME}`.";
  throw new Failure(diagnostic("invalid-value", message, place(), help));
}
