/** Each partial's file, less `.md`, and the template variable that holds it, in the order of the prompt. */
export const PARTIALS = {
  intro: "intro",
  "critical-requirements": "criticalRequirementsTop",
  workflow: "workflow",
  examples: "examples",
  "output-format": "outputFormat",
  "critical-reminders": "criticalReminders",
} as const;

/** The tag that each stands in. */
export const PARTIAL_TAGS: Record<PartialName, string> = {
  intro: "role",
  "critical-requirements": "requirements",
  workflow: "workflow",
  examples: "examples",
  "output-format": "output_format",
  "critical-reminders": "reminders",
};

export type PartialName = keyof typeof PARTIALS;

export const PARTIAL_NAMES = Object.keys(PARTIALS) as PartialName[];

/** What the agents-inc CLI has called three of them since August 2026, both as files and as template variables. */
export const RENAMED_PARTIALS = { identity: "intro", playbook: "workflow", output: "output-format" } as const;
