import type { OtherClient } from "../other-client.js";
import { markdownFile } from "../portable/prompts.js";

export const cursorClient = {
  readsClaudes: [],
  emitAgent: (agent) => [agent.file(`agents/${agent.id}.md`, () => markdownFile({ name: agent.id }, agent.body()))],
  emitCommand: () => [],
  emitPathRule: () => [],
  emitSkill: () => [],
  emitInstructions: () => [],
  emitServer: () => [],
  emitHooks: () => [],
  emitPermissions: () => [],
  table: {} as OtherClient["table"],
} as OtherClient;
