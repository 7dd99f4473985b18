// The cases in a skill's evals/evals.json, which is the format of the skill-creator plugin.
import { posix } from "node:path";
import { diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { Collector, type Result } from "../../diagnostics/result.js";
import { readJson } from "../../syntax/json.js";
import type { KeyPath } from "../../syntax/yaml-place.js";
import type { SkillDefinition } from "../skill/definition.js";
import { type Case, DEFAULT_TOOLS } from "./case.js";
import { checkCaseSchema } from "./check-grader.js";
import { caseSchemas, type Grader, type SkillCases } from "./schema.js";

export const SKILL_CASES = "evals/evals.json";

/** Each is named `skill:id`. The value is empty when the file is invalid. */
export function readSkillCases({ id: skill, files }: SkillDefinition): Result<Case[]> {
  const found = new Collector();
  const source = files.get(SKILL_CASES);
  const json = found.take(readJson(source));
  if (json) found.add(checkCaseSchema(caseSchemas().skillCases, json.data, json.placeOf));
  if (!source || !json || hasErrors(found.diagnostics)) return found.result([]);

  const seen = new Set<string>();
  const cases = (json.data as SkillCases).evals.map((written, index): Case => {
    const { prompt, expected_output, expectations = [] } = written;
    const invalid = (message: string, path: KeyPath, help: string): [] => {
      found.add(diagnostic("invalid-case", message, json.placeOf(["evals", index, ...path]), help));
      return [];
    };
    const id = `${skill}:${written.id}`;
    if (seen.has(id)) invalid(`two cases have the id ${written.id}`, ["id"], "Change one of them.");
    seen.add(id);
    const criteria = expectations.length === 0 && expected_output ? [expected_output] : expectations;
    if (criteria.length === 0)
      invalid("this case expects nothing, so it could not fail", ["id"], "Add `expectations` or `expected_output`.");
    const fixtures = (written.files ?? []).map(posix.normalize).flatMap((path, at) => {
      const file = files.get(path);
      if (file) return [[path, file] as const];
      return invalid(`the skill has no file ${path}`, ["files", at], "Give its path from the skill's folder.");
    });
    return {
      id,
      file: source.file,
      // The format names no tools, and most such cases ask for a file.
      execution: { prompt, allowed_tools: [...DEFAULT_TOOLS, "Write", "Edit"] },
      graders: criteria.map(
        (text, at): Grader => ({ type: "llm", name: `expectation ${at + 1}`, criteria: text, focus: "trace" }),
      ),
      fixtures: new Map(fixtures),
      unsupported: [],
    };
  });
  return found.result(hasErrors(found.diagnostics) ? [] : cases);
}
