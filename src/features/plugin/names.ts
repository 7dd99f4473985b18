import { looksOfficial, marketplaceNameProblem, pluginNameProblem } from "../../clients/claude/plugin/facts.js";
import { type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import { idProblem } from "../../kinds/ids.js";

/** `My Café` becomes `my-cafe`. A text with no Latin letter or digit stays as it is, to be refused by name. */
export function kebabCase(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.match(/[a-z0-9]+/g)?.join("-") ?? text;
}

export function checkMarketplaceName(name: string, place: () => Place): Diagnostic[] {
  const problem = marketplaceNameProblem(name);
  const help = "Set `plugin.marketplace` in the config to a name such as acme-plugins.";
  return problem ? [diagnostic("plugin-name-refused", `the marketplace name "${name}" ${problem}`, place(), help)] : [];
}

/** Checks the names of the plugins being built. `others` says what each plugin that stays was built from. */
export function checkPluginNames(
  plugins: { name: string; from: string; place(): Place }[],
  others: Map<string, string>,
): Diagnostic[] {
  const built = new Map<string, string>();
  return plugins.flatMap(({ name, from, place }) => {
    const rename = from === "project" ? "Set another `name` in the config" : `Rename the ${from}`;
    const problem = pluginNameProblem(name) ?? idProblem(name);
    if (problem)
      return diagnostic("plugin-name-refused", `the plugin name "${name}" ${problem}`, place(), `${rename}.`);
    const rival = built.get(name) ?? others.get(name) ?? from;
    if (rival !== from) {
      const message = `the ${from} and the ${rival} would both be the plugin "${name}"`;
      const or = built.has(name) ? "build them into different folders" : `delete plugins/${name} from the marketplace`;
      return diagnostic("plugin-name-taken", message, place(), `${rename}, or ${or}.`);
    }
    built.set(name, from);
    if (!looksOfficial(name)) return [];
    const message = `"${name}" reads as a plugin of Anthropic's, and fails \`claude plugin validate --strict\``;
    return diagnostic("plugin-name-misleading", message, place(), `${rename}.`);
  });
}
