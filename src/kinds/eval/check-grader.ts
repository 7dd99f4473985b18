import * as z from "zod";
import { toolName } from "../../clients/claude/facts.js";
import { type Diagnostic, diagnostic, type Place } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { messageOf } from "../../diagnostics/thrown.js";
import type { Fields } from "../../syntax/fields.js";
import { checkSchema } from "../../syntax/schema.js";
import type { KeyPath, PlaceOf } from "../../syntax/yaml-place.js";
import { callPattern } from "./case.js";
import { type CallPattern, caseSchemas, type Grader } from "./schema.js";

/** A grader as its file has it, before it is checked. */
export interface WrittenGrader {
  fields: Fields;
  placeOf: PlaceOf;
}

/** Under one fatal code, since a case that is read wrongly would be paid for. */
export function checkCaseSchema(schema: z.ZodType, data: unknown, placeOf: PlaceOf): Diagnostic[] {
  return checkSchema(schema, data, placeOf, {
    unknown: "invalid-case",
    invalid: "invalid-case",
    missing: "invalid-case",
  });
}

/** `tools` are those that its case allows, if that is known. */
export function checkGrader({ fields, placeOf }: WrittenGrader, tools: string[] | undefined): Diagnostic[] {
  const { graders } = caseSchemas();
  const types = Object.keys(graders) as Grader["type"][];
  const type = types.find((name) => name === fields.type);
  const problems = checkCaseSchema(type ? graders[type] : z.looseObject({ type: z.enum(types) }), fields, placeOf);
  if (problems.length > 0) return problems;

  const grader = fields as Grader;
  const invalid = (message: string, path: KeyPath, help: string): Diagnostic[] => [
    diagnostic("invalid-case", message, placeOf(path), help),
  ];
  const checkPattern = (pattern: string, path: KeyPath, flags?: string): Diagnostic[] => {
    try {
      new RegExp(pattern, flags);
      return [];
    } catch (error) {
      const help = /^\(\?[ims]+\)/.test(pattern)
        ? "JavaScript has no leading (?i). A regex grader takes `flags: i`."
        : "Write a JavaScript pattern, and put a backslash before each of ( ) [ ] { } * + ? that is meant as text.";
      return invalid(`this is not a valid pattern: ${messageOf(error).split(": ").at(-1)?.toLowerCase()}`, path, help);
    }
  };
  const checkCall = ({ tool, input_match }: CallPattern, path: KeyPath, needed: boolean): Diagnostic[] => {
    const patterns = input_match === undefined ? [] : checkPattern(input_match, [...path, "input_match"]);
    const at = [...path, "tool"];
    if (tool === "Task") return invalid('no call is recorded as "Task"', at, "Write Agent.");
    if (tool.includes("("))
      return invalid("a grader names a tool without arguments", at, "Put a pattern for them in `input_match`.");
    if (!needed || !tools || tools.some((rule) => allows(toolName(rule), tool))) return patterns;
    const help = didYouMean(tool, tools.map(toolName)) || `Add ${tool} to the case's \`allowed_tools\`.`;
    return [...patterns, ...invalid(`the case does not allow ${tool}, so this could never pass`, at, help)];
  };

  switch (grader.type) {
    case "regex":
      return checkPattern(grader.pattern, ["pattern"], grader.flags);
    case "tool_order":
      return (["before", "after"] as const).flatMap((key) => checkCall(callPattern(grader[key]), [key], true));
    case "tool_used": {
      const { min = 1, max = min } = grader;
      if (min <= max) return checkCall(grader, [], min > 0);
      const help = "`min` is 1 unless you set it. To forbid a call, write `min: 0` and `max: 0`.";
      return invalid("`max` is below `min`, so this could never pass", ["max"], help);
    }
    default:
      return [];
  }
}

/** A rule may name all the tools of an MCP server. */
function allows(rule: string, tool: string): boolean {
  return rule === tool || (rule.startsWith("mcp__") && tool.startsWith(`${rule.replace(/__\*$/, "")}__`));
}

export function unsupportedIn({ fields, placeOf }: WrittenGrader): Diagnostic[] {
  return Object.entries({ type: "baseline", target: "mock_calls", focus: "mock_calls" }).flatMap(([key, value]) =>
    fields[key] === value ? unsupported(value, placeOf([key])) : [],
  );
}

export function unsupported(what: string, place: Place): Diagnostic {
  const instead = /^(?:scaffold_script|add_dirs)$/.test(what) ? "Put what the run needs in files/, or run" : "Run";
  const help = `${instead} the case with \`claude plugin eval\` after \`agentcc plugin build\`.`;
  return diagnostic("case-unsupported", `\`agentcc test\` cannot run a case that uses \`${what}\``, place, help);
}
