// A .rules file is a Starlark program. Only its plain calls of `prefix_rule` are read.

import { diagnostic } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import { attempt } from "../../diagnostics/result.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { NativeEntry } from "../native-setup.js";
import type { Part } from "../portable/read-folder.js";
import { nativeEntry } from "../portable/read-folder.js";
import { DECISIONS } from "./facts.js";

const CALL = /^prefix_rule\((?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#[^\n]*\n|[^"'#()])*\)[ \t]*(?:\r?\n|$)/gm;
/** Plain words only. A list within the list, or a variable, has no form as a rule of Claude Code's. */
const PLAIN =
  /^prefix_rule\(\s*pattern\s*=\s*\[\s*((?:"[^\s"\\*?'`$;&|<>(){}[\]~]+"\s*(?:,\s*)?)+)\]\s*(?:,\s*decision\s*=\s*"(\w+)"\s*)?(?:,\s*)?\)/;

export function readRules(source: SourceFile): Part[] {
  const { file } = source;
  if (!file.endsWith(".rules"))
    return [
      diagnostic(
        "not-loaded",
        "Codex loads only the .rules files of this folder",
        { file },
        "Instructions go in AGENTS.md.",
      ),
    ];
  const { value: text, diagnostics } = attempt(() => source.text());
  if (text === undefined) return diagnostics;
  const locate = locator(file, text);
  const parts = [...text.matchAll(CALL)].map(({ 0: call, index: offset }, index): Part => {
    const [, words, decision = "allow"] = PLAIN.exec(call) ?? [];
    const place = locate(offset);
    if (words === undefined) return { left: `the rule on line ${place.line}` };
    const list = Object.entries(DECISIONS).find(([, name]) => name === decision)?.[0];
    if (!list) {
      const message = `"${decision}" is no decision, so Codex loads no rule of this file`;
      return diagnostic("invalid-permission", message, place, 'Use "allow", "prompt" or "forbidden".');
    }
    const command = [...words.matchAll(/"([^"]+)"/g)].map(([, word]) => word).join(" ");
    return nativeEntry(file, () => place, [index], ["permissions", list], `Bash(${command} *)`);
  });
  return /^[ \t]*[^\s#]/m.test(text.replace(CALL, ""))
    ? [...parts, { left: "what is not a plain `prefix_rule`" }]
    : parts;
}

export function withoutRules(text: string, entries: NativeEntry[]): string {
  const gone = new Set(entries.map(({ at }) => at[0]));
  let index = 0;
  return text.replace(CALL, (call) => (gone.has(index++) ? "" : call));
}
