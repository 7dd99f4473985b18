import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { explainSystemError, isSystemError } from "../../diagnostics/system-error.js";
import type { Disk } from "../../fs/disk.js";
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

/** Creates all of the stubs or none, and never replaces a file. */
export function writeStubs(disk: Disk, stubs: Stub[]): void {
  for (const [index, { file, text }] of stubs.entries()) {
    try {
      mkdirSync(dirname(disk.absolute(file)), { recursive: true });
      writeFileSync(disk.absolute(file), text, { flag: "wx" });
    } catch (error) {
      for (const made of stubs.slice(0, index)) rmSync(disk.absolute(made.file));
      if (!isSystemError(error)) throw error;
      const { cause, fix } = explainSystemError(error);
      throw new Failure(diagnostic("io-error", `cannot create ${file}: ${cause}`, { file }, fix));
    }
  }
}
