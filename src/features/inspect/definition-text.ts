// What `explain` prints for anything but an agent.

import { oneLine } from "../../diagnostics/terminal-line.js";
import { nounOf } from "../../kinds/registry.js";
import type { DefinitionExplanation } from "./explain-definition.js";
import type { EntryOrigin, ExplainedEntry } from "./explain-entries.js";
import type { TextStyle } from "./text.js";

export function definitionText(explanation: DefinitionExplanation, style: TextStyle): string {
  const { kind, id, description, shadows, used, reasons, loads, files, entries, scripts, grants } = explanation;
  const { paint, label } = style;
  const block = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", paint("bold", title), ...lines.map((line) => `  ${line}`)] : [];
  const why = reasons.map(({ text, file, line }) =>
    file === undefined ? oneLine(text) : `${oneLine(text)} ${paint("dim", `(${placeText({ file, line }, style)})`)}`,
  );
  const adding = kind === "stack" ? `\`extends: ${id}\` in the config` : `\`agentcc add ${kind} ${id}\``;
  const width = Math.max(0, ...files.map(({ tokens }) => String(tokens ?? "").length));
  return [
    `${nounOf(kind)} ${paint("bold", oneLine(id))}${sizeText(explanation)}`,
    ...(description && kind !== "mcp" ? [oneLine(description)] : []),
    ...block("from", [
      oneLine(`${explanation.layer}: ${label(explanation.file)}`),
      ...shadows.map(({ layer, file }) => paint("yellow", oneLine(`hides ${layer}: ${label(file)}`))),
    ]),
    ...(used === false
      ? block("not used", [...why, oneLine(`${adding} changes that. The rest shows what it would then do.`)])
      : block("used", why)),
    ...block("loads", loads === undefined ? [] : [oneLine(loads)]),
    ...block(
      width > 0 ? "files, with estimated tokens" : "files",
      files.map(
        ({ path, tokens }) => `${width > 0 ? `${String(tokens ?? "").padStart(width)}  ` : ""}${oneLine(path)}`,
      ),
    ),
    ...block("entries", entryLines(entries, style)),
    ...block(
      "scripts",
      scripts.map(({ path, file }) => `${oneLine(path)} ${paint("dim", oneLine(`(${label(file)})`))}`),
    ),
    ...block(
      "runs and allows",
      grants.map((says) => oneLine(`It ${says}`)),
    ),
  ].join("\n");
}

export function mergedText(target: string, entries: ExplainedEntry[], style: TextStyle): string {
  if (entries.length === 0) return `Nothing goes into ${target}.`;
  return [style.paint("bold", target), ...entryLines(entries, style).map((line) => `  ${line}`)].join("\n");
}

function sizeText({ kind, tokens, tokensListed }: DefinitionExplanation): string {
  if (tokens === undefined) return "";
  if (tokensListed !== undefined) return `: an estimated ${tokensListed} tokens listed, and ${tokens} on load`;
  return `: an estimated ${tokens} tokens${kind === "stack" ? " if all of it is loaded" : ""}`;
}

function entryLines(entries: ExplainedEntry[], style: TextStyle): string[] {
  const { paint } = style;
  const from = (origin: EntryOrigin): string => `${oneLine(origin.layer)}: ${placeText(origin, style)}`;
  return entries.flatMap(({ text, status, by, ...origin }) => {
    const verdict = status === "repeated" ? "also set" : "overruled";
    const loss = `${verdict}${by ? ` by ${oneLine(by.id ?? "")} (${from(by)})` : ""}`;
    return [
      status === "overruled" ? paint("dim", oneLine(text)) : oneLine(text),
      `  ${paint("dim", from(origin))}`,
      ...(status === "wins" ? [] : [`  ${paint(status === "overruled" ? "yellow" : "dim", loss)}`]),
    ];
  });
}

function placeText({ file, line }: { file: string; line?: number }, { label }: TextStyle): string {
  return oneLine(`${label(file)}${line === undefined ? "" : `:${line}`}`);
}
