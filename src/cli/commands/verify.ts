import { verifyTable } from "../../features/verify/table.js";
import { verifyProject } from "../../features/verify/verify.js";
import type { ClientId } from "../../kinds/client-fields.js";
import type { Call, Outcome } from "../command.js";
import { EXIT } from "../command.js";
import { rootOrFolder } from "../inspection.js";
import { interruptible } from "../interruptible.js";

export async function run(call: Call<{ client?: ClientId[] }>): Promise<Outcome> {
  const { options, paint, progress } = call;
  const root = rootOrFolder(call);
  const {
    value: clients,
    diagnostics,
    interrupted,
  } = await interruptible((signal) =>
    verifyProject(root, { clients: options.client ?? [], signal, onProgress: progress }),
  );
  return {
    root,
    diagnostics,
    text: clients.length > 0 ? verifyTable(clients, paint) : undefined,
    data: { clients },
    ...(interrupted && { exitCode: EXIT.cancelled }),
  };
}
