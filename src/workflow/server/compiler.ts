import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { compileWorkflows, hasWorkflows } from "../build/compile-workflows.js";
import { listWorkflows } from "../build/list.js";

/** Each compiles one workflow, and throws a Failure when its run cannot start, or go on. */
type CompileOne = Record<"toStart" | "toResume", (name: string) => Promise<void>>;

/** Keeps `generated/` up to date for the requests of a server, one compile at a time. */
export class Compiler {
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly root: string,
    private readonly compileOne: CompileOne,
  ) {}

  toStart(name: string): Promise<void> {
    return this.inTurn(() => this.compileOne.toStart(name));
  }

  toResume(name: string): Promise<void> {
    return this.inTurn(() => this.compileOne.toResume(name));
  }

  /** Returns what is wrong. A half-written spec does not hold back the others. */
  all(): Promise<Diagnostic[]> {
    return this.inTurn(async () => {
      if (!hasWorkflows(this.root)) return [];
      const { ok, diagnostics } = await compileWorkflows(this.root);
      const specs = ok ? [] : (await listWorkflows(this.root)).workflows;
      const names = specs.filter(({ status }) => status === "new" || status === "stale").map(({ name }) => name);
      if (names.length > 0) await compileWorkflows(this.root, { names });
      return diagnostics;
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.last.then(work);
    this.last = result.catch(() => {});
    return result;
  }
}
