import { isAbsolute, resolve } from "node:path";
import { hideCredentials } from "../../../diagnostics/credentials.js";
import { diagnostic, Failure } from "../../../diagnostics/diagnostic.js";
import type { Disk } from "../../../fs/disk.js";
import type { Config } from "../../../project/config.js";
import { fromCaller, parseAddress } from "../../../project/sources/address.js";

export type SourceEntry = NonNullable<Config["sources"]>[number];

/** Whether a config entry is the source that the user `named`: by its name, or its address with or without the ref. */
export function sourceMatcher(root: string, named: string[]): (entry: SourceEntry | undefined) => boolean {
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

export function sourcesOf(config: Config): SourceEntry[] {
  return [config.agentsSource, config.source, ...(config.sources ?? [])].filter((entry) => entry !== undefined);
}

export function dropSources(config: Config, matches: (entry: SourceEntry | undefined) => boolean): void {
  for (const key of ["agentsSource", "source"] as const) if (matches(config[key])) config[key] = undefined;
  if (!config.sources?.some(matches)) return;
  const rest = config.sources.filter((entry) => !matches(entry));
  config.sources = rest.length > 0 ? rest : undefined;
}

/** What the config gets for a source that was typed in `cwd`. Throws a Failure when it holds a password. */
export function newSourceEntry(disk: Disk, typed: string, cwd: string): string {
  const shown = hideCredentials(typed);
  if (shown !== typed) {
    const help = "The config is meant to be committed. Leave it out, and give it to git's credential helper.";
    throw new Failure(diagnostic("invalid-source", `the source "${shown}" holds a password`, {}, help));
  }
  if (parseAddress(typed).kind !== "local" || isAbsolute(typed) || typed.startsWith("~")) return typed;
  return disk.relative(disk.real(fromCaller(typed, cwd))).replace(/^(?!\.\.?(?:\/|$)|[A-Za-z]:)/, "./");
}

export function addressOf(entry: SourceEntry): string {
  if (typeof entry === "string") return hideCredentials(entry);
  return hideCredentials(entry.ref === undefined ? entry.url : `${entry.url}#${entry.ref}`);
}

export function nameOf(entry: SourceEntry): string {
  return (typeof entry === "string" ? undefined : entry.name) ?? addressOf(entry);
}
