import type { PartialName } from "../../kinds/agent/partials.js";
import { maskCode } from "../../syntax/markdown/mask.js";
import { blank, Masked } from "../../syntax/markdown/masked.js";
import { findTags, unmatchedTags } from "../../syntax/markdown/tags.js";

export type Partials = Partial<Record<PartialName, string>>;

/** What a heading or a tag says when its section belongs in a partial. */
const LABELS = {
  intro: /^(?:your |core |expert )?(?:role|identity|persona|purpose|mission|overview|intro(?:duction)?)\b/,
  "critical-requirements": /\b(?:requirements|constraints|rules|guardrails)\b|^critical\b(?!.*remind)/,
  examples: /\bexamples?\b/,
  "output-format":
    /^(?:expected |required )?(?:outputs?|deliverables?)\b|\b(?:output|response|report) (?:format|template)/,
  "critical-reminders": /\b(?:reminders?|remember)\b/,
} as const;

interface Cut {
  at: number;
  label: string;
  /** A heading's level, 0 for a tag, and Infinity for a paragraph. */
  level: number;
}

/**
 * Cuts a prompt into partials that the template joins back in the same order. So a section goes to examples.md only if
 * it already stands where examples go. Undefined when there is nowhere to cut.
 */
export function cutIntoPartials(text: string): Partials | undefined {
  const all = findCuts(text);
  const levels = all.map(({ level }) => level).filter((level) => level >= 1 && level <= 6);
  const top = Math.min(6, ...new Set(levels));
  const marked = all.filter(({ level }) => level <= top);
  const [first] = all;
  if (!first) return undefined;
  const cuts = [first, ...marked.filter((cut) => cut !== first)];
  const run = (from: number, step: number, limit: number, name: keyof typeof LABELS): number => {
    let index = from;
    while (index !== limit && LABELS[name].test(cuts[step > 0 ? index : index - 1]?.label ?? "")) index += step;
    return index;
  };
  if (cuts.length === 1 && all[1]) cuts.push(all[1]);
  if (cuts.length === 1) return undefined;

  // Each index is the first section of a partial. At least one section is left for the workflow.
  const requirements = run(1, 1, cuts.length - 1, "intro");
  const workflow = run(requirements, 1, cuts.length - 1, "critical-requirements");
  const reminders = run(cuts.length, -1, workflow + 1, "critical-reminders");
  const format = run(reminders, -1, workflow + 1, "output-format");
  const examples = run(format, -1, workflow + 1, "examples");
  const starts: [PartialName, number][] = [
    ["intro", 0],
    ["critical-requirements", requirements],
    ["workflow", workflow],
    ["examples", examples],
    ["output-format", format],
    ["critical-reminders", reminders],
  ];
  const offset = (index = cuts.length): number => (index === 0 ? 0 : (cuts[index]?.at ?? text.length));
  const pieces = starts.map(([name, index], at) => [name, text.slice(offset(index), offset(starts[at + 1]?.[1]))]);
  return Object.fromEntries(pieces.flatMap(([name, piece]) => (piece ? [[name, `${piece.trimEnd()}\n`]] : [])));
}

/** The first line, and every later one that starts a heading, a tag or a paragraph outside code, comments and tags. */
function findCuts(text: string): Cut[] {
  const { prose, inert } = maskCode(text);
  const markup = blank(prose, inert, "\0");
  const every = findTags(new Masked(markup));
  const unmatched = new Set(unmatchedTags(every));
  const tags = every.filter((tag) => !unmatched.has(tag));
  const open = new Map<string, number>();
  const cuts: Cut[] = [];
  let [at, next, afterBlank] = [0, 0, true];
  for (const line of markup.split("\n")) {
    for (let tag = tags[next]; tag && tag.at < at; tag = tags[++next]) {
      const depth = (open.get(tag.name) ?? 0) + (tag.closes ? -1 : 1);
      if (depth > 0) open.set(tag.name, depth);
      else open.delete(tag.name);
    }
    const heading = /^(#{1,6})[ \t]+(.*)/.exec(line);
    const tag = tags[next]?.at === at && tags[next]?.block ? tags[next] : undefined;
    const starts = heading || tag || (afterBlank && /^\S/.test(line)) || (cuts.length === 0 && line.trim() !== "");
    if (starts && open.size === 0) {
      const label = (heading?.[2] ?? tag?.name ?? "").toLowerCase().replace(/[^a-z]+/g, " ");
      cuts.push({ at, label: label.trim(), level: heading?.[1]?.length ?? (tag ? 0 : Number.POSITIVE_INFINITY) });
    }
    afterBlank = line.trim() === "";
    at += line.length + 1;
  }
  return cuts;
}
