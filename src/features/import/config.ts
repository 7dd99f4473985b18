import type { Original } from "../../fs/editable.js";
import { KINDS } from "../../kinds/registry.js";
import { type Config, fullListKey } from "../../project/config.js";
import { editYaml } from "../../syntax/yaml-edit/patch.js";
import { AGENTS_INC_SOURCE } from "./agents-inc.js";
import type { ImportItem } from "./item.js";

const NEW_CONFIG = "version: 1\n";

/** The config's text once it ships `items`. A config that lists its agents or commands would leave them out. */
export function configFor(original: Original, config: Config, items: ImportItem[], needsAgentsSource: boolean): string {
  if (!original.bytes) return NEW_CONFIG;
  return editYaml(original.file, original.text, (data) => {
    if (needsAgentsSource) data.agentsSource = AGENTS_INC_SOURCE;
    for (const row of KINDS) {
      const key = fullListKey(row.key);
      const listed = key && config[key];
      if (!key || !listed) continue;
      const shipped = [...listed, ...(config.include?.[key] ?? [])].map((id) => id.replaceAll("/", ":"));
      const missing = items.filter(({ kind, id }) => kind === row.name && !shipped.includes(id));
      if (missing.length > 0) data[key] = [...listed, ...missing.map(({ id }) => id)];
    }
  });
}

/** The new config `text`, under which these errors are warnings. */
export function lenientConfig(text: string, codes: string[]): string {
  const lines = codes.map((code) => `  ${code}: warn\n`).join("");
  return `${text}\n# The imported files have these problems. Remove a line once its warnings are fixed.\ndiagnostics:\n${lines}`;
}
