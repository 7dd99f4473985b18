import { textField, withoutNulls } from "../../syntax/fields.js";
import { formatToml } from "../../syntax/toml.js";
import type { AgentPrompt, Loss, Setup, Translated } from "../other-client.js";
import { lostFields } from "../portable/losses.js";
import { checkNativeFields } from "../portable/native-fields.js";
import { toolsOf } from "../portable/tools.js";
import { agentSchema, EFFORTS } from "./facts.js";
import { readOnlyGuard } from "./hooks.js";

export function emitAgent(agent: AgentPrompt, setup: Setup): Translated[] {
  const { id, fields, native, placeOf } = agent;
  const { allowed, denied, cannotEdit } = toolsOf(fields);
  const effort = EFFORTS.find((name) => name === fields.effort);
  const description = textField(fields.description) || id;
  // The hook that guards a read-only agent looks for `sandbox_mode` on the second line.
  const head = {
    name: textField(fields.name) || id,
    sandbox_mode: cannotEdit ? "read-only" : undefined,
    description,
    model_reasoning_effort: effort,
    ...withoutNulls(native),
  };
  checkNativeFields(agent, "codex", agentSchema, "Codex would drop this agent", {
    developer_instructions: id,
    ...head,
  });

  const path = `agents/${id}.toml`;
  const fileWith = (prompt: unknown): string => formatToml({ ...head, developer_instructions: prompt });
  // Codex drops an agent whose prompt is blank.
  const instead = native.developer_instructions ?? (agent.facts.isBlank ? description : undefined);
  const file =
    instead === undefined
      ? agent.wrapped(path, fileWith, { escapeAs: "toml" })
      : agent.file(path, () => fileWith(instead));
  const key = ["tools", "disallowedTools"].find((name) => fields[name] !== undefined) ?? "permissionMode";
  const unenforced = (lost: string): Loss => ({ lost, of: id, restriction: true, place: () => placeOf(key) });
  const handled = [
    ...["tools", "disallowedTools"],
    ...(effort || native.model_reasoning_effort ? ["effort"] : []),
    ...(native.model ? ["model"] : []),
    ...(fields.permissionMode === "plan" ? ["permissionMode"] : []),
  ];
  const losses = lostFields(agent, handled);
  if (head.sandbox_mode === "read-only") {
    const lost = "read-only agents, whose shell can still write (a hook refuses their patches, once you trust it)";
    return [file, ...readOnlyGuard(agent, setup), unenforced(lost), ...losses];
  }
  return [file, ...(allowed || denied.length > 0 ? [unenforced("an agent's list of tools")] : []), ...losses];
}
