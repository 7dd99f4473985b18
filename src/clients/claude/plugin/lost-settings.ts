import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import type { Values } from "../../../kinds/catalogue.js";
import { styleName } from "../../../kinds/output-style.js";
import { isRestriction, type Setting } from "../../../kinds/settings/entries.js";
import { readMarkdown } from "../../../syntax/frontmatter.js";

/** One warning for all the settings that a plugin cannot carry, which is all but hooks. */
export function checkLostSettings(plugin: string, { settings: pieces, outputStyles }: Values): Diagnostic[] {
  const all = pieces.flatMap(({ settings }) => settings).filter(({ type }) => type !== "container");
  const chosen = all.findLast(({ keys }) => keys[0] === "outputStyle")?.value;
  const style = outputStyles.find(({ source }) => styleName(source) === chosen);
  const isForced = style !== undefined && String(readMarkdown(style.source).fields?.["force-for-plugin"]) === "true";
  const lost = all.filter(({ keys: [top] }) => top !== "hooks" && !(top === "outputStyle" && isForced));
  if (lost.length === 0) return [];

  const names = [...new Set(lost.map(nameOf))].map((name) => `\`${name}\``).join(", ");
  const lists = ["deny", "ask"].filter((list) => lost.some((one) => isRestriction(one) && one.keys[1] === list));
  const unguarded = lists.length > 0 ? `. The ${lists.join(" and ")} rules are not enforced where it is installed` : "";
  const help = [
    "Ask its users to put them in their own settings, and then set `diagnostics: { plugin-settings-lost: off }`.",
    ...(style && !isForced
      ? [`They choose the style as "${plugin}:${chosen}", unless you give it \`force-for-plugin: true\`.`]
      : []),
  ].join(" ");
  // A report quotes the line that it points at, and a variable may be a secret.
  const place = (lost.find(isRestriction) ?? lost.find(({ keys }) => keys[0] !== "env"))?.place();
  const message = `a plugin carries no settings but hooks, so "${plugin}" lacks ${names}${unguarded}`;
  return [diagnostic("plugin-settings-lost", message, place ?? { file: lost[0]?.origin }, help)];
}

function nameOf({ keys }: Setting): string {
  return keys.slice(0, keys[0] === "permissions" ? 2 : 1).join(".");
}
