import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Fields } from "../../syntax/fields.js";
import { mappingField, mapStrings, textField } from "../../syntax/fields.js";
import type { JsonFile } from "../../syntax/json.js";
import { givenFields } from "./given-fields.js";
import type { Part } from "./read-folder.js";
import { nativeEntry } from "./read-folder.js";

/**
 * The `mcpServers` of a client whose servers are much like Claude Code's. `normalize` takes out what only spells the
 * same otherwise. A server with any other key is left, since that key may limit it.
 */
export function readServers(
  client: string,
  file: string,
  { data, placeOf }: JsonFile,
  normalize: (config: Fields) => Fields,
): Part[] {
  return Object.entries(mappingField(data.mcpServers)).flatMap(([name, config]): Part[] => {
    const at = ["mcpServers", name];
    const { type, command, args, env, url, headers, timeout, trust, ...rest } = givenFields(
      normalize(mappingField(config)),
    );
    if (!textField(command) && !textField(url)) {
      const message = `the server "${name}" has no command and no URL, so ${client} cannot start it`;
      return [diagnostic("invalid-server", message, placeOf(at, "key"), "Add `command` or `url`.")];
    }
    const [other] = Object.keys(rest);
    if (other) return [{ left: `the server "${name}", which has \`${other}\`` }];
    const transport = url ? (type === "sse" ? type : "http") : undefined;
    const own = givenFields({ type: transport, command, args, env, url, headers, timeout });
    const value = mapStrings(own, (text) => text.replace(/\$([A-Za-z_]\w*)/g, (_, word) => `\${${word}}`));
    const allow = nativeEntry(file, placeOf, at, ["permissions", "allow"], `mcp__${name}`);
    return [nativeEntry(file, placeOf, at, at, value), ...(trust === true ? [allow] : [])];
  });
}
