import semver from "semver";
import { compare } from "../../diagnostics/compare.js";
import { type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import type { Project } from "../../project/load.js";
import { placesIn } from "../../syntax/frontmatter.js";
import type { Bundle } from "./bundles.js";

export interface Dependency {
  name: string;
  /** Absent for a plugin of the same marketplace. */
  marketplace?: string;
}

const DEPENDENCY = /^([\w.-]+)(?:@([\w.-]+))?$/;

/** Checks the config's `plugin` key for what the client would refuse. */
export function checkSettings({ config, configFile }: Project): Diagnostic[] {
  const { version, homepage, repository, dependencies = [] } = config.plugin ?? {};
  const found: Diagnostic[] = [];
  const check = (
    value: string | undefined,
    sound: (value: string) => boolean,
    form: string,
    ...path: (string | number)[]
  ): void => {
    if (value === undefined || sound(value)) return;
    const place = placesIn(configFile)(["plugin", ...path]);
    found.push(diagnostic("invalid-value", `\`plugin.${path[0]}\` is not well formed`, place, `Write it as ${form}.`));
  };
  check(version, (text) => semver.valid(text) === text, "1.2.0 or 2.0.0-beta.1", "version");
  check(homepage, URL.canParse, "a whole URL, such as https://example.com", "homepage");
  // It goes into a command that readers paste, so it holds nothing that a shell acts on, and no password.
  const location = /^(?!\w+:\/\/[^/]*:[^/]*@)\w[\w@:/.~+#%-]*$/;
  check(repository, (text) => location.test(text), "owner/repo, or a git URL without a password", "repository");
  for (const [index, entry] of dependencies.entries())
    check(entry, (text) => DEPENDENCY.test(text), "plugin@marketplace", "dependencies", index);
  return found;
}

/**
 * The other plugins whose skills a plugin uses. Their marketplaces come from the config and not from what is
 * installed here, so that every machine builds the same bytes.
 */
export function dependenciesOf({ config }: Project, bundle: Bundle): Result<Dependency[]> {
  const found = new Collector();
  const declared = (config.plugin?.dependencies ?? []).map((entry): Dependency => {
    const [, name = "", marketplace] = DEPENDENCY.exec(entry) ?? [];
    return { name, marketplace };
  });
  const used = new Set<Dependency>();
  for (const skill of bundle.resolution.skills) {
    const ref = skill.definition.plugin?.ref;
    if (ref === undefined) continue;
    const [owner] = ref.split(":");
    const dependency = declared.find(({ name }) => name === owner);
    if (dependency) {
      used.add(dependency);
      continue;
    }
    const reference = bundle.resolution.agents.flatMap(({ skills }) => skills).find((entry) => entry.skill === skill);
    const place: Place = (reference ?? bundle).place();
    const message = `"${ref}" is not copied, and will be missing unless the plugin "${owner}" is installed too`;
    const help = `Add ${owner}@MARKETPLACE to \`plugin.dependencies\`; \`claude plugin list\` shows its marketplace.`;
    found.add(diagnostic("plugin-dependency", message, place, help));
  }
  return found.result([...used].sort((a, b) => compare(a.name, b.name)));
}
