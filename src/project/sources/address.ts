import { homedir } from "node:os";
import { resolve } from "node:path";
import { hideCredentials } from "../../diagnostics/credentials.js";

export interface GitAddress {
  kind: "git";
  /** As written, less its credentials and its ref. This is what is shown and stored. */
  url: string;
  /** What git is given. It may hold a token. */
  remote: string;
  ref?: string;
  subdir?: string;
}

interface BadAddress {
  kind: "invalid";
  problem: string;
  help: string;
}

export type Address = { kind: "local"; path: string } | GitAddress | BadAddress;

const FORMS = "A source is a folder, github:owner/repo[/subdir][#ref] or a git URL.";
const SCHEMES = ["https", "http", "ssh", "git", "file"];
/** As git reads it: a colon before any slash makes a remote, unless it follows a drive's letter. */
const REMOTE = /^(?![A-Za-z]:[/\\])[^/\\]+:/;
const BAD_REF = /^$|^[-+/]|[\p{Cc} ~^:?*[\\]|\.\.|@\{/u;

const invalid = (problem: string, help = FORMS): BadAddress => ({ kind: "invalid", problem, help });

/** What a source's text means. `ref` is the config's separate key. */
export function parseAddress(text: string, ref?: string): Address {
  if (text.trim() === "") return invalid("is empty");
  if (text.startsWith("-")) return invalid("looks like an option", `${FORMS} Write such a folder as ./NAME.`);
  if (/\p{Cc}/u.test(text)) return invalid("holds a control character");
  if (!REMOTE.test(text)) {
    if (ref === undefined) return { kind: "local", path: text.replace(/^~(?=$|[/\\])/, () => homedir()) };
    return invalid("is a folder, which has no `ref`", "Remove `ref`, or name the repository by a file:// URL.");
  }
  const url = hideCredentials(text).split("#", 1)[0] ?? "";
  const [remote = "", ...rest] = text.split("#");
  if (hideCredentials(remote) !== url || (url !== remote && /^[^/]+\/\/[^/@]*\/.*@/.test(remote)))
    return invalid("has a `/` or `#` in its password", "Write them as %2F and %23.");
  const inline = rest.length > 0 ? rest.join("#") : undefined;
  if (inline !== undefined && ref !== undefined && inline !== ref)
    return invalid(`also has the \`ref\` "${ref}"`, "Keep one of the two refs.");
  const chosen = inline ?? ref;
  if (chosen !== undefined && BAD_REF.test(chosen))
    return invalid(`has the invalid ref "${chosen}"`, "Name a branch, a tag or a commit.");
  const found = url.startsWith("github:")
    ? githubAddress(url)
    : urlAddress(url, remote.replace(/^git\+(?=\w+:\/\/)/, ""));
  return found.kind === "git" ? { ...found, ref: chosen } : found;
}

function githubAddress(url: string): GitAddress | BadAddress {
  const [, repository, subdir] =
    /^github:(\w[\w.-]*\/(?!\.+(?:\/|$))[\w.-]+?)(?:\.git)?(?:\/(.*?))?\/*$/.exec(url) ?? [];
  if (repository === undefined) return invalid("names no repository", "Write it as github:owner/repo[/subdir][#ref].");
  if (subdir && (/[\\:]/.test(subdir) || subdir.split("/").some((part) => part === "" || part === "..")))
    return invalid("has a subfolder that could leave the repository", "Give its path from the top, without `..`.");
  return { kind: "git", url, remote: `https://github.com/${repository}.git`, subdir: subdir || undefined };
}

function urlAddress(url: string, remote: string): GitAddress | BadAddress {
  const scheme = /^([^/:]+):\/\//.exec(remote)?.[1];
  // `ext::` and its kind name a program for git to run.
  if (/^[^/:[]+::/.test(remote) || (scheme !== undefined && !SCHEMES.includes(scheme)))
    return invalid("uses a transport that is not allowed", `Use one of ${SCHEMES.join(", ")}.`);
  if (/^(?:\w+:\/\/)?(?:[^/]*@)?\[?-|^[^/:]+:-/.test(remote)) return invalid("has a part that looks like an option");
  if (remote.includes("?")) return invalid("has a query", "Remove it. Give a token to git's credential helper.");
  if (scheme === undefined && /^[^/@:]+:[^/@]+@/.test(remote))
    return invalid("has a password and no scheme", "Start it with https://.");
  return { kind: "git", url, remote };
}

/** A source as typed on a command line, where a folder is relative to `cwd`. */
export function fromCaller(text: string, cwd: string): string {
  const address = parseAddress(text);
  return address.kind === "local" ? resolve(cwd, address.path) : text;
}
