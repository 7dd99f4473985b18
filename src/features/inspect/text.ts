import { clip, oneLine } from "../../diagnostics/terminal-line.js";
import type { Paint } from "../../diagnostics/terminal-text.js";
import { type KindKey, type KindName, nounOf } from "../../kinds/registry.js";
import type { ExplainedSkill, Explanation } from "./explain.js";
import type { InventoryEntry, Origin } from "./inventory.js";

export interface TextStyle {
  paint: Paint;
  /** Undefined when no line is to be cut. */
  columns?: number;
  /** How to show a file's path. */
  label(file: string): string;
}

const BAR = 10;

export function inventoryText(inventory: [KindKey, InventoryEntry[]][], verbose: boolean, style: TextStyle): string {
  const { paint, columns, label } = style;
  const blocks = inventory
    .filter(([, items]) => items.length > 0)
    .map(([key, items]) => {
      const from = ({ layer, shadows }: InventoryEntry): string =>
        [layer, ...shadows.map((hidden) => hidden.layer)].join(", hides ");
      const idWidth = widest(items.map(({ id }) => id));
      const fromWidth = Math.min(24, widest(items.map(from)));
      const lines = items.flatMap((item) => {
        const { id, used, file, description, shadows } = item;
        const layers = paint(
          shadows.length > 0 ? "yellow" : "dim",
          oneLine(from(item)).padEnd(description ? fromWidth : 0),
        );
        const row =
          `${used ? paint("green", "●") : " "} ${oneLine(id).padEnd(idWidth)}  ${layers}  ${oneLine(description)}`.trimEnd();
        if (!verbose) return columns ? clip(row, columns - 1) : row;
        const files = [label(file), ...shadows.map((hidden) => `hides ${label(hidden.file)}`)];
        return [row, ...files.map((path) => paint("dim", `    ${oneLine(path)}`))];
      });
      return [paint("bold", key), ...lines].join("\n");
    });
  const marked = inventory.some(([, items]) => items.some(({ used }) => used));
  return [...blocks, ...(marked ? [`${paint("green", "●")} used by this project`] : [])].join("\n\n");
}

/** What to say of a kind that no layer has. */
export function noneText(kind: KindName): string {
  const how = `\`agentcc new ${kind} NAME\` starts one, and a source may bring more.`;
  return `There are no ${nounOf(kind)}s in the project, its sources or the library.\n${how}`;
}

export function explanationText(explanation: Explanation, { paint, label, columns = Infinity }: TextStyle): string {
  const { id, used, definitions, overrides, sections, skills, tokens, maxTokens } = explanation;
  const most = Math.max(1, ...[...sections, ...skills].map((part) => part.tokens));
  const nameWidth = widest([...sections.map(({ name }) => name), ...skills.map((skill) => skill.id)]);
  const row = (name: string, part: Origin & { tokens: number }): string => {
    const start = `  ${oneLine(name).padEnd(nameWidth)} ${String(part.tokens).padStart(String(most).length + 1)}`;
    const bar = "█".repeat(Math.ceil((part.tokens / most) * BAR)).padEnd(BAR);
    const layer = oneLine(part.layer);
    const file = shorten(oneLine(label(part.file)), columns - `${start} ${bar} ${layer}: `.length - 1);
    return `${start} ${paint("cyan", bar)} ${paint("dim", `${layer}: ${file}`)}`;
  };
  const below = (text: string): string => `    ${oneLine(text)}`;
  const over = maxTokens !== undefined && tokens > maxTokens;
  const budget =
    maxTokens === undefined ? "" : `, ${over ? paint("red", "over") : "within"} its budget of ${maxTokens}`;
  return [
    `${paint("bold", oneLine(id))}: an estimated ${tokens} tokens${budget}`,
    ...definitions.slice(1).map((parent) => `It extends ${oneLine(parent.id)} (${oneLine(parent.layer)}).`),
    ...(overrides.length > 0 ? [`The config overrides its ${oneLine(overrides.join(", "))}.`] : []),
    ...explanation.toolNotes,
    ...(used ? [] : [`This project does not compile it; \`agentcc add agent ${oneLine(id)}\` changes that.`]),
    "",
    paint("bold", "sections"),
    ...sections.map((section) => row(section.name, section)),
    ...(skills.length > 0 ? ["", paint("bold", "skills")] : []),
    ...skills.flatMap((skill) => [
      row(skill.id, skill),
      below(`${deliveryOf(skill)}, from ${skill.reason}.`),
      ...skill.notes.map((note) => (skill.missingAsMain ? paint("yellow", below(note)) : below(note))),
    ]),
  ].join("\n");
}

function deliveryOf({ delivery, tokensOnLoad }: ExplainedSkill): string {
  if (delivery !== "dynamic") return "Preloaded";
  return tokensOnLoad === undefined ? "Dynamic" : `Dynamic (${tokensOnLoad} more once loaded)`;
}

/** Drops folders from the start of a path until it fits. */
function shorten(path: string, room: number): string {
  const names = path.split("/");
  const forms = names.map((_, index) => (index === 0 ? path : `…/${names.slice(index).join("/")}`));
  return forms.find((form) => form.length <= room) ?? path;
}

function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, text.length), 0);
}
