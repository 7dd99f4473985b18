import { EXPANDED_TEXT, SKILL_DESCRIPTION_LIMIT } from "../../clients/claude/facts.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import type { SourceFile } from "../../fs/source-file.js";
import { type Fields, withoutNulls } from "../../syntax/fields.js";
import { type Markdown, splitFrontmatter } from "../../syntax/frontmatter.js";
import { checkSchema } from "../../syntax/schema.js";
import { parseMapping, parseYaml, type YamlText } from "../../syntax/yaml.js";
import { yamlPlaces } from "../../syntax/yaml-place.js";
import { mendAsClient } from "../../syntax/yaml-repair.js";
import { checkClientNames, listField, skillFieldsSchema } from "../frontmatter-fields.js";

/** What a skill says of itself, in SKILL.md and metadata.yaml. */
export interface SkillInfo {
  /** The frontmatter's `name`, which is an alias of the id. */
  alias?: string;
  description: string;
  usage: string;
  category?: string;
  requires: string[];
  conflictsWith: string[];
  /** False under `disable-model-invocation`. */
  loadable: boolean;
  /** True when it holds text that only the client can expand. */
  expands: boolean;
}

export interface CopiedMarkdown extends Markdown {
  fields: Fields;
  diagnostics: Diagnostic[];
}

/** Reads a skill or a command. These are copied as they are, so a fault in their frontmatter is only a warning. */
export function readCopiedMarkdown(file: string, text: string): CopiedMarkdown {
  const markdown = splitFrontmatter(file, text);
  const { yaml, flaw } = markdown;
  const diagnostics: Diagnostic[] = [];
  if (flaw) {
    const [message, help] =
      flaw === "late"
        ? ["Claude Code sees no frontmatter unless `---` is the first line", "Remove what comes before it."]
        : [
            "the frontmatter never closes, so Claude Code reads none of it",
            "End it with a line that holds only `---`.",
          ];
    diagnostics.push(diagnostic("frontmatter-ignored", message, { file, line: 1 }, help));
  }
  if (!yaml) return { ...markdown, fields: {}, diagnostics };
  const fields = withoutNulls(readFrontmatter(yaml, diagnostics));
  const placeOf = yamlPlaces(() => yaml);
  diagnostics.push(
    ...checkEarlyDelimiter(yaml),
    ...checkSchema(skillFieldsSchema, fields, placeOf, { unknown: "unknown-field", invalid: "ignored-value" }),
    ...checkClientNames(fields, placeOf),
  );
  const length = textOf(fields.description).length + textOf(fields.when_to_use).length;
  if (length > SKILL_DESCRIPTION_LIMIT) {
    const message = `the description has ${length} characters, and Claude Code cuts it at ${SKILL_DESCRIPTION_LIMIT}`;
    diagnostics.push(
      diagnostic("long-description", message, placeOf(["description"]), "Move the detail into the body."),
    );
  }
  return { ...markdown, fields, diagnostics };
}

/** Warns of a `---` within frontmatter, where the client takes it to end. */
export function checkEarlyDelimiter({ file, text, firstLine }: YamlText): Diagnostic[] {
  const at = text.indexOf("---");
  if (at === -1) return [];
  const message = "Claude Code ends the frontmatter at this `---` and loses the keys after it";
  const help = 'Remove it, or write it as "\\x2d--" inside double quotes.';
  return [diagnostic("frontmatter-ignored", message, locator(file, text, firstLine)(at, 3), help)];
}

export function describeSkill({ fields, body }: CopiedMarkdown, metadata: Fields): SkillInfo {
  return {
    alias: textOf(fields.name) || undefined,
    description: textOf(fields.description) || textOf(metadata.cliDescription),
    usage: textOf(metadata.usageGuidance) || textOf(fields.when_to_use),
    category: textOf(metadata.category) || undefined,
    requires: listField(metadata.requires) ?? [],
    conflictsWith: listField(metadata.conflictsWith) ?? [],
    loadable: String(fields["disable-model-invocation"]) !== "true",
    expands: EXPANDED_TEXT.test(body),
  };
}

export function readSkillMetadata(source: SourceFile | undefined, diagnostics: Diagnostic[]): Fields {
  return source ? readLeniently({ file: source.file, text: source.text() }, diagnostics) : {};
}

/** Says so when the client, which forgives less than `readLeniently`, will see none of the fields. */
function readFrontmatter(yaml: YamlText, into: Diagnostic[]): Fields {
  const diagnostics: Diagnostic[] = [];
  const fields = readLeniently(yaml, diagnostics);
  const [fault] =
    diagnostics.length > 0 && !mendAsClient(yaml)
      ? parseYaml(yaml).diagnostics.filter(({ severity }) => severity === "error")
      : [];
  if (!fault) into.push(...diagnostics);
  else
    into.push(
      diagnostic(
        "frontmatter-ignored",
        `${fault.message}; Claude Code reads none of this frontmatter`,
        fault,
        fault.help,
      ),
    );
  return fields;
}

/** Invalid YAML is read line by line. */
function readLeniently(yaml: YamlText, diagnostics: Diagnostic[]): Fields {
  const parsed = parseYaml(yaml);
  for (const entry of parsed.diagnostics) {
    const line = yaml.text.split("\n")[(entry.line ?? 1) - (yaml.firstLine ?? 1)];
    // `argument-hint: [file] [mode]` is the form that the client's own documentation shows.
    if (entry.severity === "warning") diagnostics.push(entry);
    else if (!line?.startsWith("argument-hint:")) {
      diagnostics.push(
        diagnostic("yaml-needs-quotes", `${entry.message}; it was read line by line`, entry, entry.help),
      );
    }
  }
  if (parsed.data) return parsed.data;
  const lines = [...yaml.text.matchAll(/^([\w-]+):[ \t]+(\S.*)$/gm)];
  return Object.fromEntries(
    lines.map(([text, key = "", value]) => [key, parseMapping({ ...yaml, text }).data?.[key] ?? value?.trimEnd()]),
  );
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value.trim() : "";
}
