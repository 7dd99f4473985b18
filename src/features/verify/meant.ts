import { isAlwaysOn } from "../../clients/portable/translate.js";
import type { Place } from "../../diagnostics/diagnostic.js";
import { isTrue } from "../../kinds/frontmatter-fields.js";
import type { Fields } from "../../syntax/fields.js";
import { textField } from "../../syntax/fields.js";
import type { Markdown } from "../../syntax/frontmatter.js";

// What a set-up means one client to send.

export interface MeantText {
  /** What messages call it, such as `the rule "style"`. */
  name: string;
  text: string;
  place: Place;
}

export interface MeantAgent {
  /** As the client knows it. */
  name: string;
  /** Claude Code's. */
  fields: Fields;
  prompt: MeantText;
  /** Those that the client itself is to add to the prompt. */
  preloaded: MeantText[];
  placeOf(key: string): Place;
  /** Set when a compile warns that this client does not enforce its restrictions. */
  unenforced?: boolean;
}

/** A text that does not depend on the agent. */
export interface MeantStanding extends MeantText {
  kind: "rule" | "instructions";
  /** How often it is in the first request. A rule with `paths` waits, and another client's file may be passed over. */
  times: "once" | "never" | "at most once";
}

export interface Meant {
  agents: MeantAgent[];
  /** Those that are listed from the start. Their text is their description. */
  skills: (MeantText & { id: string })[];
  standing: MeantStanding[];
  /** What else may rightly be in the first request, such as the descriptions of commands. */
  others: string[];
}

export function joinMeant(...all: Meant[]): Meant {
  return {
    // Of two with one name a client keeps one, and the other's prompt is then reported as missing.
    agents: all.flatMap(({ agents }) => agents),
    skills: [
      ...new Map(all.flatMap(({ skills }) => skills.map((skill) => [skill.id, skill] as const)).reverse()).values(),
    ].reverse(),
    standing: all.flatMap(({ standing }) => standing),
    others: all.flatMap(({ others }) => others),
  };
}

/** Nothing for a skill that only the user starts, or that waits for a file. */
export function listedSkill(id: string, fields: Fields, file: string): Meant["skills"] {
  if (isTrue(fields["disable-model-invocation"]) || fields.paths != null) return [];
  return [{ id, name: `the skill "${id}"`, text: textField(fields.description), place: { file, line: 1 } }];
}

export function meantRule(
  id: string,
  { fields, body, yaml, flaw }: Pick<Markdown, "fields" | "body" | "yaml" | "flaw">,
  file: string,
): MeantStanding {
  // Frontmatter that cannot be read still shows what its author meant.
  const hasPaths =
    fields?.paths === undefined ? /^paths:/m.test(yaml?.text ?? (flaw ? body : "")) : !isAlwaysOn(fields);
  const times = hasPaths ? "never" : "once";
  return { kind: "rule", name: `the rule "${id}"`, text: body, times, place: { file, line: 1 } };
}

export function meantInstructions(text: string, file: string, times: MeantStanding["times"] = "once"): MeantStanding {
  return { kind: "instructions", name: "this text", text, times, place: { file, line: 1 } };
}

export function meantAgent(
  name: string,
  fields: Fields,
  body: string,
  file: string,
  placeOf: MeantAgent["placeOf"],
): MeantAgent {
  const prompt = { name: `the prompt of "${name}"`, text: body, place: { file, line: 1 } };
  return { name, fields, prompt, preloaded: [], placeOf };
}
