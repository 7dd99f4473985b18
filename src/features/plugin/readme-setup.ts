// The README's lines for what runs on the user's machine, taken from the files that the client will read.

import type { Output } from "../../clients/client.js";
import { dataOf } from "../../output/entries/entry.js";
import { type Fields, mappingField } from "../../syntax/fields.js";

export function hookLines(outputs: Output[]): string[] {
  return Object.entries(mappingField(dataFor("settings", outputs).hooks)).flatMap(([event, groups]) =>
    mappingsIn(groups).flatMap(({ matcher, hooks }) =>
      mappingsIn(hooks).map((hook) => `- ${code(event)}${matcher ? ` for ${code(matcher)}` : ""}: ${actionOf(hook)}`),
    ),
  );
}

export function serverLines(outputs: Output[]): string[] {
  return Object.entries(mappingField(dataFor("mcp", outputs).mcpServers)).map(
    ([name, server]) => `- ${code(name)}: ${actionOf(mappingField(server))}`,
  );
}

function dataFor(kind: Output["kind"], outputs: Output[]): Fields {
  return dataOf(outputs.flatMap((output) => (output.kind === kind ? output.entries : [])));
}

function mappingsIn(list: unknown): Fields[] {
  return Array.isArray(list) ? list.map(mappingField) : [];
}

function actionOf({ command, args = [], url, headersHelper, server, tool, prompt }: Fields): string {
  if (command !== undefined) return `runs ${code([command, args].flat().join(" "))}`;
  if (url !== undefined) return `connects to ${code(url)}${headersHelper ? `, and runs ${code(headersHelper)}` : ""}`;
  return tool === undefined ? `asks a model ${code(prompt)}` : `calls ${code(tool)} of ${code(server)}`;
}

/** A code span on one line, whatever backticks it holds. */
function code(value: unknown): string {
  const text = String(value ?? "")
    .trim()
    .replace(/\s*\n\s*/g, " ⏎ ");
  const longest = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  return longest > 0 ? `${fence} ${text} ${fence}` : `\`${text}\``;
}
