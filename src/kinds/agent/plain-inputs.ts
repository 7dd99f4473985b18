// What an agent is rendered from, as plain data: for another thread, and for the next run to render after an edit.

import { attempt } from "../../diagnostics/result.js";
import { lazy } from "../../fs/cache.js";
import type { Disk } from "../../fs/disk.js";
import { DiskFile } from "../../fs/disk-file.js";
import type { SourceFile } from "../../fs/source-file.js";
import { Renderer } from "../../syntax/liquid/renderer.js";
import type { IdReference } from "../lookup.js";
import type { RenderContext } from "../render-context.js";
import { preloadedText } from "../skill/preloaded-text.js";
import { type AgentInputs, type RenderedAgent, renderAgent } from "./render.js";

/** Each file is given by its path. */
export interface PlainInputs extends Pick<AgentInputs, "metadata" | "sanitize" | "template" | "vars"> {
  partials: [name: string, file: string][];
  body?: string;
  prepend: string[];
  append: string[];
  embedded: ({ file: string; once: boolean } | null)[];
}

export interface PlainContext extends Pick<RenderContext, "shared"> {
  templates: [name: string, file: string][];
}

export function plainInputs(inputs: AgentInputs): PlainInputs {
  const { metadata, sanitize, template, vars, partials, body, prepend, append, embedded } = inputs;
  return {
    metadata,
    sanitize,
    template,
    vars,
    partials: Object.entries(partials).map(([name, { file }]) => [name, file]),
    body: body?.file,
    prepend: prepend.map(({ id }) => id),
    append: append.map(({ id }) => id),
    embedded: embedded.map((skill) => (skill ? { file: skill.source.file, once: skill.once } : null)),
  };
}

export function plainContext({ renderer, shared }: RenderContext): PlainContext | undefined {
  const templates = [...renderer.templates];
  if (renderer.hasOwnFragments || !templates.every(([, source]) => isAsOnDisk(source))) return undefined;
  return { shared, templates: templates.map(([name, { file }]) => [name, file]) };
}

export function isAsOnDisk(source: SourceFile): boolean {
  return source instanceof DiskFile && source.isSaved;
}

/**
 * Returns a function that renders an agent. It gives nothing when there is anything to report, since only a whole
 * build knows the place of each diagnostic.
 */
export function plainRenderer(disk: Disk, plain: PlainContext): (inputs: PlainInputs) => RenderedAgent | undefined {
  const files = (named: [string, string][]): [string, SourceFile][] =>
    named.map(([name, file]) => [name, disk.open(file)]);
  const context = { shared: plain.shared, renderer: new Renderer(new Map(files(plain.templates))) };
  const fragment = (id: string): IdReference => ({ id, place: () => ({}) });
  const skills = new Map<string, { source: SourceFile; text(): string }>();
  const skillAt = (file: string): { source: SourceFile; text(): string } => {
    const source = disk.open(file);
    const skill = skills.get(file) ?? { source, text: lazy(() => preloadedText(source)) };
    skills.set(file, skill);
    return skill;
  };
  return (given) => {
    const inputs: AgentInputs = {
      ...given,
      partials: Object.fromEntries(files(given.partials)),
      body: given.body === undefined ? undefined : disk.open(given.body),
      prepend: given.prepend.map(fragment),
      append: given.append.map(fragment),
      embedded: given.embedded.map((skill) => (skill ? { ...skillAt(skill.file), once: skill.once } : undefined)),
    };
    const rendered = attempt(() => renderAgent(inputs, context)).value;
    return rendered?.diagnostics.length === 0 ? rendered.value : undefined;
  };
}
