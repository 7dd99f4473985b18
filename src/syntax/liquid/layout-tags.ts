import {
  BlockTag,
  type Context,
  type Emitter,
  LayoutTag,
  Output,
  RenderError,
  type Template,
  TypeGuards,
  toValueSync,
} from "liquidjs";
import { didYouMean } from "../../diagnostics/suggest.js";
import { TemplateError } from "./errors.js";

/** `{% layout %}`, refusing what Liquid would drop without a word: unknown blocks, and text outside any block. */
export class CheckedLayoutTag extends LayoutTag {
  private checked = false;

  override *render(ctx: Context, emitter: Emitter): Generator<unknown, unknown, unknown> {
    if (!this.checked) this.check();
    this.checked = true;
    return yield* super.render(ctx, emitter);
  }

  private check(): void {
    const offered = this.inheritedBlocks([this.token.file]);
    if (!offered) return;
    for (const template of this.templates) {
      const prints =
        template instanceof Output || (TypeGuards.isHTMLToken(template.token) && template.token.getText().trim());
      if (template instanceof BlockTag ? offered.has(template.block) : !prints || offered.has("")) continue;
      const blocks = `Its blocks are ${[...offered].join(", ")}.`;
      const problem =
        template instanceof BlockTag
          ? new TemplateError(
              `"${this.file}" has no block named "${template.block}"`,
              didYouMean(template.block, offered, blocks),
            )
          : new TemplateError("text outside a block is dropped by a layout", `Move it into a block. ${blocks}`);
      throw new RenderError(problem, template);
    }
  }

  /** The blocks of the layouts above this one. Undefined when a name is only known while rendering. */
  private inheritedBlocks(below: (string | undefined)[]): Set<string> | undefined {
    if (typeof this.file !== "string") return undefined;
    const parent = toValueSync(this.liquid._parseLayoutFile(this.file, true, this.token.file)) as Template[];
    const name = parent[0]?.token.file;
    if (name !== undefined && below.includes(name)) {
      const help = `To build on the built-in template, write {% layout "builtin/${this.file}" %}.`;
      throw new RenderError(new TemplateError(`the layout "${this.file}" leads back to this file`, help), this);
    }
    const names = new Set<string>();
    for (const template of descendants(parent)) {
      if (template instanceof BlockTag) names.add(template.block);
      if (!(template instanceof CheckedLayoutTag)) continue;
      const higher = template.inheritedBlocks([...below, name]);
      if (!higher) return undefined;
      for (const block of higher) names.add(block);
    }
    return names;
  }
}

function descendants(templates: Template[]): Template[] {
  return templates.flatMap((template) => [
    template,
    ...descendants(template.children ? (toValueSync(template.children(false, true)) as Template[]) : []),
  ]);
}
