import { descriptionOf } from "../../clients/portable/prompts.js";
import { instructionPassages } from "../../clients/portable/translate.js";
import { decode } from "../../fs/text.js";
import type { ClientId } from "../../kinds/client-fields.js";
import type { KindName } from "../../kinds/registry.js";
import type { Build } from "../../pipeline/build.js";
import type { ClientsBuild } from "../../pipeline/build-clients.js";
import type { Markdown } from "../../syntax/frontmatter.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import type { Meant, MeantAgent } from "./meant.js";
import { listedSkill, meantAgent, meantInstructions, meantRule } from "./meant.js";

// What the project's sources mean. It is built anew, so that an output which is stale or was edited shows as a difference.

import { posix } from "node:path";

export function meantForClaude({ outputs, context }: Build): Meant {
  const { values } = context;
  const read = (kind: KindName): (Markdown & { id: string })[] =>
    outputs.flatMap(({ kind: its, id, artifacts: [main] }) =>
      its === kind && main ? { ...parseMarkdown(main.origin, decode(main.content()) ?? ""), id } : [],
    );
  const resolved = new Map(values.agents.map((agent) => [agent.id, agent]));
  const agents = read("agent").flatMap(({ id, fields = {}, body, file }) => {
    const agent = resolved.get(id);
    if (!agent) return [];
    // Under `preload: both` it is in the prompt as well, on purpose.
    const preloaded = agent.skills.flatMap(({ skill, delivery, place }) =>
      (delivery === "listed" || delivery === "both") && !skill.definition.plugin
        ? { name: `the skill "${skill.id}", which "${id}" preloads,`, text: skill.body(), place: place() }
        : [],
    );
    return { ...meantAgent(id, fields, body, file, agent.placeOf), preloaded };
  });
  const passages = instructionPassages(values, context, "claude", { move: (text) => text }).value;
  return {
    agents,
    others: read("command").map(({ id, fields = {}, body }) => descriptionOf({ id, fields, body: () => body })),
    skills: read("skill").flatMap(({ id, fields = {}, file }) => listedSkill(id, fields, file)),
    standing: [
      ...passages.map(({ text, origin }) => meantInstructions(text, origin)),
      ...read("rule").map((rule) => meantRule(rule.id, rule, rule.file)),
    ],
  };
}

export function meantForOther(client: ClientId, { shares, others }: ClientsBuild): Meant {
  const { setup, passages = [] } = shares.find((share) => share.setup.client === client) ?? {};
  const outputs = new Map(
    others.flatMap((one) => (one.client === client && one.kind === "agent" ? [[one.id, one] as const] : [])),
  );
  const agents = (setup?.agents ?? []).map(({ id, fields, body, origin, placeOf }): MeantAgent => {
    const { artifacts: [file] = [], losses = [] } = outputs.get(id) ?? {};
    // A client may need its name spelt otherwise, and its file is then named the same.
    const name = file ? posix.basename(file.path).replace(/(?:\.agent)?\.(?:md|toml)$/, "") : id;
    return {
      ...meantAgent(name, fields, body(), origin, placeOf),
      unenforced: losses.some(({ restriction }) => restriction),
    };
  });
  return {
    agents,
    others: setup?.commands.map(descriptionOf) ?? [],
    skills: (setup?.skills ?? []).flatMap(({ name, fields, origin }) => listedSkill(name, fields, origin)),
    standing: passages.map(({ kind, id, text, origin }) =>
      kind === "rule" ? meantRule(id, { body: text }, origin) : meantInstructions(text, origin),
    ),
  };
}
