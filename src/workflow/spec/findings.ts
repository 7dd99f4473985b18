import type { Code } from "../../diagnostics/catalogue.js";
import { type Diagnostic, diagnostic, Failure, type Place } from "../../diagnostics/diagnostic.js";
import { type Locate, locator } from "../../diagnostics/position.js";
import { attempt } from "../../diagnostics/result.js";

/** A stretch of a spec's text. */
export interface Span {
  start: number;
  end: number;
}

export interface Word extends Span {
  text: string;
}

/** A question for the user. The answer, between `before` and `after`, replaces `span` in the spec. */
export interface Question {
  diagnostic: Diagnostic;
  prompt: string;
  example: string;
  span: Span;
  before?: string;
  after?: string;
}

/** One spec's text, and what has been found wrong with it. */
export class Findings {
  readonly diagnostics: Diagnostic[] = [];
  readonly questions: Question[] = [];
  readonly locate: Locate;

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.locate = locator(file, text);
  }

  place({ start, end }: Span): Place {
    return this.locate(start, Math.max(1, end - start));
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  report(code: Code, message: string, span: Span, help: string): void {
    this.diagnostics.push(diagnostic(code, message, this.place(span), help));
  }

  /** Reports an error, and abandons parsing up to the nearest `attempt`. */
  fail(code: Code, message: string, span: Span, help: string): never {
    throw new Failure(diagnostic(code, message, this.place(span), help));
  }

  attempt<T>(work: () => T): T | undefined {
    const { value, diagnostics } = attempt(work);
    this.diagnostics.push(...diagnostics);
    return value;
  }

  ask(problem: string, at: Span, help: string, question: Omit<Question, "diagnostic">): void {
    const entry = diagnostic("spec-question", problem, this.place(at), `${question.prompt} ${help}`);
    this.diagnostics.push(entry);
    this.questions.push({ ...question, diagnostic: entry });
  }
}
