import type { Diagnostic, Place } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { ClientId } from "../../kinds/client-fields.js";
import { agentFields, skillFieldsSchema } from "../../kinds/frontmatter-fields.js";
import { pathRule } from "../../kinds/settings/entries.js";
import type { Hook, Loss, PermissionRule, Prompt, Translated } from "../other-client.js";
import { clientName } from "../registry.js";

const NAMED = 8;

/** Fields that hold the model back. */
const RESTRICTS = ["tools", "disallowedTools", "disallowed-tools", "hooks", "disable-model-invocation"];
/** Fields that change nothing in what a model is sent or may do. */
const FOR_PEOPLE = ["name", "description", "clients", "color", "metadata", "license", "compatibility", "version"];

export function isLoss(emitted: Translated): emitted is Loss {
  return "lost" in emitted;
}

/** A loss for each of Claude Code's fields that a prompt sets and an emitter has not `handled`. */
export function lostFields({ id, fields, placeOf }: Prompt, handled: string[]): Loss[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    const isClaudes = Object.hasOwn(agentFields, key) || Object.hasOwn(skillFieldsSchema.shape, key);
    const isDefault = value === null || DEFAULTS.get(key) === String(value);
    if (!isClaudes || isDefault || handled.includes(key) || FOR_PEOPLE.includes(key)) return [];
    const restriction = RESTRICTS.includes(key) || (key === "permissionMode" && value === "plan");
    return { lost: `\`${key}\``, of: id, restriction, place: () => placeOf(key) };
  });
}

const DEFAULTS = new Map([
  ["model", "inherit"],
  ["permissionMode", "default"],
  ["disable-model-invocation", "false"],
  ["user-invocable", "true"],
]);

/** A hook that can stop a call or a prompt is a guard. */
export function lostHook({ event, matcher, place }: Hook, lost: string): Loss {
  const restriction = ["PreToolUse", "PermissionRequest", "UserPromptSubmit"].includes(event);
  return { lost, of: matcher ? `${event} ${matcher}` : event, restriction, place };
}

export function lostRule({ list, text, place }: PermissionRule, lost = `${list} rules`): Loss {
  // Without an exception, the rules before it forbid more.
  return { lost, of: text, restriction: list !== "allow" && !pathRule({ value: text }).isException, place };
}

/** One warning for all that a client leaves out, and one for each kind of restriction that it does not enforce. */
export function reportLosses(client: ClientId, losses: Loss[]): Diagnostic[] {
  const name = clientName(client);
  const accept = (code: string): string => `To accept this, set \`diagnostics: { ${code}/${client}: off }\`.`;
  const plain = groupsOf(losses.filter(({ restriction }) => !restriction));
  const leftOut = plain.slice(0, 1).map(({ place }) => {
    const message = `${name} leaves out ${plain.map(({ lost, names }) => `${lost} (${names})`).join("; ")}`;
    return diagnostic("left-out", message, place(), `\`agentcc explain\` shows what it gets. ${accept("left-out")}`);
  });
  const unenforced = groupsOf(losses.filter(({ restriction }) => restriction)).map(({ lost, names, place }) => {
    const help = `Enforce it in ${name}'s own settings, or keep a prompt from ${name} with \`clients: { ${client}: false }\`.`;
    return diagnostic(
      "not-enforced",
      `${name} does not enforce ${lost}: ${names}`,
      place(),
      `${help} ${accept("not-enforced")}`,
    );
  });
  return [...leftOut, ...unenforced].map((entry) => ({ ...entry, subject: client }));
}

function groupsOf(losses: Loss[]): { lost: string; names: string; place(): Place }[] {
  const groups = new Map<string, { names: Set<string>; place(): Place }>();
  for (const { lost, of, place } of losses) {
    const group = groups.get(lost) ?? { names: new Set(), place };
    groups.set(lost, group);
    group.names.add(of);
  }
  return [...groups].map(([lost, { names, place }]) => {
    const more = names.size > NAMED ? ` and ${names.size - NAMED} more` : "";
    return { lost, names: [...names].slice(0, NAMED).join(", ") + more, place };
  });
}
