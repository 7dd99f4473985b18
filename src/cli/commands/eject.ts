import { eject } from "../../features/scaffold/eject.js";
import type { KindName } from "../../kinds/registry.js";
import type { Call, Outcome } from "../command.js";
import { outcomeOfCreation } from "../inspection.js";

export async function run(call: Call): Promise<Outcome> {
  const [kind, id] = call.args as [KindName, string?];
  const files = await eject(call.root(), kind, id);
  return outcomeOfCreation(call, files, "The output stays the same until you edit the copy.");
}
