import { splitList } from "../../clients/claude/facts.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { SourceFile } from "../../fs/source-file.js";
import type { Definition } from "../definition.js";
import type { IdReference } from "../lookup.js";
import type { CallPattern, CaseFile, Grader } from "./schema.js";

/** A case's folder. Its `source` is prompt.md, or else case.yaml. */
export interface CaseDefinition extends Definition {
  /** All of them, by their paths in the folder. */
  files: Map<string, SourceFile>;
}

/** A request, and how to grade what comes of it. Its fields are named as in case.yaml. */
export interface Case extends Omit<CaseFile, "agent" | "execution" | "graders"> {
  id: string;
  /** The file that defines it. */
  file: string;
  agent?: IdReference;
  execution: NonNullable<CaseFile["execution"]> & { prompt: string };
  graders: Grader[];
  /** What a run starts with, by its path in the scratch folder. */
  fixtures: Map<string, SourceFile>;
  /** One for each thing in it that only `claude plugin eval` can run. */
  unsupported: Diagnostic[];
}

/** The folder of a case whose files are copied into each run. */
export const FIXTURES = "files/";

export const DEFAULT_TOOLS = ["Read", "Glob", "Grep", "Skill", "Agent"];

/** Its permission rules, such as `Read` and `Bash(npm test)`. */
export function allowedTools({ allowed_tools = DEFAULT_TOOLS }: Case["execution"]): string[] {
  return splitList(allowed_tools).map((rule) => rule.replace(/^Task\b/, "Agent"));
}

export function callPattern(call: string | CallPattern): CallPattern {
  return typeof call === "string" ? { tool: call } : call;
}
