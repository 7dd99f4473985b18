// A source is fetched into a scratch repository, which none of the user's `includeIf` conditions match.
import { git } from "./git.js";

interface Setting {
  origin: string;
  key: string;
  value: string;
}

/** Keys whose values add up, where for any other the last one wins. */
const LIST_KEY = /\.(?:helper|insteadof|extraheader)$/;

/**
 * The environment that gives git, in `scratch`, the settings that it would include for a fetch of `remote` in the
 * folder `project`.
 */
export async function conditionalSettings(
  scratch: string,
  project: string,
  remote: string,
): Promise<Record<string, string>> {
  const [wanted, given] = await Promise.all([
    userSettings(project, ["-c", `remote.agentcc-source.url=${remote}`], true),
    userSettings(scratch, [], false),
  ]);
  const read = new Set(given.map(({ origin }) => origin));
  const missing = wanted.filter(
    (setting) =>
      !read.has(setting.origin) &&
      !/^include(?:if)?\./.test(setting.key) &&
      (LIST_KEY.test(setting.key) || wanted.findLast(({ key }) => key === setting.key) === setting),
  );
  if (missing.length === 0) return {};
  // Not as arguments, which show in the process list. What the environment sets already comes last, and so still wins.
  const all = [...missing, ...environmentSettings()];
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(all.length)],
    ...all.flatMap(({ key, value }, index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]);
}

/** Only the user's and the system's. A repository's own config may have come with it, and could name a program to run. */
async function userSettings(dir: string, options: string[], discover: boolean): Promise<Setting[]> {
  const { stdout } = await git(dir, [...options, "config", "--list", "-z", "--show-scope", "--show-origin"], {
    discover,
  });
  const rows = stdout.toString().matchAll(/([^\0]*)\0([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g);
  return [...rows].flatMap(([, scope, origin = "", key = "", value = "true"]) =>
    scope === "global" || scope === "system" ? { origin, key, value } : [],
  );
}

function environmentSettings(): Omit<Setting, "origin">[] {
  const { env } = process;
  const found = [];
  for (let index = 0; index < Number(env.GIT_CONFIG_COUNT) && `GIT_CONFIG_KEY_${index}` in env; index++)
    found.push({ key: env[`GIT_CONFIG_KEY_${index}`] ?? "", value: env[`GIT_CONFIG_VALUE_${index}`] ?? "" });
  return found;
}
