import { clip, oneLine } from "../../diagnostics/terminal-line.js";
import { plural } from "../../diagnostics/terminal-text.js";
import type { Copies, ExplainedRepeat } from "./repeats.js";
import type { TextStyle } from "./text.js";

/** Past this many, `--verbose` lists them. */
const MOST_PLACES = 5;

export function repeatsText(
  { repeats, copies }: { repeats: ExplainedRepeat[]; copies: Copies[] },
  verbose: boolean,
  { paint, columns = 100 }: TextStyle,
): string {
  const list = (places: string[]): string[] => {
    const shown = verbose || places.length <= MOST_PLACES + 1 ? places : places.slice(0, MOST_PLACES);
    const more =
      shown.length < places.length ? [`and ${places.length - shown.length} more, which --verbose lists`] : [];
    return [...shown, ...more].map((line) => `  ${oneLine(line)}`);
  };
  const passages = repeats.map(({ name, exists, text, tokens, saving, places }) => [
    `${paint("bold", oneLine(name))}: ${tokens} tokens in ${plural(places.length, "place")}${exists ? " and that fragment" : ""}, ${saving} to save`,
    paint("dim", clip(`  > ${oneLine(text.slice(0, 400).replace(/\s+/g, " "))}`, columns - 1)),
    ...list(places.map(({ file, line }) => `${file}:${line}`)),
  ]);
  const files = copies.map(({ files, bytes, tokens }) => [
    `${paint("bold", `${files.length} identical support files`)}: ${tokens === undefined ? `${bytes} bytes` : `${tokens} tokens`} each`,
    ...list(files),
  ]);
  const saving = repeats.reduce((sum, repeat) => sum + repeat.saving, 0);
  const summary = [
    repeats.length === 0
      ? "No passage in .claude-src/ is repeated enough to be worth a fragment."
      : `${plural(repeats.length, "repeated passage")}. \`agentcc import --dedupe\` saves an estimated ${saving} tokens of source, and changes no prompt.`,
    ...(copies.length > 0 ? ["A support file can be kept once: a skill ships each file that it links to."] : []),
  ];
  return [...passages, ...files, summary].map((lines) => lines.join("\n")).join("\n\n");
}
