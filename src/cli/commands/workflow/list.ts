import { printable } from "../../../diagnostics/terminal-text.js";
import { listWorkflows } from "../../../workflow/build/list.js";
import type { Call, Outcome } from "../../command.js";

const COLOURS = { compiled: "green", stale: "yellow", new: "yellow", incomplete: "yellow", error: "red" } as const;

export async function run({ root, paint, io }: Call): Promise<Outcome> {
  const { workflows, diagnostics } = await listWorkflows(root());
  const width = workflows.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  const room = Math.max(20, (io.stdout.columns || Number.POSITIVE_INFINITY) - width - 15);
  const lines = workflows.map(({ name, status, description }) => {
    const line = description.replace(/\s+/g, " ");
    const about = line.length > room ? `${line.slice(0, room - 1)}…` : line;
    return `${printable(name).padEnd(width)}  ${paint(COLOURS[status], status.padEnd(10))}  ${printable(about)}`.trimEnd();
  });
  if (workflows.some(({ status }) => status === "error"))
    lines.push("", "`agentcc workflow compile NAME` says what is wrong.");
  const text = lines.join("\n") || "There are no workflows. `agentcc new workflow NAME` starts one.";
  return { diagnostics, text, essential: true, data: { workflows } };
}
