import type * as z from "zod";
import { TOOLS, toolName } from "../../clients/claude/facts.js";
import { type Diagnostic, diagnostic, hasErrors, type Place } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Fields } from "../../syntax/fields.js";
import { bodyLocator, type Markdown, placesIn, readMarkdown } from "../../syntax/frontmatter.js";

import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import { readYaml } from "../../syntax/yaml-repair.js";
import { SCAFFOLD_MARK } from "../checks/text.js";
import { isIgnored } from "../layer.js";
import { allowedTools, type Case, type CaseDefinition, FIXTURES } from "./case.js";
import { checkCaseSchema, checkGrader, unsupported, unsupportedIn, type WrittenGrader } from "./check-grader.js";
import { type CaseFile, caseSchemas, type Grader } from "./schema.js";

/** Where a grader's file may give a field as its body. */
const BODY_FIELD: Record<string, string> = { regex: "pattern", llm: "criteria", baseline: "criteria" };
const CLIENT_ONLY = [
  ["context", "scaffold_script"],
  ["context", "history_file"],
  ["context", "add_dirs"],
  ["execution", "artifact_publish"],
  ["execution", "growthbook_overrides"],
] as const;

/** Reads a case's folder. prompt.md is laid over case.yaml. The value is undefined when the case is invalid. */
export function readCase({ id, source, files, diagnostics }: CaseDefinition): Result<Case | undefined> {
  const found = new Collector();
  found.add(diagnostics);
  const { data, placeOf } = found.take(readRequest(files.get("case.yaml"), files.get("prompt.md")));
  const written = [
    ...(data?.graders ?? []).map((fields, index) => ({
      fields,
      placeOf: ((path, part) => placeOf(["graders", index, ...path], part)) satisfies PlaceOf,
    })),
    ...[...files].flatMap(([name, file]) => found.take(readGraderFile(name, file))),
  ];
  const prompt = data?.execution?.prompt?.trim() ?? "";
  const execution = { ...data?.execution, prompt };
  const tools = data && allowedTools(execution);
  found.add(...written.map((grader) => checkGrader(grader, tools)), checkNames(written));
  if (!data || hasErrors(found.diagnostics)) return found.result(undefined);

  const invalid = (message: string, place: Place, help: string) =>
    found.add(diagnostic("invalid-case", message, place, help));
  if (prompt === "")
    invalid("this case has no request", source, "Write it in the body of prompt.md, or as `execution.prompt`.");
  if (written.length === 0)
    invalid("this case has no grader, so it could not fail", source, "Add a file to graders/ with a `type`.");
  found.add(
    checkWritten(prompt, () => placeOf(["execution", "prompt"])),
    ...written.map(({ fields, placeOf: at }) => checkWritten(fields.criteria, () => at(["criteria"]))),
    checkTools(tools ?? [], (text) => placeOf(["execution", "allowed_tools"], { text })),
  );
  const { agent } = data;
  const value: Case = {
    ...data,
    id,
    file: source.file,
    agent: agent === undefined ? undefined : { id: agent, place: () => placeOf(["agent"]) },
    execution,
    graders: written.map(({ fields }) => fields as Grader),
    fixtures: new Map(
      [...files].flatMap(([name, file]) => (name.startsWith(FIXTURES) ? [[name.slice(FIXTURES.length), file]] : [])),
    ),
    unsupported: [
      ...CLIENT_ONLY.flatMap(([group, key]) =>
        (data[group] as Fields | undefined)?.[key] === undefined ? [] : unsupported(key, placeOf([group, key], "key")),
      ),
      ...written.flatMap(unsupportedIn),
    ],
  };
  return found.result(hasErrors(found.diagnostics) ? undefined : value);
}

/** All but the files of graders/, in the shape of case.yaml. */
function readRequest(yaml?: SourceFile, prompt?: SourceFile): Result<{ data?: CaseFile; placeOf: PlaceOf }> {
  const { caseFile, frontmatter, executionKeys } = caseSchemas();
  const found = new Collector();
  const check = (schema: z.ZodType, fields: Fields | undefined, placeOf: PlaceOf): void => {
    if (fields) found.add(checkCaseSchema(schema, fields, placeOf));
  };
  const base = (yaml && found.take(readYaml(yaml))) ?? {};
  if (yaml) check(caseFile, base, placesIn(yaml));
  const markdown = prompt && found.take(readCaseMarkdown(prompt));
  if (markdown) check(frontmatter, markdown.fields, markdown.placeOf);

  const body = markdown?.body.trim();
  const own = Object.entries(markdown?.fields ?? {});
  const isExecution = ([key]: [string, unknown]): boolean => executionKeys.includes(key);
  const data = {
    ...base,
    ...Object.fromEntries(own.filter((entry) => !isExecution(entry))),
    execution: {
      ...(base as CaseFile).execution,
      ...Object.fromEntries(own.filter(isExecution)),
      ...(body && { prompt: body }),
    },
  };
  const placeOf: PlaceOf = (path, part) => {
    const flat = path[0] === "execution" ? path.slice(1) : path;
    if (markdown && body && flat[0] === "prompt") return startOfBody(markdown);
    const inPrompt = !yaml || own.some(([key]) => key === flat[0]);
    return markdown && inPrompt ? markdown.placeOf(flat, part) : placesIn(yaml as SourceFile)(path, part);
  };
  return found.result({ data: hasErrors(found.diagnostics) ? undefined : data, placeOf });
}

function readGraderFile(path: string, source: SourceFile): Result<WrittenGrader[]> {
  if (!path.startsWith("graders/") || isIgnored(path)) return { value: [], diagnostics: [] };
  const name = /^graders\/([^/]+)\.md$/.exec(path)?.[1];
  if (name === undefined) {
    const help = "A grader is a file graders/NAME.md.";
    return { value: [], diagnostics: [diagnostic("unused-file", "this file is not a grader", source, help)] };
  }
  const { value: markdown, diagnostics } = readCaseMarkdown(source);
  if (hasErrors(diagnostics)) return { value: [], diagnostics };
  const { fields = {} } = markdown;
  const body = markdown.body.trim();
  const key = BODY_FIELD[String(fields.type)];
  const fromBody = key !== undefined && body !== "" && !(key in fields);
  const placeOf = (keys: KeyPath, part?: Parameters<PlaceOf>[1]): Place =>
    fromBody && keys[0] === key ? startOfBody(markdown) : markdown.placeOf(keys, part);
  return { value: [{ fields: { name, ...fields, ...(fromBody && { [key]: body }) }, placeOf }], diagnostics };
}

function readCaseMarkdown(source: SourceFile): Result<Markdown> {
  const markdown = readMarkdown(source);
  const { flaw, diagnostics } = markdown;
  // Otherwise its settings would be sent as the request.
  const isLate = flaw === "late" || (!markdown.yaml && /^\s+---\n\w+:/.test(markdown.body));
  if (!flaw && !isLate) return { value: markdown, diagnostics };
  const message = isLate ? "something stands before the frontmatter" : "the frontmatter never ends";
  const help = "Put it between two lines of `---`, at the very top.";
  const problem = diagnostic("invalid-case", message, { file: source.file, line: 1 }, help);
  return { value: markdown, diagnostics: [...diagnostics, problem] };
}

function startOfBody(markdown: Markdown): Place {
  const { body } = markdown;
  const text = body.trimStart();
  return bodyLocator(markdown)(body.length - text.length, text.split("\n", 1)[0]?.length);
}

function checkNames(graders: WrittenGrader[]): Diagnostic[] {
  const seen = new Set<unknown>([]);
  return graders.flatMap(({ fields: { name }, placeOf }) => {
    if (name === undefined || seen.size < seen.add(name).size) return [];
    return diagnostic("invalid-case", `two graders are named "${name}"`, placeOf(["name"]), "Rename one of them.");
  });
}

/** Finds the text that `agentcc new` and `claude plugin eval init` leave to be replaced. */
function checkWritten(text: unknown, place: () => Place): Diagnostic[] {
  if (typeof text !== "string" || !(text.includes(SCAFFOLD_MARK) || text.startsWith("TODO: describe what"))) return [];
  return [diagnostic("placeholder", "this text is still to be written", place(), "Write it before you run the case.")];
}

function checkTools(rules: string[], place: (text: string) => Place): Diagnostic[] {
  return rules.map(toolName).flatMap((name) => {
    if (TOOLS.includes(name) || name.startsWith("mcp__")) return [];
    const help = didYouMean(name, TOOLS, "Remove it.");
    return { ...diagnostic("unknown-tool", `Claude Code has no tool "${name}"`, place(name), help), subject: name };
  });
}
