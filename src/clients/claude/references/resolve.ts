// Whether a reference resolves from where its file ends up. The same rules serve a build and files on disk.

import { posix } from "node:path";
import { type Diagnostic, diagnostic, type Place } from "../../../diagnostics/diagnostic.js";
import { didYouMean } from "../../../diagnostics/suggest.js";
import type { KindName } from "../../../kinds/registry.js";
import { CLIENT_AGENTS, CLIENT_SKILLS } from "../facts.js";
import type { Reference } from "./find.js";

/** A `.claude/` folder or a plugin, with what is around it. Paths are relative to the project. */
export interface Destination {
  dir: string;
  /** Where the client runs. Undefined when that could be any project. */
  root?: string;
  /** The plugin's name, if it is one. */
  plugin?: string;
  /** Whether there will be a file or a folder at a path. */
  exists(path: string): boolean;
  /** Whether the author's project has a file that a plugin leaves behind. */
  leftBehind?(path: string): boolean;
  /** The names that the client will find. Undefined when they are not all known. */
  names(kind: "agent" | "skill"): Set<string> | undefined;
  /** Whether the project could have an agent, a skill or a command of this id, and does not. */
  couldHave?(kind: "agent" | "skill" | "command", id: string): boolean;
}

/** The file that holds a reference. */
export interface Referrer {
  kind: KindName;
  /** Where it ends up. */
  file: string;
  /** For a file of a skill: the skill's folder. */
  skillDir?: string;
  /** Undefined when the reference is not this file's own, as in a skill that an agent embeds. */
  placeOf(reference: Reference): Place | undefined;
}

type Problem = [message: string, help: string] | undefined;

export function checkReferences(references: Reference[], from: Referrer, where: Destination): Diagnostic[] {
  return references.flatMap((reference) => {
    const { form, target } = reference;
    const isName = form === "agent" || form === "skill" || form === "command";
    const problem = isName ? checkName(form, reference, where) : CHECKS[form](reference, from, where);
    const place = problem && from.placeOf(reference);
    if (!problem || !place) return [];
    return {
      ...diagnostic(isName ? "unknown-name" : "dead-reference", problem[0], place, problem[1]),
      subject: isName ? target : reference.text,
    };
  });
}

const CHECKS = { link: checkLink, import: checkImport, path: checkPath, script: checkScript };

const CORRECT = "Correct the path, or add the file.";

function checkLink({ target, loose }: Reference, { file, skillDir }: Referrer, where: Destination): Problem {
  const { root, exists } = where;
  const path = posix.join(posix.dirname(file), target);
  // A model tries a path from its file, from its skill and from the project.
  const bases = [skillDir, root].filter((base) => base !== undefined);
  if (exists(path) || bases.some((base) => exists(posix.join(base, target)))) return undefined;
  // An agent or a command that runs in any project may mean a file of that project.
  if (skillDir === undefined && (loose || (root === undefined && !target.startsWith("../")))) return undefined;
  const leaves = skillDir !== undefined && (!`${path}/`.startsWith(`${skillDir}/`) || where.leftBehind?.(target));
  return leaves
    ? [
        `${target} is outside this skill, and is not there where the skill ends up`,
        "Move the file into the skill's folder, or make it a skill and ship that too.",
      ]
    : [`the link to ${target} leads nowhere`, CORRECT];
}

function checkImport(
  { target }: Reference,
  { kind, file, skillDir }: Referrer,
  { root, exists }: Destination,
): Problem {
  const fromFile = posix.join(posix.dirname(file), target);
  const inProject = root !== undefined && exists(posix.join(root, target));
  if (kind === "instructions" || kind === "rule") {
    if (exists(fromFile)) return undefined;
    const right = posix.relative(posix.dirname(file), posix.join(root ?? ".", target));
    const help = inProject ? `An import starts from the file's own folder. Write @${right}.` : CORRECT;
    return [`Claude Code finds nothing to import at @${target}`, help];
  }
  if (inProject) return undefined;
  if (skillDir !== undefined && exists(fromFile))
    return [
      `Claude Code looks for @${target} in the project, and not in the skill`,
      `Write @\${CLAUDE_SKILL_DIR}/${target}, or make it a link.`,
    ];
  return root === undefined ? undefined : [`Claude Code finds no file at @${target}`, CORRECT];
}

function checkPath(reference: Reference, from: Referrer, where: Destination): Problem {
  const { dir, plugin, exists } = where;
  const { target, text, loose } = reference;
  const inFolder = /^(?:\$PROJECT_DIR\/)?\.claude\/(.+)/.exec(target)?.[1];
  if (inFolder === undefined) {
    // Prompts also name files that they are about to write, and show paths as examples.
    const path = target.startsWith("$PROJECT_DIR/") ? undefined : locate(target, from, where);
    const nearMiss =
      path !== undefined && !exists(path) && (!loose || (text.includes("/") && exists(posix.dirname(path))));
    if (nearMiss && /\.\w+$/.test(text))
      return [`there is no ${text} in the ${target.startsWith("$SKILL") ? "skill" : "plugin"}`, CORRECT];
    return path === undefined && !loose ? checkVariable(target, from, where) : undefined;
  }
  const skill = /^skills\/([^/]+)/.exec(inFolder)?.[1];
  if (plugin !== undefined) {
    // The plugin's emitter rewrites or reports paths into skills/.
    const isFile = skill === undefined && /\.\w+$/.test(text) && !/^(?:settings|CLAUDE)?\./.test(inFolder);
    return isFile && where.leftBehind?.(`.claude/${inFolder}`) ? notShipped(text) : undefined;
  }
  if (skill === undefined || exists(`${dir}/${inFolder}`)) return undefined;
  if (where.couldHave?.("skill", skill))
    return [
      `the project does not have the skill "${skill}"`,
      `Run \`agentcc add skill ${skill}\`, or correct the path.`,
    ];
  return exists(`${dir}/skills/${skill}`) && /\.\w+$/.test(text)
    ? [`the skill "${skill}" has no such file`, CORRECT]
    : undefined;
}

function checkScript({ target, text }: Reference, from: Referrer, where: Destination): Problem {
  const path = locate(target, from, where);
  // A plugin's hook or server starts in every project, so it must bring what it runs.
  const isLeft = where.leftBehind !== undefined && (from.kind === "settings" || where.leftBehind(text));
  if (path === undefined)
    return checkVariable(target, from, where) ?? (isLeft ? notShipped(text, from.kind) : undefined);
  if (where.exists(path)) return undefined;
  const skill = /^skills\/([^/]+)\//.exec(posix.relative(where.dir, path))?.[1];
  if (skill !== undefined && where.couldHave?.("skill", skill))
    return [`this runs a file of the skill "${skill}", which is not there`, `Run \`agentcc add skill ${skill}\`.`];
  const inSkill = from.skillDir !== undefined && where.exists(posix.join(from.skillDir, text));
  const help = inSkill
    ? `It runs in the project, and not in the skill's folder. Write "$CLAUDE_PROJECT_DIR"/${posix.join(".claude/skills", posix.basename(from.skillDir ?? ""), text)}.`
    : CORRECT;
  return [`this runs ${text}, which is not there`, help];
}

/** Undefined when the path starts from somewhere unknown. */
function locate(target: string, { skillDir }: Referrer, { dir, root, plugin }: Destination): string | undefined {
  const [, variable, path = ""] = /^(?:\$(\w+)\/)?(.*)/.exec(target) ?? [];
  const base = variable === "SKILL_DIR" ? skillDir : variable === "PLUGIN_ROOT" ? plugin && dir : root;
  return base ? posix.join(base, path) : undefined;
}

function checkVariable(target: string, { skillDir }: Referrer, { root, plugin }: Destination): Problem {
  if (target.startsWith("$PLUGIN_ROOT/") && plugin === undefined && root !== undefined)
    return [
      "CLAUDE_PLUGIN_ROOT is set only in a plugin",
      "Put the file in a skill, and write .claude/skills/NAME/FILE, which a plugin build rewrites.",
    ];
  if (target.startsWith("$SKILL_DIR/") && skillDir === undefined)
    return ["CLAUDE_SKILL_DIR is set only in a skill", "Write the path from the project."];
  return undefined;
}

export function notShipped(path: string, kind?: KindName): NonNullable<Problem> {
  return [
    `${path} is the project's, and will not be there where the plugin is installed`,
    kind === "settings"
      ? "Commit it in .claude-src/hooks/, and write .claude/hooks/FILE, which a plugin build rewrites."
      : "Move it into a skill, and write .claude/skills/NAME/FILE, which a plugin build rewrites.",
  ];
}

function checkName(
  form: "agent" | "skill" | "command",
  { target, field, loose }: Reference,
  where: Destination,
): Problem {
  const { plugin } = where;
  // Skills and commands share one set of names.
  const names = where.names(form === "agent" ? "agent" : "skill");
  const id = plugin !== undefined && target.startsWith(`${plugin}:`) ? target.slice(plugin.length + 1) : target;
  if (!names || (form === "agent" ? CLIENT_AGENTS : CLIENT_SKILLS).includes(id)) return undefined;
  if (names.has(id)) {
    const isBare = form === "agent" && plugin !== undefined && id === target && field !== undefined;
    return isBare
      ? [`Claude Code does not find a plugin's agent by the bare name "${id}"`, `Write ${plugin}:${id}.`]
      : undefined;
  }
  const isKnown = where.couldHave?.(form, id) === true;
  // A name with another prefix belongs to some other plugin.
  if (!isKnown && (loose || (id === target && id.includes(":")))) return undefined;
  const help =
    plugin === undefined && isKnown
      ? `Run \`agentcc add ${form} ${id}\`, or else remove or change what names it.`
      : didYouMean(
          id,
          names,
          `Add it, or change this text. If it is installed some other way, set \`diagnostics: { unknown-name/${target}: off }\`.`,
        );
  return [`the ${plugin === undefined ? "project" : "plugin"} has no ${form} "${id}"`, help];
}
