import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Fields } from "../../syntax/fields.js";
import { mappingField, mapStrings, textField } from "../../syntax/fields.js";
import type { JsonFile } from "../../syntax/json.js";
import type { NativeEntry, NativeSetup } from "../native-setup.js";
import type { FileContents } from "./read-folder.js";
import { givenFields, nativeEntry } from "./read-folder.js";

/**
 * The `mcpServers` of a client whose servers are much like Claude Code's. `normalize` takes out what only spells the
 * same otherwise. A server with any other key is left, since that key may limit it.
 */
export function readServers(
  client: string,
  file: string,
  { data, placeOf }: JsonFile,
  normalize: (config: Fields) => Fields,
): FileContents {
  const diagnostics: Diagnostic[] = [];
  const entries: NativeEntry[] = [];
  const left: NativeSetup["left"] = [];
  for (const [name, config] of Object.entries(mappingField(data.mcpServers))) {
    const at = ["mcpServers", name];
    const place = (): ReturnType<typeof placeOf> => placeOf(at, "key");
    const { type, command, args, env, url, headers, timeout, trust, ...rest } = givenFields(
      normalize(mappingField(config)),
    );
    const [other] = Object.keys(rest);
    if (!textField(command) && !textField(url)) {
      const message = `the server "${name}" has no command and no URL, so ${client} cannot start it`;
      diagnostics.push(diagnostic("invalid-server", message, place(), "Add `command` or `url`."));
    } else if (other) left.push({ file, what: `the server "${name}", which has \`${other}\`` });
    else {
      const own = givenFields({
        type: url ? (type === "sse" ? type : "http") : undefined,
        command,
        args,
        env,
        url,
        headers,
        timeout,
      });
      const value = mapStrings(own, (text) => text.replace(/\$([A-Za-z_]\w*)/g, (_, word) => `\${${word}}`));
      entries.push(nativeEntry(file, at, place, { keys: at, value }));
      if (trust === true)
        entries.push(nativeEntry(file, at, place, { keys: ["permissions", "allow"], value: `mcp__${name}` }));
    }
  }
  return { value: { entries, left }, diagnostics };
}
