import type { Entry } from "../../output/entries/entry.js";
import { usersText } from "../../output/entries/plan-entries.js";
import type { Fields } from "../../syntax/fields.js";
import { parseToml } from "../../syntax/toml.js";
import type { Setup } from "../other-client.js";
import { CONFIG_FILE } from "./facts.js";

export function configEntry(keys: string[], value: unknown, { origin, place }: Pick<Entry, "origin" | "place">): Entry {
  return { file: CONFIG_FILE, type: "key", keys, value, origin, place };
}

const known = new WeakMap<Setup, Fields>();

/** What the user has in config.toml. A key that no source asks for gives way to theirs. */
export function usersConfig(setup: Setup): Fields {
  const { disk, dir } = setup;
  const data = known.get(setup) ?? parseToml(CONFIG_FILE, usersText(disk, dir, CONFIG_FILE) ?? "").value?.data ?? {};
  known.set(setup, data);
  return data;
}
