import { resolve } from "node:path";
import { hideCredentials } from "../../../diagnostics/credentials.js";
import type { Config } from "../../../project/config.js";
import { parseAddress } from "../../../project/sources/address.js";

type Entry = NonNullable<Config["sources"]>[number];

/** Whether a config entry is the source that the user `named`: by its name, or its address with or without the ref. */
export function sourceMatcher(root: string, named: string[]): (entry: Entry | undefined) => boolean {
  const plain = (text: string): string => {
    const address = parseAddress(text);
    return address.kind === "local" ? resolve(root, address.path) : hideCredentials(text);
  };
  const wanted = named.map(plain);
  return (entry) => {
    if (entry === undefined) return false;
    const { name = "", url, ref } = typeof entry === "string" ? { url: entry } : entry;
    const address = parseAddress(url, ref);
    const forms = address.kind === "git" ? [address.url, `${address.url}#${address.ref}`] : [plain(url)];
    return named.includes(name) || forms.some((form) => wanted.includes(form));
  };
}

export function sourcesOf(config: Config): Entry[] {
  return [config.agentsSource, config.source, ...(config.sources ?? [])].filter((entry) => entry !== undefined);
}

export function dropSources(config: Config, matches: (entry: Entry | undefined) => boolean): void {
  for (const key of ["agentsSource", "source"] as const) if (matches(config[key])) config[key] = undefined;
  if (!config.sources?.some(matches)) return;
  const rest = config.sources.filter((entry) => !matches(entry));
  config.sources = rest.length > 0 ? rest : undefined;
}
