import { type Context, type Emitter, Liquid, LiquidError, Output, type Template, toValue, Value } from "liquidjs";
import { LIMITS } from "../../fs/limits.js";
import type { SourceFile } from "../../fs/source-file.js";
import { isMapping } from "../fields.js";
import { LIMIT_HELP, TemplateError } from "./errors.js";
import { KEEP_ENCODING, KeepEncodingTag } from "./keep-encoding.js";
import { CheckedLayoutTag, DirectBlockTag } from "./layout-tags.js";
import { templateFs } from "./template-files.js";

/** A strict, bounded Liquid that reads only `templates` and gives the same text on every machine. */
export function createEngine(templates: Map<string, SourceFile>, outputEscape?: (value: unknown) => string): Liquid {
  const liquid = new Liquid({
    fs: templateFs(templates),
    root: ".",
    cache: true,
    outputEscape,
    strictVariables: true,
    strictFilters: true,
    // Under lenientIf, `{% if missing != "" %}` is true.
    lenientIf: false,
    locale: "en-US",
    timezoneOffset: 0,
    renderLimit: LIMITS.templateMilliseconds,
    memoryLimit: LIMITS.templateMemory,
  });
  liquid.registerTag("layout", CheckedLayoutTag);
  liquid.registerTag("block", DirectBlockTag);
  liquid.registerTag(KEEP_ENCODING, KeepEncodingTag);
  liquid.registerFilter("section", section);
  removeClockAndRandom(liquid);
  bound(liquid);
  return liquid;
}

/** `{{ text | section: "role" }}` wraps text in a tag, unless it is empty or already opens with that tag. */
export function section(value: unknown, name: unknown): string {
  const text = refuseObjects(value).trimEnd();
  if (text === "") return "";
  const open = `<${name}>\n`;
  const afterHeading = /^#.*\n+/.exec(text)?.[0].length ?? 0;
  return text.startsWith(open, afterHeading) ? `\n${text}\n` : `\n${open}${text}\n</${name}>\n`;
}

export function refuseObjects(value: unknown): string {
  const plain = toValue(value);
  if (Array.isArray(plain)) return plain.map(refuseObjects).join("");
  if (!isMapping(plain) || plain instanceof Date) return String(plain ?? "");
  throw new TemplateError(
    "this would print [object Object]",
    `Print one of its fields: ${Object.keys(plain).join(", ")}.`,
  );
}

/** The same sources must give the same bytes, so nothing may read the clock or roll dice. */
function removeClockAndRandom(liquid: Liquid): void {
  delete liquid.filters.sample;
  for (const [name, filter] of Object.entries(liquid.filters)) {
    if (!name.startsWith("date") || typeof filter !== "function") continue;
    liquid.registerFilter(name, function (value, ...args) {
      if (value !== "now" && value !== "today") return filter.call(this, value, ...args);
      throw new TemplateError("a template cannot read the clock", "Put the date in `vars`.");
    });
  }
}

/** Liquid limits time and some allocations. This adds depth, steps and output, which fail fast and alike everywhere. */
function bound({ renderer }: Liquid): void {
  const renderTemplates = renderer.renderTemplates.bind(renderer);
  // Keyed by Liquid's time-limit object, which a render shares with everything that it includes.
  const budgets = new WeakMap<object, { files: (string | undefined)[]; steps: number }>();
  const prepared = new WeakSet<Template[]>();
  renderer.renderTemplates = function* (
    templates: Template[],
    ctx: Context,
    emitter?: Emitter,
  ): IterableIterator<unknown> {
    const budget = budgets.get(ctx.renderLimit) ?? { files: [], steps: 0 };
    if (budget.steps === 0) budgets.set(ctx.renderLimit, budget);
    if (++budget.steps > LIMITS.templateSteps) throw overLimit(`takes more than ${LIMITS.templateSteps} steps`);
    if (budget.files.push(templates[0]?.token.file) > LIMITS.templateDepth) throw tooDeep(budget.files);
    if (!prepared.has(templates)) {
      prepared.add(templates);
      allowDefaults(templates);
    }
    try {
      return yield renderTemplates(templates, ctx, emitter ?? new CappedEmitter());
    } catch (error) {
      // The token of an unknown variable does not know its file.
      if (LiquidError.is(error)) error.token.file ??= templates[0]?.token.file;
      throw error;
    } finally {
      budget.files.pop();
    }
  };
}

/** `files` has the file of each level. One that comes again after another has gone round in a circle. */
function tooDeep(files: (string | undefined)[]): TemplateError {
  const chain = files.filter((file, index) => file !== undefined && file !== files[index - 1]);
  const end = chain.findIndex((file, index) => chain.indexOf(file) < index);
  const circle = end === -1 ? "" : `: ${chain.slice(chain.indexOf(chain[end]), end + 1).join(" renders ")}`;
  return overLimit(`nests deeper than ${LIMITS.templateDepth} levels${circle}`);
}

function overLimit(what: string): TemplateError {
  return new TemplateError(`the template ${what}`, LIMIT_HELP, "template-limit");
}

class CappedEmitter implements Emitter {
  buffer = "";

  write(value: unknown): void {
    this.buffer += typeof value === "string" ? value : refuseObjects(value);
    if (this.buffer.length > LIMITS.templateOutputChars)
      throw overLimit(`writes more than ${LIMITS.templateOutputChars / 2 ** 20} MB`);
  }
}

/** Lets `vars.x | default: "y"` stand for a variable that may be absent, which strict Liquid would refuse. */
function allowDefaults(templates: Template[]): void {
  for (const template of templates) {
    for (const value of template instanceof Output ? [template.value] : (template.arguments?.() ?? [])) {
      if (value instanceof Value && value.filters[0]?.name === "default") {
        value.value = (ctx) => Value.prototype.value.call(value, ctx, true);
      }
    }
  }
}
