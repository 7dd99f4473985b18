const MB = 1024 * 1024;

/** Each is far above real use. docs/limits.md lists them. */
export const LIMITS = {
  textBytes: 4 * MB,
  /** A config names every agent's skills, so it may be larger than a prompt. */
  configBytes: 16 * MB,
  supportFileBytes: 64 * MB,
  frontmatterChars: 64 * 1024,
  yamlDepth: 64,
  /** Values in one YAML file once its aliases are expanded. */
  yamlValues: 2_000_000,
  /** Diagnostics from one check of one text. */
  findings: 1000,
  folderDepth: 32,
  /** Of one commit of a git source. */
  sourceFiles: 200_000,
  sourceBytes: 1024 * MB,
  /** How long git may print nothing before it is stopped, when there is no terminal for Ctrl-C. */
  gitSilenceSeconds: 60,
  /** For one pattern of a grader, on one run. */
  patternSeconds: 2,
  templateDepth: 100,
  templateSteps: 200_000,
  templateMilliseconds: 10_000,
  templateMemory: 10_000_000,
  templateOutputChars: 16 * MB,
} as const;
