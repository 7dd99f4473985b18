import { error, fatal, warning } from "./entry.js";

export const testCodes = {
  "agent-not-started": error("Under `verify`, a client does not start an agent."),
  "not-sent": error(
    "Under `verify`, a client does not send a prompt, a skill, a rule or the instructions, or cuts one.",
  ),
  "sent-too-often": error(
    "Under `verify`, a client sends a text more than once, or a rule with `paths` from the start.",
  ),
  "wrong-tools": error("Under `verify`, an agent can do what its tools forbid, or lacks one of them."),
  "client-complains": warning("Under `verify`, a client reports a problem of its own with the set-up."),
  "client-not-run": warning("`verify` passed over a client that is not installed, or that cannot be scripted."),
  "client-failed": fatal("Under `verify`, a client did not run to the end, or none was run."),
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
