import picomatch from "picomatch";
import { type Diagnostic, diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { attempt, Collector, type Result } from "../../diagnostics/result.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { Catalogue, Values } from "../../kinds/catalogue.js";
import type { Case } from "../../kinds/eval/case.js";
import { checkCaseAgent, ownIn, skillsWithCases } from "../../kinds/eval/own-cases.js";
import { readCase } from "../../kinds/eval/read.js";
import { readSkillCases } from "../../kinds/eval/skill-cases.js";
import type { LoadedCase } from "./run-case.js";
import { type Setup, scratchFile, setupFiles } from "./setup.js";

export interface Selection {
  /** A name finds a case in any layer. A glob, or no name, finds only the project's own. */
  names: string[];
  tags: string[];
}

/** Reads and checks the chosen cases. One that was not chosen may be broken, and stops nobody. */
export function selectCases(catalogue: Catalogue, values: Values, { names: typed, tags }: Selection): Result<Case[]> {
  const found = new Collector();
  const names = typed.map((name) => name.replace(/^(?:.*\/)?\.claude-src\/evals\/|\/$/g, "").replaceAll("/", ":"));
  const matchers = names.map((name) => ({ name, matches: picomatch(name || " ") }));
  const isChosen = (id: string): boolean => names.length === 0 || matchers.some(({ matches }) => matches(id));
  if (names.length === 0) found.add(catalogue.evals.unread ?? []);

  const definitions = new Set([
    ...ownIn(catalogue.evals).filter(({ id }) => isChosen(id)),
    ...names.flatMap((name) => catalogue.evals.get(name)?.[0] ?? []),
  ]);
  const ofSkills = skillsWithCases(values).flatMap((skill) => {
    const { value, diagnostics } = readSkillCases(skill);
    if (names.length === 0 || isChosen(`${skill.id}:1`) || names.some((name) => name.startsWith(`${skill.id}:`)))
      found.add(diagnostics);
    return value;
  });
  const read = [
    ...[...definitions].flatMap((definition) => found.take(readCase(definition)) ?? []),
    ...ofSkills.filter(({ id }) => isChosen(id)),
  ];
  if (hasErrors(found.diagnostics)) return found.result([]);

  for (const { name, matches } of matchers) {
    if (read.some(({ id }) => id === name || matches(id))) continue;
    const known = [...catalogue.evals.keys(), ...ofSkills.map(({ id }) => id)];
    const help = didYouMean(name, known, "`agentcc list evals` shows them all. A glob finds only the project's own.");
    found.add(diagnostic("unknown-id", `no case is named "${name}"`, {}, help));
  }
  const files = new Map<string, string>();
  const tagged = read.filter((one) => tags.length === 0 || tags.some((tag) => one.tags?.includes(tag)));
  const cases = tagged.filter((one) => {
    const { id, file, unsupported } = one;
    const other = files.get(id);
    if (other)
      found.add(diagnostic("duplicate-id", `the case "${id}" is here and in ${other}`, { file }, "Rename one."));
    files.set(id, file);
    found.add(checkCaseAgent(one, catalogue, values), names.includes(id) ? unsupported.map(asFatal) : unsupported);
    return unsupported.length === 0;
  });
  if (cases.length === 0 && !hasErrors(found.diagnostics)) {
    const message = tags.length > 0 ? `no case has the tag ${tags.join(" or ")}` : "there is no case to run";
    const help = "Start one with `agentcc new eval NAME`, or name a built-in one from `agentcc list evals`.";
    found.add(diagnostic("no-cases", message, {}, help));
  }
  // Nobody should pay for a run of the starter's text.
  return {
    value: cases,
    diagnostics: found.diagnostics.map((entry) => (entry.code === "placeholder" ? asFatal(entry) : entry)),
  };
}

/** Reads a case's files. `model` overrules its own. */
export function loadCase(one: Case, setup: Setup, model?: string): Result<LoadedCase> {
  const found = new Collector();
  const taken = new Set(setupFiles(setup).map(({ path }) => path));
  const files = [...one.fixtures].flatMap(([path, source]) => {
    if (taken.has(path)) {
      const message = `this file would replace the compiled ${path}`;
      found.add(diagnostic("invalid-case", message, { file: source.file }, "Remove it, or give it another name."));
    }
    return found.take(attempt(() => scratchFile(path, source.bytes(), source.mode))) ?? [];
  });
  return found.result({ ...one, files, execution: { ...one.execution, ...(model && { model }) } });
}

function asFatal(entry: Diagnostic): Diagnostic {
  return { ...entry, severity: "error", fatal: true };
}
