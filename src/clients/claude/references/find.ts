// The files and names that a prompt, or its frontmatter, refers to.

import { LIMITS } from "../../../fs/limits.js";
import { listField } from "../../../kinds/list-field.js";
import { type Fields, isMapping } from "../../../syntax/fields.js";
import type { Markdown } from "../../../syntax/frontmatter.js";
import { endOfLine, indentedCode, maskCode } from "../../../syntax/markdown/mask.js";
import { blank } from "../../../syntax/markdown/masked.js";
import { splitList } from "../facts.js";

export interface Reference {
  /**
   * - `link`: `[text](target)`, or a path such as `references/api.md` in a skill
   * - `import`: `@target`
   * - `path`: one that starts with `.claude/` or with a variable of the client
   * - `script`: a file that a hook, a server or a shell command runs
   * - `agent`, `skill`, `command`: a name
   */
  form: "link" | "import" | "path" | "script" | "agent" | "skill" | "command";
  /** A path may start with `$PROJECT_DIR/`, `$PLUGIN_ROOT/` or `$SKILL_DIR/`, however it was spelt. */
  target: string;
  /** The text to look for in the sources, to find its place. */
  text: string;
  /** The frontmatter field that holds it. */
  field?: string;
  /** Set when it may be only a mention or an example, so that it takes more evidence to call it broken. */
  loose?: boolean;
}

const VARIABLE = /"?\$\{?CLAUDE_(PROJECT_DIR|PLUGIN_ROOT|SKILL_DIR)\}?"?\//.source;
const LINK =
  /(?<!\w)\[[^[\]\n]{0,200}\]\((?:<([^<>\n]{1,300})>|([^\s()]{1,300}))(?: "[^"\n]{0,200}")?\)|^\[[^[\]\n^]{1,100}\]: +(\S{1,300})$/gm;
/** `@../Makefile` or `@docs/style.md`, but not `@types/node` or `@john.doe`. */
export const IMPORT =
  /(?<=^|\s)@(\.{1,2}\/[\w./-]{0,300}\w|(?:\.?[\w-]+\/){0,20}[\w.-]{1,100}\.(?:md|txt|json|ya?ml|toml))(?![\w/-]|\.\w)/g;
const PATH = new RegExp(`(?:${VARIABLE}|(?<![\\w/.~-])(?:\\./)?(?=\\.claude/))([\\w./-]{1,300})(?![\\w./*<{[$-])`, "g");
const SUPPORT_FILE =
  /\b(?:see|read|consult|load|follow|refer\w*)\b[^`\n]{0,60}`((?:\.\/)?references\/[\w./-]{1,200}\.\w+)`/gi;
const SCRIPT = new RegExp(`(?<![^\\s"'])(?:${VARIABLE}|(?=[\\w.-]{1,100}/))([\\w./-]{1,300})(?![^\\s"';|&)])`, "g");
const PLACEHOLDER =
  /[<>{}*$…]|\.\.\.|path\/to|(?:^|[/_-])(?:my|your|example|foo|name|NAME|N{2,}|[Xx]{3,}|YYYY)(?=[/._-]|$)/;

const NAME = /[\w.-]{1,100}(?::[\w.-]{1,100}){0,3}/.source;
const CALLED_AGENT = /(?:subagent_type["']? ?[:=] ?["'`]|@agent-)([\w-]{1,100}(?::[\w-]{1,100}){0,3})(?![\w:{<-])/g;
const NAME_THEN_KIND = new RegExp(`\`(${NAME})\`\\**\\s(?:sub-?)?(agent|skill)\\b`, "g");
const KIND_THEN_NAME = new RegExp(`\\b(?:sub-?)?(agent|skill) \\**\`(${NAME})\``, "gi");
/** The words before a name that make it an order to use it. */
const ORDER = /\b(?:use|ask|call|invoke|launch|spawn|load|delegate to|hand (?:\w+ )?to) (?:the )?\**$/i;

const OTHER_AGENTS = /^(?:ssh|gpg|user|https?)$/;

export function findReferences(markdown: Markdown): Reference[] {
  const { fields = {}, body } = markdown;
  const { prose, markup, fences } = maskCode(body);
  const visible = blank(markup, indentedCode(prose), " ");
  const unfenced = blank(body, fences, " ");
  const links = inLines(visible, /\][(:]/g, LINK).map(([, ...forms]) => forms.find(Boolean) ?? "");
  const found: Reference[] = [
    ...links.flatMap((text): Reference[] => {
      const target = linkTarget(text);
      return target ? [{ form: "link", target, text }] : [];
    }),
    ...inLines(unfenced, /references\//g, SUPPORT_FILE).map(
      ([, text = ""]): Reference => ({ form: "link", target: text, text, loose: true }),
    ),
    ...inLines(visible, /@/g, IMPORT).map(([text, target = ""]): Reference => ({ form: "import", target, text })),
    ...inLines(unfenced, /!`/g, /(?<=^|\s)!`([^`\n]+)`/g).flatMap(([, command = ""]) => scriptsIn(command)),
    ...inLines(body, /\.claude\/|CLAUDE_/g, PATH).map(({ 1: variable, 2: path = "", index }): Reference => {
      const text = path.replace(/\.+$/, "");
      return { form: "path", target: rooted(variable, text), text, loose: unfenced[index] === " " };
    }),
    ...namesIn(body, unfenced),
    ...referencesInFields(fields),
  ];
  const real = found.filter(({ target }) => !PLACEHOLDER.test(target.replace(/^\$\w+\//, "")));
  // Of two ways to read one mention, the stricter stands.
  const distinct = new Map<string, Reference>();
  for (const reference of real) {
    const key = `${reference.field} ${reference.target}`;
    const known = distinct.get(key);
    if (!known || (known.loose && !reference.loose)) distinct.set(key, reference);
  }
  return [...distinct.values()].slice(0, LIMITS.findings);
}

/** The matches of a pattern that is slow, and keeps to one line. It is tried only on the lines that hold its clue. */
function inLines(text: string, clue: RegExp, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let found = clue.exec(text); found; found = clue.exec(text)) {
    const start = text.lastIndexOf("\n", found.index) + 1;
    clue.lastIndex = endOfLine(text, found.index);
    for (const match of text.slice(start, clue.lastIndex).matchAll(pattern)) {
      match.index += start;
      matches.push(match);
    }
  }
  return matches;
}

/** Those of frontmatter, or of a JSON file with the same keys. */
export function referencesInFields(fields: Fields): Reference[] {
  const inField = (field: string, references: Reference[]): Reference[] => references.map((one) => ({ ...one, field }));
  const named = (form: "agent" | "skill", target: string): Reference => ({ form, target, text: target });
  return [
    ...["hooks", "mcpServers", "statusLine"].flatMap((key) => inField(key, commandsIn(fields[key]).flatMap(scriptsIn))),
    ...inField("agent", typeof fields.agent === "string" ? [named("agent", fields.agent)] : []),
    ...["tools", "allowed-tools"].flatMap((key) =>
      (listField(fields[key]) ?? []).flatMap((tool) => {
        const [, name, list = ""] = /^(Agent|Task|Skill)\(([^*]*)\)$/.exec(tool) ?? [];
        return inField(
          key,
          splitList(list).map((id) => named(name === "Skill" ? "skill" : "agent", id)),
        );
      }),
    ),
  ];
}

/** Each `command` below a value, with its `args`. */
function commandsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(commandsIn);
  if (!isMapping(value)) return [];
  const { command, args } = value;
  if (typeof command !== "string") return Object.values(value).flatMap(commandsIn);
  return [[command, ...(Array.isArray(args) ? args : [])].join(" ")];
}

/** The program of a shell command, and the scripts that it is given. */
function scriptsIn(command: string): Reference[] {
  // A command that changes folder, or tests for the file first, has its own idea of where it is.
  if (/(?:^|[\s;&(])(?:cd|-[efx]|--(?:directory|cwd))\s/.test(command)) return [];
  return [...command.matchAll(SCRIPT)].flatMap(({ 1: variable, 2: text = "", index }): Reference[] => {
    const before = command.slice(Math.max(0, index - 40), index);
    const isProgram = /(?:^|[;&|])\s*["']?$/.test(before);
    const isRun =
      /(?<![\w.])(?:(?:ba|z)?sh|python3?|node|tsx|bun|ruby|pwsh|run|source)(?: -[\w-]+)* ["']?$/.test(before) &&
      /\.\w+$/.test(text);
    // What a build or an install makes is rightly absent from a checkout.
    const isBuilt = /(?:^|\/)(?:node_modules|\.?venv|vendor|dist|build|target)\//.test(text);
    return (isProgram || isRun) && !isBuilt ? [{ form: "script", target: rooted(variable, text), text }] : [];
  });
}

function namesIn(body: string, unfenced: string): Reference[] {
  const mention = (kind: string, target: string, text: string, at: number): Reference => ({
    form: kind.toLowerCase() === "agent" ? "agent" : "skill",
    target,
    text,
    loose: OTHER_AGENTS.test(target) || !ORDER.test(unfenced.slice(Math.max(0, at - 30), at)),
  });
  return [
    ...[...body.matchAll(CALLED_AGENT)].map(([text, target = ""]): Reference => ({ form: "agent", target, text })),
    ...[...unfenced.matchAll(NAME_THEN_KIND)].map(({ 0: text, 1: name = "", 2: kind = "", index }) =>
      mention(kind, name, text, index),
    ),
    ...[...unfenced.matchAll(KIND_THEN_NAME)].map(({ 0: text, 1: kind = "", 2: name = "", index }) =>
      mention(kind, name, text, index),
    ),
    ...[...unfenced.matchAll(/`\/([\w:-]{1,100})(?=[` ])/g)].map(
      ([text, target = ""]): Reference => ({ form: "command", target, text, loose: true }),
    ),
  ];
}

function rooted(variable: string | undefined, path: string): string {
  return variable ? `$${variable}/${path}` : path;
}

/** The file that a link leads to. Undefined for a URL, an anchor, or a word such as `url` that stands for one. */
function linkTarget(written: string): string | undefined {
  const path = written.replace(/[#?].*/, "").replaceAll("%20", " ");
  const isFile = /\.[A-Za-z]\w{0,7}$|\/$|^\.{1,2}\//.test(path) && !/^(?:[a-z][\w+.-]*:|\/|~|www\.)/i.test(path);
  return isFile ? path : undefined;
}

/** A skill's other files are not expanded, and those that are samples link to files of what they are samples of. */
export function inSupportFile(path: string, references: Reference[]): Reference[] {
  if (/templates?\b|examples?\b|assets\//i.test(path.split("/").slice(-3).join("/"))) return [];
  return references.filter(({ form, loose }) => form === "link" && !loose);
}
