import type { Diagnostic, Place } from "../diagnostics/diagnostic.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import type { KindKey } from "../kinds/registry.js";
import { kindsFor } from "../kinds/registry.js";
import { idsAt } from "../syntax/fields.js";
import { placesIn } from "../syntax/frontmatter.js";
import type { Resolution } from "./resolve.js";
import type { Selectable } from "./select.js";

/** A package's config changes only what the package compiles. The client loads the rest from the root, as it is. */
export function checkRootOnly({ config, configFile }: Selectable, own: Resolution, root: Resolution): Diagnostic[] {
  const has = ({ used }: Resolution, key: KindKey, id: string): boolean =>
    used[key]?.some((one) => one.id === id) === true;
  const placeOf = placesIn(configFile);
  const warn = (id: string, place: Place, help: string): Diagnostic => ({
    ...diagnostic("root-only", `the client gets "${id}" from the root, so this has no effect on it`, place, help),
    subject: id,
  });
  return [
    ...Object.keys(config.overrides ?? {}).flatMap((id) =>
      has(root, "agents", id) && !has(own, "agents", id)
        ? warn(id, placeOf(["overrides", id], "key"), `To give the package its own, run \`agentcc add agent ${id}\`.`)
        : [],
    ),
    ...kindsFor("add").flatMap(({ key }) =>
      idsAt(config.exclude, [key]).flatMap((id, index) =>
        has(root, key, id)
          ? warn(
              id,
              placeOf(["exclude", key, index]),
              "Exclude it at the root, and include it in the packages that need it.",
            )
          : [],
      ),
    ),
  ];
}
