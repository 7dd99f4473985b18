// Reading YAML as people write it. A repair changes one line at a time, so every line keeps its number.
import { isDeepStrictEqual } from "node:util";
import { type Diagnostic, diagnostic, type Place } from "../diagnostics/diagnostic.js";
import { attempt, type Result } from "../diagnostics/result.js";
import type { SourceFile } from "../fs/source-file.js";
import type { Fields } from "./fields.js";
import { parseMapping, type YamlText } from "./yaml.js";
import { checkCommentCuts, PROSE_KEYS } from "./yaml-prose.js";

/** One line that was invalid. */
interface Repair {
  key?: string;
  cause: string;
  help: string;
  place: Place;
}

/** Invalid frontmatter that Claude Code reads differently from what was meant. */
interface Misreading extends Repair {
  /** The fields that it gets wrong. Undefined when it reads none at all. */
  keys?: string[];
}

export interface RepairedYaml {
  /** Undefined when no repair makes it valid. */
  fields?: Fields;
  /** The text that `fields` was parsed from. */
  yaml: YamlText;
  misreading?: Misreading;
  diagnostics: Diagnostic[];
}

type NeedsQuotes = (key: string, value: string) => boolean;

const LAST_KEY_WINS = { lastKeyWins: true };

/** Reads and parses a YAML file. */
export function readYaml(source: SourceFile): Result<Fields | undefined> {
  const text = attempt(() => source.text());
  if (text.value === undefined) return { ...text, value: undefined };
  const { fields, diagnostics } = parseYaml({ file: source.file, text: text.value });
  return { value: fields, diagnostics };
}

/** Parses one of agentcc's own formats. The only repair is to quote a sentence, as in `description: Usage: x`. */
export function parseYaml(source: YamlText): RepairedYaml {
  const isProse: NeedsQuotes = (key, value) => PROSE_KEYS.includes(key) && !/^["'[{|>]/.test(value) && !isValid(value);
  return parseRepaired(source, () => repairLines(source, isProse, { tabs: false }), {});
}

/**
 * Parses frontmatter that is meant for Claude Code, which forgives tabs, repeated keys and missing quotes. Only the
 * invalid lines are repaired, so nothing that the author wrote is lost.
 */
export function repairFrontmatter(source: YamlText): RepairedYaml {
  let repairs: Repair[] = [];
  const repair = (): ReturnType<typeof repairLines> => {
    const repaired = repairLines(source, (_, value) => !isQuoted(value) && !isValid(value), { tabs: true });
    repairs = repaired.repairs;
    // `argument-hint: [file] [mode]` is the form that the client's own documentation shows.
    return { ...repaired, repairs: repairs.filter(({ key }) => key !== "argument-hint") };
  };
  const parsed = parseRepaired(source, repair, LAST_KEY_WINS);
  const { fields } = parsed;
  const [first] = repairs;
  if (!fields || !first) return parsed;
  const seen = readAsClient(source);
  const keys = seen && Object.keys(fields).filter((key) => !isDeepStrictEqual(fields[key], seen[key]));
  return keys?.length === 0 ? parsed : { ...parsed, misreading: { ...first, keys } };
}

/** Claude Code's repair is rougher: it also quotes valid lines that hold punctuation, such as `description: >`. */
function readAsClient(source: YamlText): Fields | undefined {
  const needsQuotes: NeedsQuotes = (key, value) =>
    !/\d/.test(key) &&
    /[{}[\]*&#!|>%@`]|: /.test(value) &&
    !isQuoted(value) &&
    !(/^["'[]/.test(value) && isValid(value));
  const { text } = repairLines(source, needsQuotes, { tabs: true, multiline: true });
  return parseMapping({ ...source, text }, LAST_KEY_WINS).value;
}

function parseRepaired(
  source: YamlText,
  repair: () => { text: string; repairs: Repair[] },
  options: { lastKeyWins?: boolean },
): RepairedYaml {
  const first = parseMapping(source, options);
  const final = first.value || first.diagnostics[0]?.code === "unresolved-merge";
  const { text, repairs } = final ? { text: source.text, repairs: [] } : repair();
  const yaml = { ...source, text };
  const { value: fields, diagnostics } = text === source.text ? first : parseMapping(yaml, options);
  const warnings = repairs.map(({ key, cause, place, help }) => {
    const effect = key === undefined ? "was read as spaces" : "was read as one string";
    return diagnostic("yaml-needs-quotes", `${cause}, and ${effect}`, place, help);
  });
  return { fields, yaml, diagnostics: [...warnings, ...(fields ? checkCommentCuts(yaml) : []), ...diagnostics] };
}

/** With `multiline`, it also quotes the first line of a value that goes on below, which breaks that value. */
function repairLines(
  { file, text, firstLine = 1 }: YamlText,
  needsQuotes: NeedsQuotes,
  { tabs, multiline = false }: { tabs: boolean; multiline?: boolean },
): { text: string; repairs: Repair[] } {
  const repairs: Repair[] = [];
  const lines = text.split("\n").map((line, index, all) => {
    const place = { file, line: firstLine + index };
    if (tabs && line.startsWith("\t")) {
      repairs.push({ cause: "a tab is not valid indentation in YAML", help: "Indent with spaces.", place });
      return line.replace(/^\t+/, (run) => "  ".repeat(run.length));
    }
    const [head, key] = /^([\w-]+):[ \t]+(?=\S)/.exec(line) ?? [];
    if (head === undefined || key === undefined) return line;
    const value = line.slice(head.length).trimEnd();
    const goesOn = /^[ \t]+[^\s#]|^[\]}]/.test(all[index + 1] ?? "");
    if ((goesOn && !multiline) || !needsQuotes(key, value)) return line;
    repairs.push({
      key,
      cause: `${key} is not valid YAML without quotes`,
      help: "Put the value in double quotes.",
      place: { ...place, column: head.length + 1, length: value.length },
    });
    return `${key}: ${JSON.stringify(value)}`;
  });
  return { text: lines.join("\n"), repairs };
}

function isValid(value: string): boolean {
  return parseMapping({ file: "", text: `key: ${value}` }).value !== undefined;
}

function isQuoted(value: string): boolean {
  return /^(["']).*\1$/.test(value);
}
