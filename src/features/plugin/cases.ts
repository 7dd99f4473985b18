// The project's cases, as `claude plugin eval` reads them.
import { stringify } from "yaml";
import { contentsOfPlugin, type PluginContents } from "../../clients/claude/plugin/contents.js";
import { qualifyNames } from "../../clients/claude/plugin/qualify.js";
import { qualifyTools } from "../../clients/claude/plugin/server-names.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { attempt, Collector, type Result } from "../../diagnostics/result.js";
import { allowedTools, type Case, type CaseDefinition, callPattern } from "../../kinds/eval/case.js";
import { casePath } from "../../kinds/eval/kind.js";
import { ownIn } from "../../kinds/eval/own-cases.js";
import { readCase } from "../../kinds/eval/read.js";
import type { CallPattern, Grader } from "../../kinds/eval/schema.js";
import { SOURCES } from "../../kinds/layer.js";
import { PrivateFiles } from "../../pipeline/private-files.js";
import type { Project } from "../../project/load.js";
import type { Bundle } from "./bundles.js";
import { type PluginFile, pluginFile } from "./plugin-file.js";
import { isSecret } from "./publishable.js";

/** The client knows no files/, so a case that has them gets this as its scaffold script. */
const COPY_SCRIPT = { name: "copy-files.sh", text: '#!/bin/sh\ncp -R "$(dirname "$0")/files/." .\n' };

/** `notes` name the cases that are left out. Only the plugin of the whole project has any. */
export function shippedCases(project: Project, bundle: Bundle): Result<{ files: PluginFile[]; notes: Diagnostic[] }> {
  const found = new Collector();
  const notes: Diagnostic[] = [];
  const finder = new PrivateFiles(project.disk);
  const contents = contentsOfPlugin(bundle.name, bundle.resolution);
  const whyLeftOut = (definition: CaseDefinition, { agent, fixtures, context }: Case): string | undefined => {
    if (agent) return "`claude plugin eval` cannot run a case as one agent";
    if (fixtures.size > 0 && context?.scaffold_script) return "it has both files/ and a scaffold script";
    const [name] =
      [...definition.files].find(([path, source]) =>
        finder.ofFile({ ...definition, source }, SOURCES, () => isSecret(project.disk, source, path)),
      ) ?? [];
    return name && `its ${name} is ignored by git, or looks like a secret and is not in git`;
  };

  const files = (bundle.from === "project" ? ownIn(project.catalogue.evals) : []).flatMap((definition) => {
    const one = found.take(readCase(definition));
    if (!one) return [];
    const why = whyLeftOut(definition, one);
    if (why === undefined) return found.take(attempt(() => filesOf(definition, one, contents))) ?? [];
    const help = "`agentcc test` still runs it. To hide this, set `diagnostics: { plugin-case-left-out: off }`.";
    notes.push(
      diagnostic("plugin-case-left-out", `the case "${one.id}" is not packaged: ${why}`, { file: one.file }, help),
    );
    return [];
  });
  return found.result({ files, notes });
}

/** One case.yaml stands for prompt.md and graders/, since the client ends frontmatter at any `---`, even in a pattern. */
function filesOf({ id, files }: CaseDefinition, one: Case, contents: PluginContents): PluginFile[] {
  const { name = id.replaceAll(":", "-"), description, expected_outcome, tags, plugins, runs, execution, file } = one;
  const copies = one.fixtures.size > 0;
  const data = {
    ...{ schema_version: one.schema_version ?? "1.1", name, description, expected_outcome, tags, plugins, runs },
    context: copies ? { ...one.context, scaffold_script: COPY_SCRIPT.name } : one.context,
    execution: {
      ...execution,
      prompt: qualifyNames(execution.prompt, contents),
      allowed_tools: allowedTools(execution).map((rule) => qualifyTools(rule, contents)),
    },
    graders: one.graders.map((grader) => qualifyGrader(grader, contents)),
  };
  const dir = casePath(id);
  return [
    pluginFile(`${dir}/case.yaml`, stringify(data, { lineWidth: 0, aliasDuplicateObjects: false }), file),
    ...(copies ? [pluginFile(`${dir}/${COPY_SCRIPT.name}`, COPY_SCRIPT.text, file)] : []),
    ...[...files]
      .filter(([path]) => !/^(?:prompt\.md$|case\.yaml$|graders\/)/.test(path))
      .map(([path, source]) => pluginFile(`${dir}/${path}`, source.bytes(), source.file, source.mode)),
  ];
}

function qualifyGrader(grader: Grader, contents: PluginContents): Grader {
  if (grader.type === "tool_used") return { ...grader, ...qualifyCall(grader, contents) };
  if (grader.type !== "tool_order") return grader;
  const [before, after] = [callPattern(grader.before), callPattern(grader.after)];
  return { ...grader, before: qualifyCall(before, contents), after: qualifyCall(after, contents) };
}

/** In a plugin, a model calls the agent `reviewer` as `PLUGIN:reviewer`, so a pattern's `"reviewer"` must take both. */
function qualifyCall({ tool, input_match }: CallPattern, contents: PluginContents): CallPattern {
  const ids = tool === "Agent" ? contents.agents : tool === "Skill" ? contents.skills : undefined;
  const qualified = input_match?.replace(/"(?=(?:\((?:\?:)?)?([\w-]+)["|])/g, (quote, id: string) =>
    ids?.has(id) ? `"(?:${contents.plugin}:)?` : quote,
  );
  return { tool: qualifyTools(tool, contents), input_match: qualified };
}
