import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { Collector } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { isKeptOutOfGit } from "../../fs/git-ignore.js";
import { decode } from "../../fs/text.js";
import type { Values } from "../../kinds/catalogue.js";
import type { ClientId } from "../../kinds/client-fields.js";
import { INSTRUCTIONS_ID } from "../../kinds/instructions.js";
import { folderOfKind, keyOfKind } from "../../kinds/registry.js";
import { outputFile, textArtifact } from "../../output/artifact.js";
import { generatedIn } from "../../output/manifest.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { CLAUDE_FOLDER } from "../claude/facts.js";
import { BLOCK } from "../claude/instructions.js";
import type { EmitContext, Output } from "../client.js";
import type { ClientOutput, FolderContext, OtherClient } from "../other-client.js";
import { clientName } from "../registry.js";
import type { Passage } from "./standing-text.js";
import { blockEntry, bringsAgentsMd, isOneFile, ownText, standingText } from "./standing-text.js";
import { instructionPassages, rulePassage } from "./translate.js";

// What becomes of Claude Code's own files when other clients are on, so that no client gets a text twice.

/** Claude Code's outputs once `shared`, the text for the others, is in AGENTS.md. */
export function besideAgentsMd(context: FolderContext, outputs: Output[], shared: Passage[]): Result<Output[]> {
  const found = new Collector();
  const inBlock = new Set(shared.flatMap(({ kind, id }) => (kind === "rule" ? id : [])));
  // Copilot reads .claude/rules/ as well as AGENTS.md, and passes over .claude/CLAUDE.md.
  const isMoved = ({ kind, id }: Output): boolean => kind === "rule" && inBlock.has(id);
  const rules = outputs.filter(isMoved).flatMap(({ id, artifacts: [file] }) =>
    file
      ? rulePassage({
          id,
          origin: file.origin,
          body: () => parseMarkdown(file.origin, decode(file.content()) ?? "").body,
        })
      : [],
  );
  const own = [
    ...found.take(instructionPassages(context.values, context, "claude", { move: (text) => text })),
    ...rules,
  ];
  const rest = outputs.filter((output) => output.kind !== "instructions" && !isMoved(output));
  const [first] = [...own, ...shared];
  if (!first) return found.result(rest);

  const { disk, instructionsAt } = context;
  if (readsAgentsMd(context)) {
    found.add(checkSameText(["claude", own], shared), checkSwitchedOff(disk));
    return found.result(rest);
  }
  const text = standingText(own, instructionsAt === "root" ? "." : CLAUDE_FOLDER);
  const made: Output = { kind: "instructions", id: INSTRUCTIONS_ID, artifacts: [], entries: [] };
  if (text && instructionsAt === "root") made.entries.push(blockEntry("../CLAUDE.md", text, BLOCK));
  else if (text) made.artifacts.push(textArtifact("CLAUDE.md", text.text, text.origin));
  return found.result([...rest, made]);
}

/** Whether it does so already, for the user's own text. A CLAUDE.md of agentcc's would then switch that off. */
function readsAgentsMd({ disk, scope, root }: EmitContext): boolean {
  const inFolder = `${CLAUDE_FOLDER}/CLAUDE.md`;
  const isGenerated = scope.type !== "plugin" && generatedIn(disk, scope.dir)(inFolder);
  const theirs = ["CLAUDE.md", ...(isGenerated ? [] : [inFolder])].filter((file) => !isKeptOutOfGit(disk, file));
  if (theirs.some((file) => bringsAgentsMd(disk, file))) return true;
  if (theirs.some((file) => ownText(disk, file) !== "")) return false;
  return root ? readsAgentsMd(root.context) : ownText(disk, "AGENTS.md") !== "";
}

function checkSwitchedOff(disk: Disk): Diagnostic[] {
  const files = ["CLAUDE.md", "CLAUDE.local.md"];
  const file = files.find((name) => ownText(disk, name) !== "");
  if (file === undefined || [...files, `${CLAUDE_FOLDER}/CLAUDE.md`].some((name) => bringsAgentsMd(disk, name)))
    return [];
  const message =
    "this file keeps Claude Code from reading AGENTS.md, which holds the instructions and always-on rules";
  return [diagnostic("agents-md-ignored", message, { file, line: 1 }, "Add the line @AGENTS.md to it.")];
}

/** All readers of AGENTS.md get one text, whatever `client` and `clients` say. */
export function checkSameText([client, own]: [ClientId, Passage[]], shared: Passage[]): Diagnostic[] {
  // Paths to skills differ, and lead to the same text.
  const keyOf = ({ kind, id, text }: Passage): string => `${kind} ${id} ${text.trim().replace(/\.\w+\/skills\//g, "")}`;
  const wanted = new Set(own.map(keyOf));
  return shared.flatMap((passage) => {
    if (wanted.has(keyOf(passage))) return [];
    const message = `${clientName(client)} reads AGENTS.md too, and so gets this text as it is for another client, and not as it is meant for itself`;
    const help =
      "Instructions and always-on rules are the same for all. Put what differs in a skill, or in a rule with `paths`.";
    return { ...diagnostic("client-overlap", message, { file: passage.origin, line: 1 }, help), subject: client };
  });
}

/** A source that is kept from a client, and that the client finds in `.claude/` all the same. */
export function checkKeptFrom(
  id: ClientId,
  { readsClaudes }: OtherClient,
  own: Values,
  claudes: Output[],
): Diagnostic[] {
  const has = new Set(
    readsClaudes.flatMap((kind) => own[keyOfKind(kind) as keyof Values].map((value) => `${kind} ${value.id}`)),
  );
  return claudes.flatMap(({ kind, id: name, artifacts: [file] }) => {
    if (!file || !readsClaudes.includes(kind) || has.has(`${kind} ${name}`)) return [];
    const message = `${clientName(id)} reads ${CLAUDE_FOLDER}/${folderOfKind(kind)}/ too, and so gets the ${kind} "${name}" although it is left out`;
    const help = "Leave it out for claude as well, or remove the exception.";
    return { ...diagnostic("client-overlap", message, { file: file.origin, line: 1 }, help), subject: id };
  });
}

/** A client's own instructions file that is a link to Claude Code's gets the text of both. */
export function checkLinkedInstructions(
  { disk, scope }: FolderContext,
  claudes: Output[],
  others: ClientOutput[],
): Diagnostic[] {
  const filesOf = (dir: string, { artifacts, entries }: Output): string[] =>
    [...artifacts.map(({ path }) => path), ...entries.map(({ file }) => file)].flatMap((path) =>
      path.endsWith(".md") ? outputFile(dir, path) : [],
    );
  const [own] = claudes.flatMap((output) => (output.kind === "instructions" ? filesOf(scope.dir, output) : []));
  return others.flatMap((output) => {
    const { kind, client, dir } = output;
    const files =
      kind === "instructions" ? [...filesOf(dir, output), ...(client === "gemini" ? ["GEMINI.md"] : [])] : [];
    const file = own && files.find((one) => one !== own && isOneFile(disk, one, own));
    if (!file) return [];
    const message = `this is the same file as ${own}, and agentcc writes the instructions for Claude Code and for ${clientName(client)}, so some arrive twice`;
    return { ...diagnostic("client-overlap", message, { file }, "Remove the link."), subject: client };
  });
}
