// Reads a client's folder, and writes what was read as sources.
import { readOnlyWorkspace } from "../../src/fs/workspace.js";
import { dataOf } from "../../src/output/entries/entry.js";

export function readNative(reader, { dir }, folder: string) {
  return reader.read(readOnlyWorkspace(dir), folder, () => false);
}

export function asSources({ prompts, entries }) {
  const { mcpServers = {}, ...settings } = dataOf(entries.map(({ file, setting }) => ({ ...setting, file })));
  const text = ({ fields, body }) => {
    const lines = Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
    return `---\n${lines.join("")}---\n${body}`;
  };
  return {
    ...Object.fromEntries(
      prompts.map((one) => [`.claude-src/${one.kind}s/${one.id.replaceAll(":", "/")}.md`, text(one)]),
    ),
    ".claude-src/mcp.json": JSON.stringify({ mcpServers }),
    ".claude-src/settings.json": JSON.stringify(settings),
  };
}
