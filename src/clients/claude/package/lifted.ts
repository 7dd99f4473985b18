import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import { diagnostic } from "../../../diagnostics/diagnostic.js";
import type { Contents } from "../../../kinds/contents.js";
import { contentsOf } from "../../../kinds/contents.js";
import { SOURCES } from "../../../kinds/layer.js";
import { agentPermissionChanges } from "../../../kinds/permission-changes.js";
import type { Artifact } from "../../../output/artifact.js";
import type { Entry } from "../../../output/entries/entry.js";
import type { Output, PackageContext } from "../../client.js";

// A package's own agents and settings win over its root's, and may allow what the root forbids.

import { isDeepStrictEqual } from "node:util";

/** Settings that hold the model back, other than rules. */
const RESTRICTS = /^(?:sandbox|permissions\.disable\w+|permissions\.defaultMode)/;

export function checkAgentsLifted({ root }: PackageContext, own: Output[]): Diagnostic[] {
  const atRoot = new Map(
    root.outputs.flatMap(({ kind, id, artifacts: [file] }) => (kind === "agent" && file ? [[id, file] as const] : [])),
  );
  const contents = ({ origin, content }: Artifact): Contents => contentsOf({ file: origin, mode: 0, bytes: content });
  return own.flatMap(({ kind, id, artifacts: [file] }) => {
    const above = kind === "agent" ? atRoot.get(id) : undefined;
    const changes = above && file ? agentPermissionChanges(contents(above), contents(file), true) : [];
    return changes.flatMap(({ code, says }) => {
      if (code !== "update-permission") return [];
      const message = `this package's "${id}" takes the place of the root's, and ${says}`;
      const help =
        "Repeat the root's `overrides` here, or take the agent out of the package, which then gets the root's.";
      return { ...diagnostic("root-lifted", message, { file: `${SOURCES}/config.yaml` }, help), subject: id };
    });
  });
}

/** `inherited` are the root's settings in the package, with the hook that enforces its rules. */
export function checkSettingsLifted(inherited: Entry[], own: Entry[]): Diagnostic[] {
  const atRoot = new Map(
    inherited.flatMap(({ type, keys, value }) => (type === "key" ? [[keys.join("."), value] as const] : [])),
  );
  const hasHooks = inherited.some(({ keys }) => keys[0] === "hooks") && atRoot.get("disableAllHooks") !== true;
  return own.flatMap(({ type, keys, value, place }) => {
    const name = keys.join(".");
    if (name === "disableAllHooks" && value === true && hasHooks) {
      const message = "this switches off the root's hooks, and with them its rules for paths outside the package";
      return diagnostic("deny-lifted", message, place(), "Remove it.");
    }
    if (type !== "key" || !RESTRICTS.test(name) || !atRoot.has(name) || isDeepStrictEqual(atRoot.get(name), value))
      return [];
    const message = `this replaces the root's \`${name}\`, which is ${JSON.stringify(atRoot.get(name))}`;
    return { ...diagnostic("root-lifted", message, place(), "Remove it, unless that is meant."), subject: name };
  });
}
