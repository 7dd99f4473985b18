// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it escapes
const NEEDS_ESCAPE = /[\\\0-\t\v-\x1f\x7f]|"{3,}/g;

/** Text as it must stand between TOML's three double quotes. JSON's escapes are TOML's too. */
export function escapeMultiline(text: string): string {
  return text.replace(NEEDS_ESCAPE, (found) => (found === "\x7f" ? "\\u007f" : JSON.stringify(found).slice(1, -1)));
}
