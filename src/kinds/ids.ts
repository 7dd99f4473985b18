import { type Diagnostic, diagnostic, type Place } from "../diagnostics/diagnostic.js";

const FORBIDDEN = /[/\\:*?"<>|{}%\p{Cc}]/u;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Why `id` cannot name a file on every system, if it cannot. */
export function idProblem(id: string): string | undefined {
  if (id === "") return "is empty";
  if (id.length > 128) return "is longer than 128 characters";
  const forbidden = FORBIDDEN.exec(id)?.[0];
  if (forbidden) return `holds ${JSON.stringify(forbidden)}`;
  if (/^[-. ]|[. ]$/.test(id)) return "starts or ends with a dot or a space, or starts with a hyphen";
  return WINDOWS_DEVICE.test(id) ? "is a device name on Windows" : undefined;
}

export function checkId(id: string, place: () => Place): Diagnostic[] {
  const problem = idProblem(id);
  if (problem === undefined) return [];
  const help = "An id becomes a file name. Use letters, digits and hyphens.";
  return [diagnostic("invalid-id", `the id ${JSON.stringify(id)} ${problem}`, place(), help)];
}
