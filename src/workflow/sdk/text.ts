import { type Liquid, LiquidError, toValue } from "liquidjs";
import { refuseObjects } from "../../syntax/liquid/emitter.js";
import { createEngine } from "../../syntax/liquid/engine.js";

let shared: Liquid | undefined;

/** Renders Liquid over `values`. It reads no file and no clock, so a resumed run gets the same text. */
export function text(template: string, values: object = {}): string {
  return render(textEngine(), template, values);
}

export function textEngine(): Liquid {
  shared ??= createTextEngine((value) => value);
  return shared;
}

/** `print` gets the text of each `{{ value }}`, and returns what stands for it. */
export function createTextEngine(print: (value: string) => string): Liquid {
  const liquid = createEngine(new Map(), (value) => print(printable(value)));
  for (const tag of ["include", "render", "layout", "block"]) delete liquid.tags[tag];
  return liquid;
}

export function render(liquid: Liquid, template: string, values: object): string {
  try {
    // A copy, since `{% increment %}` writes to it. A value that was left out prints as nothing.
    return liquid.parseAndRenderSync(template, { ...values }, { strictVariables: false });
  } catch (error) {
    if (!LiquidError.is(error)) throw error;
    const cause = (error.originalError ?? error).message.replace(/, line:\d+, col:\d+$/, "");
    throw new Error(`cannot render ${error.token.getText().slice(0, 80)}: ${cause}`);
  }
}

function printable(value: unknown): string {
  const plain = toValue(value);
  if (typeof plain !== "number" || Number.isFinite(plain)) return refuseObjects(plain);
  throw new Error(`it gives ${plain}, as a division by zero does`);
}
