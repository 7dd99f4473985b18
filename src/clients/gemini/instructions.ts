import type { Disk } from "../../fs/disk.js";
import { valueAt } from "../../syntax/fields.js";
import type { Setup, StandingText, Translated } from "../other-client.js";
import { blockEntry, bringsAgentsMd, ownText } from "../portable/standing-text.js";
import { SETTINGS_FILE } from "./facts.js";
import { readSettingsFile } from "./settings-file.js";

const KEYS = ["context", "fileName"];

/** Has Gemini load AGENTS.md: by naming it in the settings, or else by an import in GEMINI.md. */
export function emitInstructions(instructions: StandingText | undefined, { disk, scope, dir }: Setup): Translated[] {
  if (scope.type === "user") return [];
  const root = scope.type === "package" ? disk.at(scope.toRoot) : undefined;
  const isHere = instructions !== undefined || ownText(disk, "AGENTS.md") !== "";
  const origin = instructions?.origin ?? "AGENTS.md";
  const named = fileNames(disk, dir);
  if (named === "AGENTS.md") return [];
  // The setting names the file in each folder above too, so beside an import there it would load that one twice.
  if ([disk, root].some((level) => level && usesImport(level, dir))) {
    const isWanted = isHere && !bringsAgentsMd(disk, "GEMINI.md");
    return isWanted ? [blockEntry("../GEMINI.md", { text: "@./AGENTS.md\n", origin }, "agents-md")] : [];
  }
  // Started in a package, it has only the package's settings to find the root's AGENTS.md by.
  if (!isHere && !root) return [];
  const place = (): { file: string } => ({ file: origin });
  return ["GEMINI.md", "AGENTS.md"].map((value) => ({
    file: SETTINGS_FILE,
    type: "member",
    keys: KEYS,
    value,
    origin,
    place,
  }));
}

/** The user's GEMINI.md brings AGENTS.md already, or their setting is one name, to which nothing can be added. */
function usesImport(disk: Disk, dir: string): boolean {
  const named = fileNames(disk, dir);
  return bringsAgentsMd(disk, "GEMINI.md") || (typeof named === "string" && named !== "AGENTS.md");
}

function fileNames(disk: Disk, dir: string): unknown {
  return valueAt(readSettingsFile(disk.find(`${dir}/${SETTINGS_FILE}`)).value?.data, KEYS);
}
