import { presentClients } from "../../../clients/present.js";
import { clientName } from "../../../clients/registry.js";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import { CLIENT_IDS, type ClientId } from "../../../kinds/client-fields.js";
import { clientsOf } from "../../../project/config.js";
import type { Session } from "../session.js";
import { paint, showList } from "./list.js";
import { box } from "./wording.js";

/** `present` has a file of each client that the project shows signs of. Undefined after Escape. */
export async function askForClients(
  start: ClientId[],
  present: Map<ClientId, string>,
): Promise<ClientId[] | undefined> {
  const chosen = new Set(start);
  for (;;) {
    const picked = await showList<ClientId>({
      title: "Which clients do you want to write for?",
      keys: "↑↓ move · space on/off · enter done · esc back",
      items: CLIENT_IDS.map((value) => ({ value, label: clientName(value) })),
      mark: (id) => box(chosen.has(id)),
      note: (id) => (present.has(id) ? oneLine(`found ${present.get(id)}`) : ""),
      status: () => (chosen.size === 0 ? [paint("yellow", "Choose at least one.")] : []),
      onSpace: (id) => chosen.delete(id) || chosen.add(id),
    });
    if (!picked) return undefined;
    if (chosen.size > 0) return CLIENT_IDS.filter((id) => chosen.has(id));
  }
}

/** A config that names its clients has settled the question, so only one that does not is given those found. */
export async function clientsScreen(session: Session): Promise<void> {
  const { config, disk } = session.preview.project;
  const present = presentClients(disk);
  const value = await askForClients([...clientsOf(config), ...(config.clients ? [] : present.keys())], present);
  if (value) session.choose({ kind: "clients", value });
}
