import { fatal, warning } from "./entry.js";

export const testCodes = {
  "invalid-case": fatal("A case or one of its graders is invalid, or could never pass."),
  "skill-cases-invalid": warning("A skill's evals/evals.json is invalid, so `test` cannot run its cases."),
  "case-unsupported": warning("A case uses something that only `claude plugin eval` runs, so `test` leaves it out."),
  "no-cases": fatal("`test` has no case to run."),
  "case-not-run": fatal(
    "A run ended without a result: the client, the model or a grader failed, or a limit was reached.",
  ),
  "case-without-plugin": warning("The project uses a skill of an installed plugin, which a case's run does not load."),
  "against-unusable": fatal("The git ref of `test --against` does not exist, or its sources do not compile."),
  "too-few-runs": warning("`test --against` was given too few runs to tell any difference from noise."),
  "plugin-case-left-out": warning("A case is not in a plugin, since `claude plugin eval` could not run it there."),
};
