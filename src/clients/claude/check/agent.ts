import { attempt, type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { splitPath } from "../../../fs/paths.js";
import type { SourceFile } from "../../../fs/source-file.js";
import { readAgentFile } from "../../../kinds/agent/read.js";
import { isKnownTool, listField } from "../../../kinds/frontmatter-fields.js";
import { isIgnored } from "../../../kinds/layer.js";
import type { Fields } from "../../../syntax/fields.js";
import { placesIn, splitFrontmatter } from "../../../syntax/frontmatter.js";
import { IGNORED_IN_PLUGINS } from "../plugin/facts.js";
import { checkAgentFile } from "./agent-file.js";
import { mendAgentFile } from "./repaired.js";
import { checkEncoding } from "./skill-file.js";

/** An agent as Claude Code will know it. */
export interface LoadedAgent {
  id: string;
  fields: Fields;
  source: SourceFile;
}

export interface CheckedAgent {
  /** Undefined when its frontmatter cannot be read. */
  agent?: LoadedAgent;
  diagnostics: Diagnostic[];
}

/** Checks an agent's file by itself. Each fault weighs what the client makes of it, which differs in a plugin. */
export function checkAgent(original: SourceFile, inPlugin: boolean): CheckedAgent {
  const { source, diagnostics: forgiven } = mendAgentFile(original);
  const { file } = source;
  const [, name] = splitPath(file);
  const markdown = attempt([], () => splitFrontmatter(file, source.text()));
  if (markdown && !markdown.yaml && !markdown.flaw && isIgnored(name)) {
    const message = "Claude Code loads every Markdown file in a plugin's agents/ as an agent, with every tool";
    return { diagnostics: inPlugin ? [diagnostic("plugin-layout", message, { file }, "Move this one out.")] : [] };
  }
  const { id, fields } = readAgentFile(source, name.replace(/\.md$/, ""));
  const found = checkAgentFile(source).flatMap((entry) => reweigh(entry, id, fields ?? {}, source, inPlugin));
  const diagnostics = [...checkEncoding(original), ...forgiven, ...found];
  if (!fields) return { diagnostics };

  const placeOf = placesIn(source);
  if (fields.tools === null) {
    const message = "`tools` with no value leaves the agent with no tools";
    diagnostics.push(
      diagnostic("ignored-value", message, placeOf(["tools"]), "List its tools, or remove the line for all."),
    );
  }
  for (const key of inPlugin ? IGNORED_IN_PLUGINS.filter((field) => fields[field] != null) : []) {
    const message = `Claude Code ignores \`${key}\` in a plugin's agent`;
    const help = "Remove it, or have users copy the agent into their .claude/agents/.";
    diagnostics.push(diagnostic("plugin-field-lost", message, placeOf([key], "key"), help));
  }
  return { agent: { id, fields, source }, diagnostics };
}

function reweigh(entry: Diagnostic, id: string, fields: Fields, source: SourceFile, inPlugin: boolean): Diagnostic[] {
  const { code, message } = entry;
  const error = (text = message): Diagnostic[] => [{ ...entry, severity: "error", message: text }];
  if (code === "invalid-yaml" || code === "frontmatter-missing")
    return error(`${message}; Claude Code ${inPlugin ? "loads this agent with every tool" : "drops this agent"}`);
  // Other names that agentcc refuses are no trouble while they need not name a file.
  if (code === "invalid-id") return !inPlugin && /^$|^-|:/.test(id) ? error(`${message}, so Claude Code drops it`) : [];
  if (code === "missing-field" && inPlugin) {
    const vague = "this agent has no `description`, so the model cannot tell when to use it";
    return message.includes("`name`") ? [] : [{ ...entry, severity: "warning", message: vague }];
  }
  const tools = listField(fields.tools) ?? [];
  if (code === "unknown-tool" && tools.length > 0 && !tools.some((tool) => isKnownTool(tool.split("(", 1)[0] ?? "")))
    return error();
  const lost =
    code === "unknown-field" && lostLimits(fields).some((key) => placesIn(source)([key], "key").line === entry.line);
  return lost ? error(`${message}, so the agent keeps the tools that this would deny`) : [entry];
}

/** Misspelt keys that were meant to limit an agent's tools. */
function lostLimits(fields: Fields): string[] {
  return Object.keys(fields).filter((key) => {
    const folded = key.toLowerCase().replace(/[-_]/g, "");
    if (folded === "disallowedtools") return fields.disallowedTools == null;
    return /^(?:allowed)?tools?$/.test(folded) && fields.tools == null;
  });
}
