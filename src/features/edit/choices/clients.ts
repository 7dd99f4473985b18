import type { ClientId } from "../../../kinds/client-fields.js";
import { type Config, clientsOf } from "../../../project/config.js";

/** A config gets no `clients` key that says what it meant already. */
export function chooseClients(config: Config, clients: ClientId[]): void {
  const wanted = clientsOf({ clients });
  if (wanted.join() !== clientsOf(config).join()) config.clients = wanted;
}
