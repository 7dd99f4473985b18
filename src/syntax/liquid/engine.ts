import { Liquid, type Template } from "liquidjs";
import { LIMITS } from "../../fs/limits.js";
import type { SourceFile } from "../../fs/source-file.js";
import { refuseObjects } from "./emitter.js";
import { TemplateError } from "./errors.js";
import { KEEP_ENCODING, KeepEncodingTag } from "./keep-encoding.js";
import { CheckedLayoutTag } from "./layout-tags.js";
import { boundRendering } from "./render-loop.js";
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
  liquid.registerTag(KEEP_ENCODING, KeepEncodingTag);
  liquid.registerFilter("section", section);
  removeClockAndRandom(liquid);
  keepParsedFiles(liquid);
  boundRendering(liquid);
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

/** Liquid makes a whole parser before it asks its own cache, each time that a fragment or a layout is rendered. */
function keepParsedFiles(liquid: Liquid): void {
  for (const method of ["_parsePartialFile", "_parseLayoutFile"] as const) {
    const parse = liquid[method].bind(liquid);
    const parsed = new Map<string, Template[]>();
    liquid[method] = function* (file, sync, from) {
      const key = `${from}\0${file}`;
      const templates = parsed.get(key) ?? (yield* parse(file, sync, from));
      parsed.set(key, templates);
      return templates;
    };
  }
}
