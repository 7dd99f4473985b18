import { MODEL_ALIASES } from "../../../clients/claude/facts.js";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import { plural } from "../../../diagnostics/terminal-text.js";
import { stacksOf } from "../../../project/config.js";
import { textField, valueAt } from "../../../syntax/fields.js";
import type { Session } from "../session.js";
import { paint, showList } from "./list.js";
import { about, box, CHOOSE_KEYS, grouped, origin, stackItems, TICK_KEYS, teamLine, winners } from "./wording.js";

/** Enter chooses one stack alone. Space builds a list instead, which Enter then keeps. */
export async function stackScreen(session: Session): Promise<void> {
  const { project } = session.preview;
  const { stacks } = project.catalogue;
  const current = stacksOf(project.config);
  // A list that the project has is never replaced by a bare Enter.
  let list = current.length > 1 ? current : undefined;
  const alone = (value: string | undefined): string[] => (value === undefined ? [] : [value]);
  const sizes = new Map<string, string>();
  const sizeOf = (value: string[]): string => {
    if (!sizes.has(value.join())) {
      const { resolution, tokens } = session.previewWith({ kind: "stack", value });
      sizes.set(
        value.join(),
        `${plural(resolution.agents.length, "agent").padStart(9)}  ${about(tokens).padStart(14)}`,
      );
    }
    return sizes.get(value.join()) ?? "";
  };
  const stateOf = (value: string | undefined): string => {
    if (!list) return value === current[0] ? "  (current)" : "";
    return value !== undefined && list.includes(value) ? `  (${list.indexOf(value) + 1} of ${list.length})` : "";
  };
  const picked = await showList({
    title: "Stack",
    keys: "↑↓ move · enter choose · space combine · esc back",
    items: stackItems(stacks),
    start: current.at(-1),
    note: (value) => `${sizeOf(alone(value))}  ${value === undefined ? "" : origin(stacks, value)}${stateOf(value)}`,
    status: () => [
      ...(list
        ? [oneLine(`Enter keeps ${list.join(" + ") || "none"}: ${sizeOf(list).trim().replace(/ {2,}/, ", ")}`)]
        : []),
      ...(project.config.agents
        ? [paint("yellow", "The config lists its `agents`, so a stack adds none of its own.")]
        : []),
    ],
    onSpace(value) {
      const ids = list ?? current;
      list = value === undefined ? [] : ids.includes(value) ? ids.filter((id) => id !== value) : [...ids, value];
    },
  });
  if (picked) session.choose({ kind: "stack", value: list ?? alone(picked.value) });
}

export async function agentsScreen(session: Session): Promise<void> {
  const { agents } = session.preview.project.catalogue;
  const has = (id: string): boolean => session.preview.resolution.used.agents.some((agent) => agent.id === id);
  await showList({
    title: "Agents",
    keys: TICK_KEYS,
    items: grouped(
      winners(agents).map(({ id, layer }) => ({
        value: id,
        label: id,
        // An override may have no category or description, so use the first layer that has one.
        group: agents.get(id)?.find(({ category }) => category)?.category,
        about: textField(agents.get(id)?.find(({ fields }) => fields?.description)?.fields?.description),
        keywords: layer.name,
      })),
    ),
    mark: (id) => box(has(id)),
    note: (id) => `${(has(id) ? about(session.preview.tokensOf(id)) : "").padStart(14)}  ${origin(agents, id)}`,
    status: () => [teamLine(session)],
    onSpace: (id) => session.choose({ kind: "definition", of: "agent", id, value: !has(id) }),
  });
}

/** Resolves to false when it was left with Escape. */
export async function modelScreen(session: Session, agent: string): Promise<boolean> {
  const override = valueAt(session.preview.project.config, ["overrides", agent, "model"]);
  const current = typeof override === "string" ? override : undefined;
  const own = session.previewWith({ kind: "model", agent, value: undefined }).agent(agent)?.fields.model;
  const notes = new Map([
    [undefined, own === undefined ? "the agent names none" : `the agent's own: ${oneLine(String(own))}`],
    ["inherit", "the model of the main conversation"],
  ]);
  const models = new Set([undefined, ...MODEL_ALIASES, current]);
  const picked = await showList({
    title: `Model of ${agent}`,
    keys: CHOOSE_KEYS,
    items: [...models].map((value) => ({ value, label: value ?? "(no override)" })),
    start: current,
    note: (value) => notes.get(value) ?? "",
  });
  if (picked) session.choose({ kind: "model", agent, value: picked.value });
  return picked !== undefined;
}

export async function pickAgent({ preview }: Session, title: string, start?: string): Promise<string | undefined> {
  const picked = await showList({
    title,
    keys: CHOOSE_KEYS,
    items: preview.resolution.agents.map(({ id }) => ({ value: id, label: id })),
    start,
    note(id) {
      const { skills = [], fields } = preview.agent(id) ?? {};
      const size = `${plural(skills.length, "skill").padEnd(10)} ${about(preview.tokensOf(id)).padStart(14)}`;
      return `${size}  ${oneLine(textField(fields?.model))}`;
    },
  });
  return picked?.value;
}
