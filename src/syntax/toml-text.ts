// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it escapes
const CONTROL = /[\0-\t\v-\x1f\x7f]/g;

/** Text as it must stand between TOML's three double quotes. JSON's escapes are TOML's too. */
export function escapeMultiline(text: string): string {
  const escapeAll = (found: string): string => (found === "\x7f" ? "\\u007f" : JSON.stringify(found).slice(1, -1));
  const escaped = text.replaceAll("\\", "\\\\").replace(CONTROL, escapeAll);
  return escaped.includes('"""') ? escaped.replace(/"{3,}/g, escapeAll) : escaped;
}
