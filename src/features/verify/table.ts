import { clientName } from "../../clients/registry.js";
import type { Paint } from "../../diagnostics/terminal-text.js";
import type { Verdict } from "./compare.js";
import { CHECKS } from "./compare.js";
import type { ClientReport } from "./verify.js";

/** One row for each client, and one column for each thing that was checked. */
export function verifyTable(reports: ClientReport[], paint: Paint): string {
  const head = ["", ...CHECKS];
  const rows = reports.map(({ client, checks }) => [
    clientName(client),
    ...(checks ? CHECKS.map((check) => cell(checks[check])) : []),
  ]);
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column]?.length ?? 0)));
  const pad = (row: string[]): string[] => row.map((text, column) => text.padEnd(widths[column] ?? 0));
  const lines = reports.map(({ checks, skipped }, index) => {
    const [name, ...cells] = pad(rows[index] ?? []);
    const painted = CHECKS.map((check, column) =>
      checks?.[check].failed ? paint("red", cells[column] ?? "") : cells[column],
    );
    return [name, ...(checks ? painted : [paint("dim", skipped ?? "")])].join("  ").trimEnd();
  });
  const has = (verdict: Verdict): boolean =>
    reports.some(({ checks }) => checks && CHECKS.some((check) => checks[check][verdict] > 0));
  return [
    paint("dim", pad(head).join("  ").trimEnd()),
    ...lines,
    ...(has("known") ? ["known: a restriction that this client does not enforce, as `agentcc compile` warns"] : []),
    ...(has("unsure") ? ["unsure: a text too short, or too like another, to be counted"] : []),
  ].join("\n");
}

function cell({ passed, failed, known, unsure }: Record<Verdict, number>): string {
  const total = passed + failed + known + unsure;
  const notes = [...(known > 0 ? [`${known} known`] : []), ...(unsure > 0 ? [`${unsure} unsure`] : [])];
  return total === 0 ? "-" : [`${passed}/${total}`, ...notes].join(", ");
}
