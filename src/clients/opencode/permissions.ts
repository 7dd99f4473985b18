import { isTrue } from "../../kinds/frontmatter-fields.js";
import { pathRule } from "../../kinds/settings/entries.js";
import type { Entry } from "../../output/entries/entry.js";
import type { Loss, PermissionRule, Setup, Translated } from "../other-client.js";
import { lostRule } from "../portable/losses.js";
import { oncePerSetup } from "../portable/once-per-setup.js";
import { configEntries, refusePlaceholders, usersConfigs } from "./config.js";
import { patternsOf, permissionName } from "./patterns.js";
import type { Rule } from "./rules.js";
import { fromSwitches, matches, mayOverlap, ownKey, permissionOf, rulesIn } from "./rules.js";

// Allow rules are never written. OpenCode allows what no rule forbids, so all that one could do is lift a restriction
// of a config that is merged earlier: the user's own, their user-wide one or a package's.

type Sourced = Rule & { source: PermissionRule };

/** The user's own rules: those that OpenCode puts before agentcc's, and those after. */
const usersRules = oncePerSetup((setup): { before: Rule[]; after: Rule[] } => {
  const [before, after]: [Rule[], Rule[]] = [[], []];
  for (const { order, data } of usersConfigs(setup)) {
    before.unshift(...rulesIn(fromSwitches(data.tools)));
    let isAfter = order > 0;
    for (const rule of rulesIn(data.permission)) {
      if (rule.isOwn) isAfter ||= order === 0;
      else (isAfter ? after : before).push(rule);
    }
  }
  return { before, after };
});

/** The sources' rules in the order that gives Claude Code's result: deny beats ask. */
const translated = oncePerSetup((setup): { rules: Sourced[]; losses: Loss[] } => {
  const { before, after } = usersRules(setup);
  const [rules, losses]: [Sourced[], Loss[]] = [[], []];
  // The root's config is merged after a package's, but a key keeps its first place. So its rules are put in order here.
  const atRoot = new Set(setup.rootPermissions);
  const all = [...atRoot, ...setup.permissions, ...hiddenSkills(setup)];
  const asks = (): Sourced[] => rules.filter(({ source, action }) => source.list === "ask" && action === "ask");
  for (const source of ["allow", "ask", "deny"].flatMap((list) => all.filter((rule) => rule.list === list))) {
    const lose = (lost: string, more?: Partial<Loss>): void => {
      if (!atRoot.has(source)) losses.push({ ...lostRule(source, lost), ...more });
    };
    const [tool, patterns] = [permissionName(source.tool), patternsOf(source)];
    if (source.list === "allow") lose("allow rules, since it allows whatever no rule forbids");
    else if (!tool) lose("rules for tools that it lacks", { restriction: false });
    else if (!patterns) lose("rules for a domain, an argument or a path that it cannot match");
    else {
      const made = patterns.map((pattern): Sourced => ({ tool, pattern, action: source.list, source }));
      const meets = (others: Rule[], action: string): boolean =>
        others.some((other) => other.action === action && made.some((rule) => mayOverlap(rule, other)));
      if (pathRule({ value: source.text }).isException) {
        const action = meets([...before, ...(source.list === "deny" ? asks() : [])], "ask") ? "ask" : "allow";
        if (meets(before, "deny")) lose("exceptions that could lift a deny rule of your OpenCode config");
        else if (!isOverruled(source, all)) rules.push(...made.map((rule): Sourced => ({ ...rule, action })));
      } else if (source.list === "ask" && meets(before, "deny"))
        lose("ask rules that could lift a deny rule of your OpenCode config");
      else {
        rules.push(...made);
        if (meets(after, "allow") || (source.list === "deny" && meets(after, "ask")))
          lose("rules that a later rule of your OpenCode config lifts");
        if (
          source.list === "deny" &&
          asks().some((ask) => atRoot.has(ask.source) && made.some((rule) => isSame(ask, rule)))
        )
          lose("deny rules for which the root only asks");
        if (tool === "read") lose("Read rules for grep and the shell");
      }
    }
  }
  // Keys are written in sorted order, so one server's ask rule could follow a deny rule that covers it.
  const wholeTools = rules.filter(({ action, pattern }) => action === "deny" && pattern === "*");
  const isCovered = ({ source, tool }: Sourced): boolean =>
    source.list === "ask" && wholeTools.some((deny) => matches(deny.tool, tool));
  return { rules: rules.filter((rule) => !isCovered(rule)), losses };
});

function isSame(a: Rule, b: Rule): boolean {
  return a.tool === b.tool && a.pattern === b.pattern;
}

/** Order alone does not make an entry out of date, so an exception that a later rule undoes is not written. */
function isOverruled(exception: PermissionRule, all: PermissionRule[]): boolean {
  const own = pathRule({ value: exception.text });
  return all.slice(all.indexOf(exception) + 1).some(({ list, text }) => {
    const { tool, pattern, isException } = pathRule({ value: text });
    return list === exception.list && tool === own.tool && !isException && matches(pattern, own.pattern);
  });
}

/** A denied skill is not listed to the model, and is still a command. */
function hiddenSkills({ skills }: Setup): PermissionRule[] {
  return skills
    .filter(({ fields }) => isTrue(fields["disable-model-invocation"]))
    .map(({ name, origin, placeOf }) => ({
      ...{ list: "deny", text: `Skill(${name})`, tool: "Skill", pattern: name, origin },
      place: () => placeOf("disable-model-invocation"),
    }));
}

/** One for each tool. Its value is one entry, since the order within it matters. */
const permissionEntries = oncePerSetup((setup): Entry[] => {
  const { rules } = translated(setup);
  for (const { pattern, source } of rules) refusePlaceholders(pattern, source.place);
  const permission = permissionOf(rules);
  return [...new Map(rules.map(({ tool, source }) => [ownKey(tool), source]))].flatMap(([key, { origin, place }]) =>
    configEntries({ type: "key", keys: ["permission", key], value: permission[key], origin, place }, setup),
  );
});

export function emitPermissions(_: PermissionRule[], setup: Setup): Translated[] {
  return [...permissionEntries(setup), ...translated(setup).losses];
}

/** All of the project's rules, the user's own among them, in OpenCode's order. */
export const projectRules = oncePerSetup((setup): Rule[] => {
  const { before, after } = usersRules(setup);
  return [...before, ...translated(setup).rules, ...after].map(({ tool, pattern, action }) => ({
    tool,
    pattern,
    action,
  }));
});
