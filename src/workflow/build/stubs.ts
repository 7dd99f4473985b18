import { agentStubVariables, nodeStubVariables } from "../codegen/stubs.js";
import type { Program, Target } from "../spec/program.js";
import { missingNodes } from "./check.js";
import { ownFile } from "./nodes.js";
import type { Templates } from "./templates.js";

export interface Stub {
  target: Target;
  file: string;
  text: string;
}

export function draftStubs(templates: Templates, programs: Program[]): Stub[] {
  return [...missingNodes(programs).values()].map((steps) => {
    const target = steps[0].target as Target;
    const text =
      target.kind === "agent"
        ? templates.render("agent-stub", agentStubVariables(target, steps))
        : templates.render("node-stub", nodeStubVariables(target, steps));
    return { target, file: ownFile(target) as string, text };
  });
}
