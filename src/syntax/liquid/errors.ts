import { LiquidError } from "liquidjs";
import { type Diagnostic, diagnostic, Failure, type Place } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import type { SourceFile } from "../../fs/source-file.js";
import { type Fields, isMapping } from "../fields.js";

/** An error from our own tags and limits. Liquid wraps it, and adds the place. */
export class TemplateError extends Error {
  constructor(
    message: string,
    readonly help: string,
    readonly code: "template-error" | "template-limit" = "template-error",
  ) {
    super(message);
  }
}

const LIMIT_HELP = "Look for a loop over a huge range, or a template that renders itself.";

export function overLimit(what: string): TemplateError {
  return new TemplateError(`the template ${what}`, LIMIT_HELP, "template-limit");
}

interface ErrorContext {
  templates: Map<string, SourceFile>;
  filters: string[];
  scope: Fields;
  /** Where to point when Liquid gives no place. */
  fallback: Place;
}

/** Turns whatever Liquid threw into diagnostics at the template's line. */
export function explainLiquidError(error: unknown, context: ErrorContext): Diagnostic[] {
  const wrapped = LiquidError.is(error) ? error : undefined;
  const cause = wrapped?.originalError ?? error;
  if (cause instanceof Failure) return cause.diagnostics;
  const place = wrapped ? placeOf(wrapped, context.templates) : context.fallback;
  if (cause instanceof TemplateError) return [diagnostic(cause.code, cause.message, place, cause.help)];
  const message = (cause instanceof Error ? cause.message : String(cause)).replace(
    /(?:, file:.*)?, line:\d+, col:\d+$/s,
    "",
  );
  if (cause instanceof RangeError || message.endsWith("limit exceeded")) {
    return [diagnostic("template-limit", `the template does too much: ${message}`, place, LIMIT_HELP)];
  }
  const [text, help] = reword(message, context);
  return [diagnostic("template-error", text, place, help)];
}

/** The name of the variable whose absence made Liquid throw, if that was the cause. */
export function unknownVariable(error: unknown): string | undefined {
  const cause = LiquidError.is(error) ? error.originalError : undefined;
  return cause && "variableName" in cause ? String(cause.variableName) : undefined;
}

function placeOf({ token }: LiquidError, templates: Map<string, SourceFile>): Place {
  const text = token.getText();
  const indent = text.length - text.trimStart().length;
  const file = templates.get(token.file ?? "")?.file ?? token.file;
  return locator(file, token.input)(token.begin + indent, text.trim().split("\n", 1)[0]?.length);
}

function reword(message: string, { templates, filters, scope }: ErrorContext): [message: string, help: string] {
  const [, kind, name = ""] =
    /^(?:undefined (variable|filter): |ENOENT: Failed to lookup ")(.*?)(?:" in ".*)?$/s.exec(message) ?? [];
  if (kind === "filter")
    return [`unknown filter "${name}"`, didYouMean(name, filters) || "Use one of Liquid's own filters."];
  if (kind === "variable") {
    const steps = name.split(".");
    const last = steps.pop() ?? "";
    const parent = steps.reduce<unknown>((value, step) => (isMapping(value) ? value[step] : undefined), scope);
    const known = isMapping(parent) ? Object.keys(parent) : [];
    const more =
      steps[0] === "vars"
        ? "Define it under `vars`, or add `| default:`."
        : known.length > 0
          ? `There are ${known.join(", ")}.`
          : "Check its spelling.";
    return [`unknown variable "${name}"`, didYouMean(last, known, more)];
  }
  if (name) return [`no template is named "${name}"`, suggestTemplate(name, templates)];
  return [message, "Fix the Liquid here. Text that is not Liquid goes between {% raw %} and {% endraw %}."];
}

export function suggestTemplate(name: string, templates: Map<string, SourceFile>): string {
  const names = [...templates.keys()].map((known) => known.replace(/(?:\.md)?(?:\.liquid)?$/, ""));
  return didYouMean(name, names, "Templates are read only from .claude-src/templates/ and the other template roots.");
}
