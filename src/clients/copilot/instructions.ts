import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { isKeptOutOfGit } from "../../fs/git-ignore.js";
import type { Workspace } from "../../fs/workspace.js";
import { generatedIn } from "../../output/manifest.js";
import { CLAUDE_FOLDER } from "../claude/facts.js";
import type { Output } from "../client.js";
import type { ClientOutput, Prompt, Setup, StandingText, Translated } from "../other-client.js";
import { ruleAsSkill } from "../portable/as-skill.js";
import { markdownFile } from "../portable/prompts.js";
import { blockEntry, bringsAgentsMd, isOneFile, ownText, twinsOfAgentsMd } from "../portable/standing-text.js";

export const INSTRUCTIONS_FILE = "copilot-instructions.md";

/** Beside an AGENTS.md, Copilot passes over the user's own .claude/CLAUDE.md. When AGENTS.md is new, an import keeps it. */
export function emitInstructions(instructions: StandingText | undefined, { disk, scope, dir }: Setup): Translated[] {
  const theirs = `${CLAUDE_FOLDER}/CLAUDE.md`;
  if (!instructions || scope.type === "user" || ownText(disk, "AGENTS.md") !== "") return [];
  if (ownText(disk, theirs) === "" || generatedIn(disk, scope.dir)(theirs) || isKeptOutOfGit(disk, theirs)) return [];
  if (bringsAgentsMd(disk, theirs)) {
    const lost = "this file, which it passes over beside AGENTS.md";
    return /^@\S+$/.test(ownText(disk, theirs)) ? [] : [{ lost, of: theirs, place: () => ({ file: theirs }) }];
  }
  if (ownText(disk, `${dir}/${INSTRUCTIONS_FILE}`).includes(`@../${theirs}`)) return [];
  return [blockEntry(INSTRUCTIONS_FILE, { text: `@../${theirs}\n`, origin: instructions.origin }, "claude-md")];
}

export function emitPathRule(rule: Prompt, patterns: string[], setup: Setup): Translated[] {
  const { id, native, inClaudes, placeOf } = rule;
  // It loads no rule from a package's folders, and does load a skill.
  if (setup.scope.type === "package") return ruleAsSkill(rule, patterns, setup);
  if (inClaudes && setup.scope.type !== "user") {
    const lost = "its own fields on a rule that it reads from .claude/rules/";
    return Object.keys(native).length > 0 ? [{ lost, of: id, place: () => placeOf("clients") }] : [];
  }
  const text = (): string => markdownFile({ applyTo: patterns.join(","), ...native }, rule.body());
  return [rule.file(`instructions/${id.replaceAll(":", "/")}.instructions.md`, text)];
}

export function checkOverlap({ disk }: Workspace, claudes: Output[], others: ClientOutput[]): Diagnostic[] {
  const writes = (outputs: Output[], name: string): string | undefined =>
    outputs.flatMap(({ entries }) => entries).find(({ file }) => file === `../${name}`)?.origin;
  const found: Diagnostic[] = [];
  const warn = (file: string, message: string, help: string): void => {
    found.push({ ...diagnostic("client-overlap", message, { file, line: 1 }, help), subject: "copilot" });
  };
  const inClaudeMd = writes(claudes, "CLAUDE.md");
  // Of two files with the same text, it sends one.
  const isSame = isOneFile(disk, "CLAUDE.md", "AGENTS.md") || twinsOfAgentsMd(disk).includes("CLAUDE.md");
  if (writes(others, "AGENTS.md") && !isSame) {
    const twice = "Copilot reads both CLAUDE.md and AGENTS.md, and so gets the instructions twice";
    if (inClaudeMd) warn(inClaudeMd, twice, "Remove `instructions: root` from the config.");
    else if (bringsAgentsMd(disk, "CLAUDE.md"))
      warn(
        "CLAUDE.md",
        twice,
        "Move CLAUDE.md to .claude/, where its import is @../AGENTS.md, or make it a link to AGENTS.md.",
      );
  }
  if (writes(claudes, ".mcp.json") && disk.stat(".github/mcp.json"))
    warn(
      ".github/mcp.json",
      "Copilot ignores this file beside .mcp.json, which holds the compiled servers",
      "Move its servers to .claude-src/mcp.json.",
    );
  return found;
}
