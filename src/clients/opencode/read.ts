import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { attempt, Collector } from "../../diagnostics/result.js";
import { listTree } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { mappingField, textField } from "../../syntax/fields.js";
import type { Markdown } from "../../syntax/frontmatter.js";
import { bodyLocator, readMarkdown } from "../../syntax/frontmatter.js";
import { readJsonc } from "../../syntax/json.js";
import type { ClientReader, NativePrompt, NativeSetup } from "../native-setup.js";
import { checkFields } from "./check-fields.js";
import { configFiles } from "./config.js";
import { agentSchema, commandSchema } from "./facts.js";
import { readConfig } from "./read-config.js";
import { asAgent, asCommand } from "./read-prompts.js";

export const opencodeReader: ClientReader = {
  skillFolders: ["skills", "skill", "../.agents/skills", "../.claude/skills"],
  instructionFiles: ["../AGENTS.md"],
  read,
  checkSkill(markdown) {
    const { file, fields, flaw } = markdown;
    if (!fields) return [];
    if (flaw) return checkOpening(markdown);
    return ["name", "description"].flatMap((key) => {
      const message = `this skill has no \`${key}\`, so OpenCode does not list it`;
      return textField(fields[key]) ? [] : diagnostic("missing-field", message, { file, line: 1 }, `Add \`${key}\`.`);
    });
  },
};

function read(workspace: Workspace, dir: string, skip: (file: string) => boolean): Result<NativeSetup> {
  const { disk } = workspace;
  const found = new Collector();
  const setup: NativeSetup = { prompts: [], entries: [], left: [], files: [] };
  /** Each folder has a singular and a plural name. */
  const filesOf = (name: string, pattern: RegExp): { file: string; path: string }[] =>
    [`${dir}/${name}`, `${dir}/${name}s`]
      .flatMap((folder) => found.take(listTree(workspace, folder)).map((path) => ({ file: `${folder}/${path}`, path })))
      .filter(({ file, path }) => pattern.test(path) && !skip(file));

  const configs = configFiles(dir).flatMap((file) => {
    const text = skip(file) ? undefined : found.take(attempt(() => disk.find(file)?.text()));
    if (!text) return [];
    setup.files.push(file);
    const json = found.take(readJsonc(file, text));
    return json ? { file, json } : [];
  });
  const servers = configs
    .flatMap(({ json }) => Object.keys(mappingField(json.data.mcp)))
    .sort((a, b) => b.length - a.length);
  for (const { file, json } of configs) {
    const { entries, left } = found.take(readConfig(file, json, servers));
    setup.entries = [...setup.entries, ...entries];
    setup.left = [...setup.left, ...left];
  }

  for (const kind of ["agent", "command"] as const) {
    for (const { file, path } of filesOf(kind, /\.md$/)) {
      const markdown = readMarkdown(disk.open(file));
      const { fields, body, placeOf } = markdown;
      setup.files.push(file);
      found.add(markdown.diagnostics.filter(({ severity }) => severity === "error"));
      if (!fields) continue;
      const schema = kind === "agent" ? agentSchema : commandSchema;
      found.add(markdown.flaw ? checkOpening(markdown) : checkFields(schema, fields, placeOf));
      const id = (textField(fields.name) || path.slice(0, -".md".length)).replaceAll("/", kind === "agent" ? "-" : ":");
      const placed: Omit<NativePrompt, "fields" | "body"> = { kind, id, file, placeOf: (key) => placeOf([key], "key") };
      if (kind === "agent") setup.prompts.push({ ...placed, ...asAgent(id, fields, body, servers) });
      else {
        const { takesRest, ...source } = asCommand(fields, body);
        setup.prompts.push({ ...placed, ...source });
        if (takesRest) setup.left.push({ file, what: "that its highest `$N` takes all further arguments" });
        found.add(checkPositions(markdown));
      }
    }
  }
  for (const [name, what] of Object.entries({ plugin: "a plugin", tool: "a custom tool", mode: "a mode" }))
    for (const { file } of filesOf(name, /^[^/]+\.(?:[jt]s|md)$/)) setup.left.push({ file, what });
  return found.result(setup);
}

function checkOpening({ file, flaw }: Markdown): Diagnostic[] {
  const [why, help] =
    flaw === "late"
      ? ["something stands before the frontmatter", "Make `---` the first line."]
      : ["the frontmatter never closes", "End it with a line of `---`."];
  return [diagnostic("frontmatter-ignored", `${why}, so OpenCode does not read it`, { file, line: 1 }, help)];
}

function checkPositions(markdown: Markdown): Diagnostic[] {
  const at = markdown.body.search(/\$0(?!\d)/);
  if (at === -1) return [];
  const message = "OpenCode counts arguments from 1, so `$0` is not the first";
  return [diagnostic("argument-replaced", message, bodyLocator(markdown)(at, 2), "Write `$1`.")];
}
