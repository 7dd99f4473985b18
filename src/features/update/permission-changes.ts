import { isDeepStrictEqual } from "node:util";
import type { Code } from "../../diagnostics/catalogue.js";
import { hideCredentials } from "../../diagnostics/credentials.js";
import { attemptInto, type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../fs/disk.js";
import { listField } from "../../kinds/frontmatter-fields.js";
import { type Fields, isMapping } from "../../syntax/fields.js";
import { parseMarkdown, placesIn } from "../../syntax/frontmatter.js";
import { changedFiles, type Item, type ItemChange, MAIN, textOf } from "./items.js";

/** Something that an item can do now and could not before. */
interface Gain {
  code: Code;
  /** Follows the item's name. */
  says: string;
  /** The field that grants it, or the file. */
  at?: string | Place;
}

/** From the least that an agent may do unasked to the most. */
const MODES = ["plan", "dontAsk", "default", "acceptEdits", "auto", "bypassPermissions"];
const SCRIPT =
  /(?:^|\/)(?:scripts|bin|hooks)\/(?!.*\.(?:md|txt)$)|(?:^|\/)Makefile$|\.(?:sh|bash|zsh|fish|ps1|bat|cmd|exe|py|rb|pl|php|lua|[cm]?[jt]s)$/i;
const SHELL_TEXT = /!`([^`\n]+)`|^[ \t]*```!.*\n([\s\S]*?)```/gm;

/** A warning for each hook, MCP server, script and wider permission that a change brings. */
export function permissionChanges(disk: Disk, change: ItemChange, used: boolean): Diagnostic[] {
  const { kind, id, before, after } = change;
  if (!after || kind === "stack" || kind === "template") return [];
  const [old, now] = [read(before), read(after)];
  const gains = [
    ...named("update-hook", "hooks", "hook", old.fields, now.fields),
    ...(kind === "agent"
      ? [
          ...named("update-mcp-server", "mcpServers", "MCP server", old.fields, now.fields),
          ...widerMode(old.fields, now.fields),
          // Every agent has some tools, so those of a new one are news only when it will run here.
          ...(before || used ? moreTools(before ? old.fields : { tools: [] }, now.fields) : []),
          ...fewerDenials("disallowedTools", old.fields, now.fields),
        ]
      : [
          ...moreApprovals(old.fields, now.fields),
          ...fewerDenials("disallowed-tools", old.fields, now.fields),
          ...shellCommands(old.body, now.body),
          ...supportFiles(change),
        ]),
  ];
  const main = disk.open(after.files.get(MAIN)?.file ?? ".");
  const help = used ? "Read it before you run `agentcc compile`." : "Read it before you add it to the project.";
  return gains.map(({ code, says, at }) => {
    const place = typeof at === "string" ? attemptInto([], () => placesIn(main)([at], "key")) : at;
    return diagnostic(code, `the ${used ? "" : "unused "}${kind} "${id}" ${says}`, place ?? main, help);
  });
}

function read(item: Item | undefined): { fields: Fields; body: string } {
  if (!item || item.fields) return { fields: item?.fields ?? {}, body: "" };
  const text = textOf(item.files.get(MAIN)) ?? "";
  const { fields, body } = parseMarkdown(item.id, text);
  return { fields: fields ?? {}, body: fields ? body : text };
}

/** Hooks by their event, or servers by their name. */
function named(code: Code, field: string, noun: string, old: Fields, now: Fields): Gain[] {
  const byName = (value: unknown): [string, unknown][] =>
    [value ?? []].flat().flatMap((entry) => (isMapping(entry) ? Object.entries(entry) : [[String(entry), null]]));
  const known = new Map(byName(old[field]));
  return byName(now[field])
    .filter(([name, value]) => !known.has(name) || !isDeepStrictEqual(known.get(name), value))
    .map(([name, value]) => {
      const actions = actionsIn(value);
      const detail = actions.length > 0 ? `: ${brief(actions.join("; "))}` : "";
      return { code, at: field, says: `${known.has(name) ? "changes" : "gains"} the ${noun} ${name}${detail}` };
    });
}

/** The commands that a hook or a server runs, and the addresses that it calls. */
function actionsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(actionsIn);
  if (!isMapping(value)) return [];
  if (typeof value.command === "string") return [[value.command, value.args ?? []].flat().join(" ")];
  return typeof value.url === "string" ? [value.url] : Object.values(value).flatMap(actionsIn);
}

function widerMode(old: Fields, now: Fields): Gain[] {
  const [from, to] = [String(old.permissionMode ?? "default"), String(now.permissionMode ?? "default")];
  if (MODES.indexOf(to) <= MODES.indexOf(from)) return [];
  return [{ code: "update-permission", at: "permissionMode", says: `moves from permissionMode ${from} to ${to}` }];
}

function moreTools(old: Fields, now: Fields): Gain[] {
  // No list means every tool.
  const tools = added(listField(old.tools) ?? ["*"], listField(now.tools) ?? ["*"]);
  const says = tools.includes("*") ? "gains every tool" : `gains ${toolNames(tools)}`;
  return tools.length > 0 ? [{ code: "update-permission", at: "tools", says }] : [];
}

function moreApprovals(old: Fields, now: Fields): Gain[] {
  const at = "allowed-tools";
  const tools = added(listField(old[at]) ?? [], listField(now[at]) ?? []);
  return tools.length > 0
    ? [{ code: "update-permission", at, says: `may use ${toolNames(tools)} without asking` }]
    : [];
}

function fewerDenials(at: string, old: Fields, now: Fields): Gain[] {
  const tools = added(listField(now[at]) ?? [], listField(old[at]) ?? []);
  return tools.length > 0 ? [{ code: "update-permission", at, says: `is no longer denied ${toolNames(tools)}` }] : [];
}

/** Those of `tools` that `known` does not cover. `Bash` covers `Bash(git *)`. */
function added(known: string[], tools: string[]): string[] {
  return tools.filter((tool) => !["*", tool, tool.split("(", 1)[0] ?? ""].some((name) => known.includes(name)));
}

function toolNames(tools: string[]): string {
  return `the tool${tools.length === 1 ? "" : "s"} ${tools.join(", ")}`;
}

function shellCommands(old: string, now: string): Gain[] {
  const commands = (body: string): string[] =>
    [...body.matchAll(SHELL_TEXT)].flatMap(({ 1: inline, 2: block, index }) =>
      /\S/.test(body[index - 1] ?? "") ? [] : (inline ?? block ?? "").trim(),
    );
  const known = commands(old);
  return commands(now)
    .filter((command) => !known.includes(command))
    .map((command) => ({ code: "update-script", says: `runs a new command when it loads: ${brief(command)}` }));
}

function supportFiles(change: ItemChange): Gain[] {
  return changedFiles(change).flatMap(({ name, old, now }): Gain[] => {
    if (!now || name === MAIN) return [];
    const gain = (code: Code, noun: string): Gain[] => [
      { code, at: { file: now.file }, says: `${old ? "changes" : "gains"} the ${noun} ${name}` },
    ];
    if (name === "hooks/hooks.json") return gain("update-hook", "hooks in");
    if (name === ".mcp.json") return gain("update-mcp-server", "MCP servers in");
    const runs = now.executable || SCRIPT.test(name) || now.bytes().subarray(0, 2).toString() === "#!";
    return runs ? gain("update-script", "script") : [];
  });
}

function brief(text: string): string {
  const line = hideCredentials(text).replace(/\s+/g, " ");
  return line.length > 200 ? `${line.slice(0, 200)}…` : line;
}
