import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { LIMITS } from "../../fs/limits.js";
import { COMMIT } from "../lockfile.js";
import type { GitAddress } from "./address.js";
import { type GitResult, git, gitReason } from "./git.js";
import { conditionalSettings } from "./git-settings.js";

export interface Remote extends GitAddress {
  /** The folder of the project that names it, which decides the user's `includeIf` settings. */
  project?: string;
}

const ABBREVIATED = /^[0-9a-f]{7,}$/i;

/** The commit that a source's ref names now. A commit that was given short stays short until it is fetched. */
export async function resolveRef(dir: string, address: Remote): Promise<string> {
  const { ref = "HEAD", remote, url } = address;
  if (COMMIT.test(ref)) return ref;
  const exact = ref === "HEAD" || ref.startsWith("refs/");
  const query = exact ? ["--", remote, ref] : ["--heads", "--tags", "--", remote];
  const listing = await contact(dir, address, ["ls-remote", ...query]);
  if (!listing.ok) throw unreachable(address, listing);
  const rows = [...listing.stdout.toString().matchAll(/^([0-9a-f]{40,64})\t(.+)$/gm)];
  const refs = new Map(rows.map(([, commit = "", name = ""]) => [name, commit]));
  // In git's order. `^{}` is the commit of an annotated tag.
  const names = exact ? [ref] : [`refs/tags/${ref}`, `refs/heads/${ref}`];
  const commit = names.map((name) => refs.get(`${name}^{}`) ?? refs.get(name)).find(Boolean);
  if (commit !== undefined) return commit;
  if (ABBREVIATED.test(ref)) {
    // A short id does not tell which hash the repository uses, but the listing does.
    await createRepository(dir, address, rows[0]?.[1] ?? ref);
    return ref.toLowerCase();
  }
  if (ref === "HEAD") {
    const help = "Push a commit to it, or name a branch after `#`.";
    throw new Failure(diagnostic("unknown-ref", `${url} has no default branch`, {}, help));
  }
  const known = [...new Set([...refs.keys()].map((name) => name.replace(/^refs\/\w+\/|\^\{\}$/g, "")))];
  const some = `It has ${known.slice(0, 8).join(", ")}${known.length > 8 ? " and more" : ""}.`;
  const help = didYouMean(ref, known) || (known.length > 0 ? some : "Name a branch, a tag or a commit that it has.");
  throw new Failure(diagnostic("unknown-ref", `${url} has no branch or tag named "${ref}"`, {}, help));
}

/** Fetches a commit into a bare repository at `dir`, and returns its whole id. A short id comes from `resolveRef`. */
export async function fetchCommit(dir: string, address: Remote, wanted: string): Promise<string> {
  if (COMMIT.test(wanted)) await createRepository(dir, address, wanted);
  const fetch = (options: string[], ...refs: string[]): Promise<GitResult> =>
    contact(dir, address, [
      "fetch",
      "--progress",
      "--no-tags",
      "--no-recurse-submodules",
      ...options,
      "--",
      address.remote,
      ...refs,
    ]);
  let result = COMMIT.test(wanted) ? await fetch(["--depth=1"], wanted) : undefined;
  // Some servers refuse to fetch a commit by its id, so retry with the branches. Other failures would only repeat.
  if (!result || (!result.ok && /not our ref|unadvertised|shallow|remote ref|not allow/i.test(result.stderr)))
    result = await fetch([], "+refs/heads/*:refs/remotes/source/*", "+refs/tags/*:refs/tags/*");
  if (!result.ok) throw unreachable(address, result);
  const found = await git(dir, ["rev-parse", "--verify", "--quiet", `${wanted}^{commit}`]);
  if (found.ok) return found.stdout.toString().trim();
  const help =
    address.ref?.toLowerCase() === wanted
      ? "Name a branch, a tag or a commit that it has."
      : "Its history may have been rewritten. Run `agentcc update` to pin the commit that it has now.";
  throw new Failure(diagnostic("unknown-ref", `${address.url} has no commit ${wanted.slice(0, 12)}`, {}, help));
}

/** Makes a bare repository whose ids are as long as `id`. */
async function createRepository(dir: string, address: GitAddress, id: string): Promise<void> {
  const format = id.length === 64 ? ["--object-format=sha256"] : [];
  const made = await git(dir, ["init", "--quiet", "--bare", "--template=", ...format]);
  if (!made.ok) throw unreachable(address, made);
}

async function contact(dir: string, { remote, project = dir }: Remote, args: string[]): Promise<GitResult> {
  // Git would hand a password in the URL to the user's credential helper, to be stored.
  const hasPassword = /^\w+:\/\/[^/@]*:[^/]*@/.test(remote);
  const env = await conditionalSettings(dir, project, remote);
  return git(dir, [...(hasPassword ? ["-c", "credential.helper="] : []), ...args], { env });
}

function unreachable({ url, remote }: GitAddress, result: GitResult): Failure {
  const fail = (cause: string, help: string): Failure =>
    new Failure(diagnostic("source-unreachable", `cannot fetch ${url}: ${cause}`, {}, help));
  if (result.stopped === "missing") return fail("git cannot be run", "Install git, and put it on PATH.");
  const signIn = "If it is private, set up a credential helper or an SSH key, so that `git clone` needs no prompt.";
  if (result.stopped === "silent")
    return fail(`git was silent for ${LIMITS.gitSilenceSeconds} seconds`, `Check the network. ${signIn}`);
  return fail(withoutSecrets(gitReason(result), remote), `Check the address and the network. ${signIn}`);
}

/** A server may repeat a token outside any URL. */
function withoutSecrets(text: string, remote: string): string {
  const info = /^https?:\/\/([^/]*)@/.exec(remote)?.[1] ?? "";
  const secrets = info.split(":").flatMap((part) => [part, new URLSearchParams(`=${part}`).get("") ?? ""]);
  return secrets.filter((secret) => secret.length > 5).reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
}
