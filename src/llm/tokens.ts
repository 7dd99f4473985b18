export type Estimator = (text: string) => number;

/** Counts tokens with a public table for Claude. Current models may count differently, so it is an estimate. */
export async function loadEstimator(): Promise<Estimator> {
  // The table is megabytes of code, which only a budget or a question about tokens pays for.
  return (await import("./tokenizer.js")).countTokens;
}
