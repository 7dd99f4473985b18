// Liquid limits time and some allocations. This adds depth, steps and output, which fail fast and alike everywhere.
// It also walks the commonest tags itself, since Liquid's generators for them take longer than all that they print.

import {
  BlockTag,
  type Context,
  type Emitter,
  IfTag,
  isTruthy,
  type Liquid,
  LiquidError,
  Output,
  RenderError,
  type Template,
  toValue,
  toValueSync,
  Value,
} from "liquidjs";
import { LIMITS } from "../../fs/limits.js";
import { CappedEmitter } from "./emitter.js";
import { overLimit, type TemplateError } from "./errors.js";

/** What one render has used, with everything that it includes. */
interface Budget {
  /** The file of each level. */
  files: (string | undefined)[];
  steps: number;
}

export function boundRendering({ renderer }: Liquid): void {
  const renderAsync = renderer.renderTemplates.bind(renderer);
  // Keyed by Liquid's time-limit object, which a render shares with everything that it includes.
  const budgets = new WeakMap<object, Budget>();
  renderer.renderTemplates = function* (
    templates: Template[],
    ctx: Context,
    emitter: Emitter = new CappedEmitter(),
  ): IterableIterator<unknown> {
    const budget = budgets.get(ctx.renderLimit) ?? { files: [], steps: 0 };
    if (budget.steps === 0) budgets.set(ctx.renderLimit, budget);
    if (ctx.sync) {
      renderAll(templates, ctx, emitter, budget);
      return emitter.buffer;
    }
    enter(templates, budget);
    try {
      return yield renderAsync(templates, ctx, emitter);
    } catch (error) {
      throw withFile(error, templates);
    } finally {
      budget.files.pop();
    }
  };
}

function renderAll(templates: Template[], ctx: Context, emitter: Emitter, budget: Budget): void {
  enter(templates, budget);
  try {
    for (const template of templates) {
      ctx.renderLimit.check();
      try {
        renderOne(template, ctx, emitter, budget);
      } catch (error) {
        throw withFile(LiquidError.is(error) ? error : new RenderError(error as Error, template), templates);
      }
      if (ctx.breakCalled || ctx.continueCalled) return;
    }
  } finally {
    budget.files.pop();
  }
}

function renderOne(template: Template, ctx: Context, emitter: Emitter, budget: Budget): void {
  if (template instanceof Output) emitter.write(evaluate(template.value, ctx));
  else if (template instanceof IfTag) {
    const branch = template.branches.find(({ value }) => isTruthy(evaluate(value, ctx), ctx));
    renderAll(branch?.templates ?? template.elseTemplates ?? NOTHING, ctx, emitter, budget);
  } else if (template instanceof BlockTag && isFinal(template, ctx))
    renderAll(template.templates, ctx, emitter, budget);
  else {
    const text = toValueSync(template.render(ctx, emitter));
    if (text) emitter.write(text);
  }
}

const NOTHING: Template[] = [];

function evaluate(value: Value, ctx: Context): unknown {
  return toValue(toValueSync(value.value(ctx, false)));
}

/** Whether a block is printed as it stands: it is not kept for a layout, and nothing overrides it. */
function isFinal({ block }: BlockTag, ctx: Context): boolean {
  return !ctx.getRegister("blockMode") && !ctx.getRegister<Record<string, unknown> | undefined>("blocks")?.[block];
}

const prepared = new WeakSet<Template[]>();

function enter(templates: Template[], budget: Budget): void {
  if (++budget.steps > LIMITS.templateSteps) throw overLimit(`takes more than ${LIMITS.templateSteps} steps`);
  if (budget.files.push(templates[0]?.token.file) > LIMITS.templateDepth) throw tooDeep(budget.files);
  if (prepared.has(templates)) return;
  prepared.add(templates);
  allowDefaults(templates);
}

/** The token of an unknown variable does not know its file. */
function withFile(error: unknown, templates: Template[]): unknown {
  if (LiquidError.is(error)) error.token.file ??= templates[0]?.token.file;
  return error;
}

/** A file that comes again after another has gone round in a circle. */
function tooDeep(files: (string | undefined)[]): TemplateError {
  const chain = files.filter((file, index) => file !== undefined && file !== files[index - 1]);
  const end = chain.findIndex((file, index) => chain.indexOf(file) < index);
  const circle = end === -1 ? "" : `: ${chain.slice(chain.indexOf(chain[end]), end + 1).join(" renders ")}`;
  return overLimit(`nests deeper than ${LIMITS.templateDepth} levels${circle}`);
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
