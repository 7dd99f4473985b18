import { checkNestedAgentsMd } from "../../clients/claude/instructions.js";
import { type Diagnostic, diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { plural, printable } from "../../diagnostics/terminal-text.js";
import type { Answers } from "../../features/edit/flow/init-questions.js";
import { openForInit, type Started, startProject } from "../../features/edit/init.js";
import { addIgnores, type MissingIgnores, missingIgnores } from "../../features/edit/prettier-ignore.js";
import { suggestStack } from "../../features/edit/starter.js";
import { handWritten } from "../../features/import/hand-written.js";
import { pointToImport } from "../../features/import/hints.js";
import { importProject } from "../../features/import/import.js";
import { chosenFolder } from "../../fs/project-root.js";
import { describeChanges } from "../changes.js";
import { type Call, EXIT, type Outcome } from "../command.js";

interface Options {
  stack?: string;
  yes?: boolean;
  force?: boolean;
}

export async function run(call: Call<Options>): Promise<Outcome> {
  const { options, paint } = call;
  const root = chosenFolder(options.project, call.cwd);
  const project = await openForInit(root, options.stack);
  const suggestion = suggestStack(project.disk);
  const importable = handWritten(project);
  const unignored = missingIgnores(project.disk);
  let answers: Answers | undefined = { stack: options.stack ?? suggestion.stack, importing: false };
  if (call.interactive && !options.yes && (options.stack === undefined || importable || unignored)) {
    const { askForInit } = await import("../../features/edit/flow/init-questions.js");
    answers = await askForInit({
      stacks: project.catalogue.stacks,
      suggestion,
      stack: options.stack,
      importable,
      unignored,
    });
  } else if (!options.yes && options.stack === undefined) {
    const help = `Run \`agentcc init --stack ${suggestion.stack} --yes\`. The stacks are ${[...project.catalogue.stacks.keys()].sort().join(", ")}.`;
    throw new Failure(diagnostic("needs-terminal", "`init` asks for a stack, and there is no terminal", {}, help));
  }
  if (!answers) return { exitCode: EXIT.cancelled };

  const { stack, importing, ignoring } = answers;
  const imported = importing ? await importProject(root) : undefined;
  const backup = imported?.backup && `Imported ${importable}.\nThe originals are in ${imported.backup}/.`;
  const retry = `agentcc init${stack === undefined ? "" : ` --stack ${stack}`}`;
  if (imported && !imported.ok) {
    const next = stack === undefined ? "agentcc compile" : retry;
    return {
      root,
      diagnostics: imported.diagnostics,
      text: [backup, `Fix the errors, then run \`${next}\`.`].filter(Boolean).join("\n"),
    };
  }

  const result = await startProject(root, stack, options.force);
  const diagnostics = distinct([...(imported?.diagnostics ?? []), ...result.diagnostics]);
  const data = { stack: stack ?? null, saved: result.saved, files: result.files };
  if (!result.ok) {
    const text = result.saved
      ? undefined
      : (backup ?? `Nothing was written. When the errors are settled, run \`${retry}\`.`);
    return { root, diagnostics: await pointToImport(root, diagnostics), data, text };
  }
  const wroteClaudeMd = result.files.some(({ path, action }) => path === ".claude/CLAUDE.md" && action === "create");
  const ofIgnoring = ignoring ? await addIgnores(root) : [];
  const added = Boolean(ignoring) && ofIgnoring.length === 0;
  const left =
    importable &&
    !importing &&
    !options.force &&
    `Left ${importable} in .claude/ alone; \`agentcc import\` adopts such files.`;
  const lines = [
    options.verbose && describeChanges(result.files, paint),
    backup,
    left,
    unignored && describeIgnores(unignored, added),
    ...summary(result, stack, call),
  ];
  return {
    root,
    diagnostics: [
      ...diagnostics,
      ...ofIgnoring,
      ...(wroteClaudeMd && !options.global ? checkNestedAgentsMd(project.disk) : []),
    ],
    data: { ...data, ...(unignored && !added && { unignored }) },
    text: lines.filter((line) => typeof line === "string").join("\n"),
  };
}

function describeIgnores({ file, entries }: MissingIgnores, added: boolean): string {
  const what = printable(`${entries.join(" and ")} to ${file}`);
  return added
    ? `Added ${what}.`
    : `Add ${what}, or Prettier will rewrite what agentcc writes and stop the next compile.`;
}

function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((entry) => [JSON.stringify(entry), entry])).values()];
}

function summary(
  { files, agents, commands }: Started,
  stack: string | undefined,
  { paint, options }: Call<Options>,
): string[] {
  const flag = options.global ? " -g" : "";
  const skills = files.filter(({ path }) => /^\.claude\/skills\/[^/]+\/SKILL\.md$/.test(path)).length;
  const command = commands.find((id) => id === "review-changes") ?? commands[0];
  const agent = agents.find((id) => id === "reviewer") ?? agents[0];
  const next = [
    command && ["claude", `then type /${command}`],
    [`agentcc edit${flag}`, "change the agents, their skills and their prompts"],
    agent
      ? [`agentcc explain${flag} ${agent}`, "see what is in a prompt, and why"]
      : [`agentcc new${flag} agent NAME`, "write an agent"],
  ].filter((row) => Array.isArray(row));
  const width = Math.max(...next.map(([what = ""]) => what.length));
  return [
    `Wrote ${files[0]?.path}${stack === undefined ? "" : `, which extends ${printable(stack)}`}.`,
    `Compiled ${plural(agents.length, "agent")}, ${plural(skills, "skill")} and ${plural(commands.length, "command")} into .claude/.`,
    "",
    "Try next:",
    ...next.map(([what = "", why = ""]) => `  ${paint("cyan", printable(what).padEnd(width))}  ${printable(why)}`),
  ];
}
