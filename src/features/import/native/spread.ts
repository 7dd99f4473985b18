// Settings are the same for all clients, so to merge two set-ups gives each client what only the other had.

import { clientName } from "../../../clients/registry.js";
import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import type { Catalogue } from "../../../kinds/catalogue.js";
import type { ClientId } from "../../../kinds/client-fields.js";
import type { Definition } from "../../../kinds/definition.js";
import { configOf } from "../../../kinds/mcp/server.js";
import { identityOf, type Setting, settingsOf } from "../../../kinds/settings/entries.js";
import { type BareEntry, entryLine } from "../../../kinds/settings/entry-text.js";

/** The hooks, permission rules and servers of the project's own sources. */
export function ownSetup({ settings, mcp }: Catalogue): (BareEntry & Pick<Setting, "origin">)[] {
  const own = <T extends Definition>([first]: T[]): T[] => (first?.layer.kind === "project" ? [first] : []);
  return [
    ...[...settings.values()]
      .flatMap(own)
      .flatMap(settingsOf)
      .filter(({ type, keys: [top] }) => type === "member" && (top === "hooks" || top === "permissions")),
    ...[...mcp.values()].flatMap(own).map((server) => ({
      type: "key" as const,
      keys: ["mcpServers", server.id],
      value: configOf(server),
      origin: server.source.file,
    })),
  ];
}

/** A server goes by its name, since clients spell the same one differently. */
export function spreadKey(entry: BareEntry): string {
  return entry.keys[0] === "mcpServers" ? entry.keys.join(".") : identityOf(entry);
}

/** One warning for each client that gets more than it `had`. */
export function checkSpread(catalogue: Catalogue, had: Map<ClientId, Set<string>>): Diagnostic[] {
  const all = ownSetup(catalogue);
  return [...had].flatMap(([client, known]) => {
    const gained = all.filter((entry) => !known.has(spreadKey(entry)));
    const [first] = gained;
    if (!first) return [];
    const lines = gained.map((entry) => (entry.type === "key" ? `the server "${entry.keys[1]}"` : entryLine(entry)));
    const message = `${clientName(client)} now also gets what was set up for another client: ${lines.join("; ")}`;
    const help =
      "Hooks, permissions and servers in the sources are for every client. To keep one to a single client, move it to that client's own file.";
    return diagnostic("import-differs", message, { file: first.origin }, help);
  });
}
