import { type Liquid, type Template, toValue } from "liquidjs";
import { diagnostic, Failure, type Place } from "../../diagnostics/diagnostic.js";
import { attempt } from "../../diagnostics/result.js";
import { sha256 } from "../../fs/hash.js";
import { placeOfTextIn, type SourceFile } from "../../fs/source-file.js";
import type { Fields } from "../fields.js";
import { refuseObjects } from "./emitter.js";
import { createEngine } from "./engine.js";
import { explainLiquidError, suggestTemplate, unknownVariable } from "./errors.js";
import type { Printed } from "./frontmatter.js";
import { liquidHead, markFor, withValidFrontmatter } from "./frontmatter.js";
import { fullName } from "./template-files.js";

/** Renders through the layered template roots. An error is thrown as a Failure at the template's line. */
export class Renderer {
  /** Changes when any template does, or when a new one shadows another. */
  readonly stamp: string;
  private readonly below: [folder: string, renderer: Renderer][];
  private liquid: Liquid | undefined;
  private readonly parsed = new Map<string, Template[]>();
  /** An engine that prints a mark for each value, and keeps the value in `printed`. */
  private marking: Liquid | undefined;
  private printed: Printed[] = [];
  /** A template that ran into a limit is not run again for each of a thousand agents. */
  private readonly runaways = new Map<string, Failure>();

  /**
   * With `varsIncomplete`, an unknown `vars.NAME` fails with no diagnostic: a broken stack might have defined it, and
   * that has been reported. `ownFragments` has, for the files below a folder, the templates that they get instead.
   */
  constructor(
    readonly templates: Map<string, SourceFile>,
    private readonly varsIncomplete = false,
    ownFragments = new Map<string, Map<string, SourceFile>>(),
  ) {
    this.below = [...ownFragments].map(([folder, own]) => [
      folder,
      new Renderer(new Map([...templates, ...own]), varsIncomplete),
    ]);
    const stamps = [...this.templates].map(([name, { file, stamp }]) => `${name} ${file} ${stamp}`);
    this.stamp = sha256([...stamps, ...this.below.map(([, { stamp }]) => stamp)].join("\n"));
  }

  get hasOwnFragments(): boolean {
    return this.below.length > 0;
  }

  /** The renderer for the names that are written at a place. */
  at(place: () => Place): Renderer {
    return this.below.find(([folder]) => place().file?.startsWith(folder))?.[1] ?? this;
  }

  get engine(): Liquid {
    this.liquid ??= createEngine(this.templates);
    return this.liquid;
  }

  /** The file of a template. `place` is where it was named. */
  template(name: string, place: () => Place = () => ({})): SourceFile {
    const source = this.templates.get(fullName(this.templates, name) ?? "");
    if (source) return source;
    throw new Failure(
      diagnostic("template-error", `no template is named "${name}"`, place(), suggestTemplate(name, this.templates)),
    );
  }

  render(name: string, scope: Fields): string {
    return this.guarded(this.template(name).file, scope, () => {
      const parsed = this.parsed.get(name) ?? this.engine.parseFileSync(name);
      this.parsed.set(name, parsed);
      // As globals, the variables also reach fragments under {% render %}.
      return this.engine.renderSync(parsed, {}, { globals: scope });
    });
  }

  /** The text of a Markdown source, rendered first if its name ends in `.liquid`. */
  text(source: SourceFile, scope: Fields): string {
    const text = source.text();
    const renderer = this.at(() => source);
    return source.file.endsWith(".liquid") ? renderer.renderText(renderer.engine, source, text, scope) : text;
  }

  /** The same for a file with frontmatter, which stays valid whatever the variables hold. `text` may be its start alone. */
  markdown(source: SourceFile, scope: Fields, text = source.text()): string {
    if (!source.file.endsWith(".liquid")) return text;
    const renderer = this.at(() => source);
    if (renderer !== this) return renderer.markdown(source, scope, text);
    const plain = this.renderText(this.engine, source, text, scope);
    if (liquidHead(text) === undefined) return plain;
    this.printed = [];
    this.marking ??= createEngine(this.templates, (value) =>
      markFor(this.printed.push({ value: toValue(value), text: refuseObjects(value) }) - 1),
    );
    const marked = attempt(() => this.renderText(this.marking as Liquid, source, text, scope)).value;
    return marked === undefined ? plain : withValidFrontmatter(source, plain, marked, this.printed);
  }

  private renderText(engine: Liquid, { file }: SourceFile, text: string, scope: Fields): string {
    return this.guarded(file, scope, () => engine.renderSync(engine.parse(text, file), {}, { globals: scope }));
  }

  /** Where `text` first stands in the template `first`, or else in one of the user's other templates. */
  find(text: string, first: SourceFile): Place | undefined {
    const others = [...this.templates].filter(([name]) => !name.startsWith("builtin/")).map(([, source]) => source);
    return text === "" ? undefined : placeOfTextIn([first, ...others], text);
  }

  private guarded(file: string, scope: Fields, render: () => string): string {
    const known = this.runaways.get(file);
    if (known) throw known;
    try {
      return render();
    } catch (error) {
      if (this.varsIncomplete && unknownVariable(error)?.startsWith("vars.")) throw new Failure([]);
      const filters = Object.keys(this.engine.filters);
      const failure = new Failure(
        explainLiquidError(error, { templates: this.templates, filters, scope, fallback: { file, line: 1 } }),
      );
      if (failure.diagnostics[0]?.code === "template-limit") this.runaways.set(file, failure);
      throw failure;
    }
  }
}
