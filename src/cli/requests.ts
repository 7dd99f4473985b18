import { hideCredentials } from "../diagnostics/credentials.js";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { printable } from "../diagnostics/terminal-text.js";
import { adviceAfter } from "../features/edit/advice.js";
import { applyRequest } from "../features/edit/request.js";
import type { Request } from "../features/edit/request-targets.js";
import { pointToImport } from "../features/import/hints.js";
import { nounOf } from "../kinds/registry.js";
import { describeChanges, paintDiff } from "./changes.js";
import type { Call, Outcome } from "./command.js";

export interface RequestOptions {
  to?: string;
  from?: string;
  preload?: boolean;
  force?: boolean;
}

/** `add` and `remove`. */
export async function runRequest(adding: boolean, call: Call<RequestOptions>): Promise<Outcome> {
  const { options, cwd, paint } = call;
  const [kind, id] = call.args as [Request["kind"], string];
  const { to, from, preload, force } = options;
  const agent = to ?? from;
  const example = `For example: agentcc ${adding ? "add skill vitest --to" : "remove skill vitest --from"} tester`;
  const usage = (message: string): Failure => new Failure(diagnostic("usage", message, {}, example));
  if (kind !== "skill" && agent !== undefined) throw usage(`${adding ? "--to" : "--from"} is only for a skill`);
  if (preload !== undefined && agent === undefined)
    throw usage("only a skill that goes --to an agent can be preloaded");

  const root = call.root();
  const {
    ok,
    saved,
    diagnostics,
    files,
    diff = "",
  } = await applyRequest(root, { adding, kind, id, agent, preload, force, cwd });
  const data = { saved, files, diff };
  if (!ok)
    return {
      diagnostics: await pointToImport(root, diagnostics),
      data,
      text: saved ? "The config was saved, and the compile failed." : "Nothing was saved, since it would not compile.",
    };
  const advice = await adviceAfter(root, { adding, kind, id });
  const withAdvice = (text: string): string => (advice === undefined ? text : `${text}\n${printable(advice)}`);
  if (saved)
    return {
      diagnostics,
      data,
      text: withAdvice(`${paintDiff(diff, paint)}\n${describeChanges(files, paint, { all: options.verbose })}`),
    };
  const state = `${adding ? "already has" : "does not have"} the ${kind === "source" ? kind : nounOf(kind)} "${hideCredentials(id)}"`;
  return {
    data,
    text: withAdvice(printable(`Nothing to change: ${agent === undefined ? "the project" : `"${agent}"`} ${state}.`)),
  };
}
