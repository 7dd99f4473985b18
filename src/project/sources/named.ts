import type { Place } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import { placesIn } from "../../syntax/frontmatter.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import type { Config } from "../config.js";
import { type Address, parseAddress } from "./address.js";

export interface SourceFlags {
  /** Sources that rank above the config's. A folder is absolute, or relative to the project. */
  sources?: string[];
  /** Takes the place of the config's `agentsSource`. */
  agentSource?: string;
}

/** A source as the config or the command line gives it. */
export interface NamedSource {
  /** It may hold a token. */
  text: string;
  name?: string;
  address: Address;
  includeAll?: boolean;
  /** The plugins to read, if it is a marketplace. */
  plugins?: string[];
  /** Of one of its keys, or else of its address. */
  place(key?: "ref" | "include" | "plugins", index?: number): Place;
}

/** The project's sources, in the order in which they are searched. */
export function nameSources(config: Config, configFile: SourceFile, flags: SourceFlags): NamedSource[] {
  const flag = (text: string): NamedSource => ({ text, address: parseAddress(text), place: () => ({}) });
  const plain = (text: string | undefined, ...path: KeyPath): NamedSource[] =>
    text === undefined ? [] : [{ ...flag(text), place: () => placesIn(configFile)(path) }];
  return [
    ...(flags.agentSource === undefined ? plain(config.agentsSource, "agentsSource") : [flag(flags.agentSource)]),
    ...(flags.sources ?? []).map(flag),
    ...plain(config.source, "source"),
    ...(config.sources ?? []).flatMap((entry, index): NamedSource[] => {
      if (typeof entry === "string") return plain(entry, "sources", index);
      const { url, name, ref, include, plugins } = entry;
      const place: NamedSource["place"] = (key, item) =>
        placesIn(configFile)([
          "sources",
          index,
          key && entry[key] !== undefined ? key : "url",
          ...(item === undefined ? [] : [item]),
        ]);
      return [{ text: url, name, address: parseAddress(url, ref), includeAll: include === "all", plugins, place }];
    }),
  ];
}
