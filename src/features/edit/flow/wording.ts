import { S_CHECKBOX_INACTIVE, S_CHECKBOX_SELECTED } from "@clack/prompts";
import { wrapAnsi } from "fast-wrap-ansi";
import { compare } from "../../../diagnostics/compare.js";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import { plural } from "../../../diagnostics/terminal-text.js";
import type { Definition, Index } from "../../../kinds/definition.js";
import type { StackDefinition } from "../../../kinds/stack/schema.js";
import type { Session } from "../session.js";
import { paint } from "./list.js";
import type { ListItem } from "./list-state.js";

export const CHOOSE_KEYS = "↑↓ move · enter choose · esc back";
export const TICK_KEYS = "↑↓ move · space on/off · enter done";

/** Text broken to fit beside clack's bar. */
export function wrapped(text: string): string {
  return wrapAnsi(text, (process.stdout.columns || 80) - 4, { hard: true, trim: false });
}

export function box(ticked: boolean): string {
  return ticked ? paint("green", S_CHECKBOX_SELECTED) : paint("dim", S_CHECKBOX_INACTIVE);
}

export function about(count: number): string {
  return `~${count.toLocaleString("en-US")} tokens`;
}

/** An estimate, and how far it is from what is saved. */
export function tokenChange(now: number, saved: number): string {
  const change = `${now > saved ? "+" : "-"}${Math.abs(now - saved).toLocaleString("en-US")}`;
  return `an estimated ${now.toLocaleString("en-US")} tokens${now === saved ? "" : paint("yellow", ` (${change})`)}`;
}

export function teamLine({ preview, saved }: Session): string {
  return `${plural(preview.resolution.agents.length, "agent")}: ${tokenChange(preview.tokens, saved.tokens)}`;
}

/** The name of the layer that an id comes from. */
export function origin(index: Index<Definition>, id: string): string {
  return oneLine(index.get(id)?.[0]?.layer.name ?? "missing");
}

export function winners<T extends Definition>(index: Index<T>): T[] {
  return [...index.values()].flatMap(([first]) => first ?? []).sort((a, b) => compare(a.id, b.id));
}

/** By group, with the items that have none last. */
export function grouped<T>(items: ListItem<T>[]): ListItem<T>[] {
  if (items.every(({ group }) => group === undefined)) return items;
  const sorted = items.toSorted((a, b) => compare(a.group ?? "\uffff", b.group ?? "\uffff"));
  return sorted.map((item) => ({ ...item, group: item.group ?? "other" }));
}

export function stackItems(stacks: Index<StackDefinition>): ListItem<string | undefined>[] {
  return [
    ...winners(stacks).map(({ id, stack }) => ({ value: id, label: id, about: stack?.description })),
    { value: undefined, label: "(none)", about: "Only the project's own agents, and those that you add." },
  ];
}
