import type { Entry } from "../../output/entries/entry.js";
import { usersText } from "../../output/entries/plan-entries.js";
import type { Fields } from "../../syntax/fields.js";
import { parseToml } from "../../syntax/toml.js";
import { oncePerSetup } from "../portable/once-per-setup.js";
import { CONFIG_FILE } from "./facts.js";

export function configEntry(keys: string[], value: unknown, { origin, place }: Pick<Entry, "origin" | "place">): Entry {
  return { file: CONFIG_FILE, type: "key", keys, value, origin, place };
}

/** What the user has in config.toml. A key that no source asks for gives way to theirs. */
export const usersConfig = oncePerSetup(
  ({ disk, dir }): Fields => parseToml(CONFIG_FILE, usersText(disk, dir, CONFIG_FILE) ?? "").value?.data ?? {},
);
