import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { attempt } from "../diagnostics/result.js";
import { nearest } from "../diagnostics/suggest.js";
import type { Index } from "../kinds/definition.js";
import { type TemplateDefinition, templateId } from "../kinds/template.js";
import type { Resolution } from "./resolve.js";

/** Warns of a project's template that was meant to frame its agents, and frames none. */
export function checkTemplatesUsed(
  templates: Index<TemplateDefinition>,
  { agents, partial }: Resolution,
): Diagnostic[] {
  if (partial) return [];
  const builtIn = [...templates].flatMap(([id, layers]) => (layers.at(-1)?.layer.kind === "builtin" ? id : []));
  const isNamed = (id: string): boolean => agents.some(({ settings }) => templateId(settings.template ?? "") === id);
  const isIncluded = (id: string): boolean =>
    [...templates.values()].some(([other]) =>
      new RegExp(`["']${id}[."']`).test(attempt(() => other?.source.text()).value ?? ""),
    );
  return [...templates].flatMap(([id, [template]]) => {
    if (template?.layer.kind !== "project") return [];
    const unused = (help: string): Diagnostic =>
      diagnostic("unused-file", "this template frames no agent", { file: template.source.file }, help);
    if (id === "agent" && agents.length > 0 && agents.every(({ body }) => body))
      return unused("A single-file agent keeps its own text. Make it a folder of partials, or delete the template.");
    const meant = /^\w+$/.test(id) && !builtIn.includes(id) ? nearest(id, ["agent"]) : undefined;
    return meant && !isNamed(id) && !isIncluded(id) ? unused(`Did you mean ${meant}.liquid?`) : [];
  });
}
