import { contentsOf } from "../contents.js";
import { copyTo } from "../copy.js";
import type { Kind } from "../kind.js";
import { fillIn, markdownText } from "../starter.js";
import { type CaseDefinition, DEFAULT_TOOLS } from "./case.js";
import { findCases } from "./find.js";
import { readCase } from "./read.js";

export const evalKind: Kind<CaseDefinition> = {
  find: findCases,
  foundOnDemand: true,
  normalizeId: (typed) => typed.replaceAll("/", ":"),
  describe(definition) {
    const { description, execution } = readCase(definition).value ?? {};
    return description ?? execution?.prompt.split("\n", 1)[0] ?? "";
  },
  contents: ({ source, files }) => contentsOf(source, Object.fromEntries(files)),
  copies: ({ id, files }) => [...files].map(([name, source]) => copyTo(`${casePath(id)}/${name}`, source)),
  starter(typed) {
    const names = typed.split(/[:/]/);
    const id = names.join(":");
    const path = casePath(id);
    const files = {
      [`${path}/prompt.md`]: markdownText(
        { max_turns: 10, allowed_tools: DEFAULT_TOOLS },
        fillIn("the request. Put the files that it needs in files/. To send it to one agent, add `agent: ID` above."),
      ),
      [`${path}/graders/criteria.md`]: markdownText({ type: "llm" }, fillIn("what a good reply must say or do.")),
    };
    return { id, names, path, files, next: `run \`agentcc test ${id}\`` };
  },
};

export function casePath(id: string): string {
  return `evals/${id.replaceAll(":", "/")}`;
}
