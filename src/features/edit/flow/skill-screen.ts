import { compare } from "../../../diagnostics/compare.js";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import { plural } from "../../../diagnostics/terminal-text.js";
import type { AgentSkill } from "../../../kinds/agent/skills.js";
import { skillKind } from "../../../kinds/skill/kind.js";
import { inspectSkill } from "../../../kinds/skill/read.js";
import type { Project } from "../../../project/load.js";
import type { SkillUse } from "../choices/skills.js";
import type { Session } from "../session.js";
import { paint, showList } from "./list.js";
import type { ListItem } from "./list-state.js";
import { box, grouped, origin, tokenChange } from "./wording.js";

const MOST_WARNINGS = 2;

/** Resolves to false when it was left with Escape. The choices stand either way. */
export async function skillScreen(session: Session, agent: string): Promise<boolean> {
  const { skills } = session.preview.project.catalogue;
  const entryOf = (id: string): AgentSkill | undefined =>
    session.preview
      .agent(agent)
      ?.skills.find(({ skill }) => skills.get(id)?.[0] === skill.definition || skill.id === id);
  const useOf = (id: string): SkillUse => {
    const delivery = entryOf(id)?.delivery;
    return delivery === undefined ? "off" : delivery === "dynamic" ? "dynamic" : "preloaded";
  };
  let refusal: string[] = [];
  const choose = (id: string, value: SkillUse): void => {
    const fixed = entryOf(id)?.ownName !== undefined;
    refusal = fixed ? [`"${id}" is in the agent's own \`skills\` field; change it there`] : [];
    if (!fixed) session.choose({ kind: "skill", agent, id, value });
  };
  // Ticking a skill again gives it back as it was.
  const last = new Map<string, SkillUse>();

  const all = skillItems(session.preview.project);
  // List the agent's own skills first, or they would be hard to find among hundreds.
  const own = all.filter(({ value }) => useOf(value) !== "off");
  const first = own.map((item) => ({ ...item, group: "current", keywords: `${item.keywords}\n${item.group ?? ""}` }));
  const done = await showList({
    title: `Skills of ${agent}`,
    keys: "↑↓ move · space on/off · tab preloaded/dynamic · enter done",
    items: [...first, ...all.filter((item) => !own.includes(item))],
    mark: (id) => box(useOf(id) !== "off"),
    note: (id) => `${(useOf(id) === "off" ? "" : useOf(id)).padEnd(9)}  ${origin(skills, id)}`,
    status: () => status(session, agent, refusal),
    onSpace(id) {
      const use = useOf(id);
      choose(id, use === "off" ? (last.get(id) ?? "dynamic") : "off");
      if (use !== "off") last.set(id, use);
    },
    onTab: (id) => choose(id, useOf(id) === "preloaded" ? "dynamic" : "preloaded"),
  });
  return done !== undefined;
}

function skillItems({ catalogue, cache }: Project): ListItem<string>[] {
  const items = [...catalogue.skills].flatMap(([id, [definition]]) => {
    // A plugin's skill is indexed under two names. List only `plugin:skill`, which is unambiguous.
    if (!definition || skillKind.isAlias?.(id, definition)) return [];
    const { value: info } = inspectSkill(definition, cache);
    const needs = info?.requires.length ? `Requires ${info.requires.join(", ")}. ` : "";
    const about = needs + (info?.description ?? "");
    return { value: id, label: id, group: info?.category, about, keywords: definition.layer.name };
  });
  const sorted = grouped(items.sort((a, b) => compare(a.label, b.label)));
  return sorted.map((item) => ({ ...item, group: item.group ?? "other" }));
}

function status({ preview, saved }: Session, id: string, refusal: string[]): string[] {
  const { skills = [], budget: limit } = preview.agent(id) ?? {};
  const tokens = preview.tokensOf(id);
  const budget = limit?.tokens;
  const warnings = [
    ...refusal,
    ...(budget !== undefined && tokens > budget ? [`this is over its budget of ${budget} tokens`] : []),
    ...preview.warningsOf(id, "skill").map(({ message }) => message),
  ];
  const more = warnings.length > MOST_WARNINGS ? paint("yellow", `, ${warnings.length} warnings`) : "";
  const preloaded = skills.filter(({ delivery }) => delivery !== "dynamic").length;
  const size = tokenChange(tokens, saved.tokensOf(id) || tokens);
  return [
    `${plural(skills.length, "skill")}, ${preloaded} preloaded: ${size}${more}`,
    ...warnings.slice(0, MOST_WARNINGS).map((text) => paint("yellow", `! ${oneLine(text)}`)),
  ];
}
