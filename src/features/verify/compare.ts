import type { DriverName } from "../../clients/probe/drivers.js";
import type { ProbeResult } from "../../clients/probe/probe.js";
import { clientName } from "../../clients/registry.js";
import type { Code } from "../../diagnostics/catalogue.js";
import type { Diagnostic, Place } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import { textField } from "../../syntax/fields.js";
import { arrivalOf } from "./count.js";
import type { Meant, MeantAgent, MeantStanding, MeantText } from "./meant.js";
import { compareTools } from "./tools.js";

export const CHECKS = ["agents", "tools", "prompts", "skills", "rules", "instructions"] as const;

type Check = (typeof CHECKS)[number];

/** `known` is a difference that a compile warns of. `unsure` is a text that cannot be told from another. */
export type Verdict = "passed" | "failed" | "known" | "unsure";

export type Tally = Record<Check, Record<Verdict, number>>;

interface Finding {
  check: Check;
  verdict: Verdict;
  diagnostics?: Diagnostic[];
}

const STALE = "If it is compiled, run `agentcc compile` first. `agentcc validate` may name the cause.";

/** Compares what one client sent with what was meant. */
export function compareSent(client: DriverName, meant: Meant, result: ProbeResult): Result<Tally> {
  const name = clientName(client);
  const { main } = result;
  const standing = meant.standing.map(({ text }) => text);
  const differs = (check: Check, code: Code, message: string, place: Place, help = STALE): Finding => ({
    check,
    verdict: "failed",
    diagnostics: [{ ...diagnostic(code, `${name} ${message}`, place, help), subject: client }],
  });
  const arrives = (
    check: Check,
    one: MeantText,
    sent: string,
    all: string[],
    wanted: MeantStanding["times"] = "once",
  ): Finding => {
    const { times, isCut } = arrivalOf(one.text, sent, all.join("\n"));
    if (times === undefined) return { check, verdict: "unsure" };
    if (wanted === "never" && times > 0)
      return differs(
        check,
        "sent-too-often",
        `sends ${one.name} from the start, whatever its \`paths\` say`,
        one.place,
      );
    if (times > 1) {
      const help = "Look for a copy or an import of it in another file that this client reads.";
      return differs(
        check,
        "sent-too-often",
        `sends ${one.name} ${times === 2 ? "twice" : `${times} times`}`,
        one.place,
        help,
      );
    }
    if (isCut) return differs(check, "not-sent", `sends only the start of ${one.name}`, one.place, "Shorten it.");
    return times === 0 && wanted === "once"
      ? differs(check, "not-sent", `does not send ${one.name}`, one.place)
      : { check, verdict: "passed" };
  };

  const ofAgent = (agent: MeantAgent, index: number): Finding[] => {
    const { started, text = "", report } = result.agents[index] ?? {};
    if (!started) {
      const said = report?.trim().split("\n", 1)[0]?.slice(0, 160);
      return [
        differs(
          "agents",
          "agent-not-started",
          `does not start the agent "${agent.name}"${said ? `: ${said}` : ""}`,
          agent.prompt.place,
        ),
      ];
    }
    const all = [agent.prompt, ...agent.preloaded].map((one) => one.text).concat(standing, descriptions);
    return [
      { check: "agents", verdict: "passed" },
      arrives("prompts", agent.prompt, text, all),
      ...agent.preloaded.map((skill) => arrives("skills", skill, text, all)),
      ofTools(agent, index),
    ];
  };
  const ofTools = (agent: MeantAgent, index: number): Finding => {
    const { gained, missing } = compareTools(agent, index, client, result);
    const place = (): Place => agent.placeOf(agent.fields.tools === undefined ? "disallowedTools" : "tools");
    if (gained.length > 0 && !agent.unenforced)
      return differs(
        "tools",
        "wrong-tools",
        `lets "${agent.name}" ${gained.join(", and ")}, which it is not meant to`,
        place(),
      );
    if (missing.length > 0)
      return differs("tools", "wrong-tools", `does not give "${agent.name}" ${missing.join(", ")}`, place());
    return { check: "tools", verdict: gained.length > 0 ? "known" : "passed" };
  };

  const descriptions = [
    ...meant.skills.map(({ text }) => text),
    ...meant.agents.map(({ fields }) => textField(fields.description)),
    ...meant.others,
  ];
  const listing = [main.text, ...main.tools.map(({ description }) => description)].join("\n");
  const ofSkill = (skill: Meant["skills"][number]): Finding => {
    // A long list keeps the names, and cuts or drops the descriptions.
    const found = arrives(
      "skills",
      { ...skill, text: skill.text.slice(0, 100) },
      listing,
      [...descriptions, ...standing],
      "at most once",
    );
    if (found.verdict === "failed" && found.diagnostics?.[0]?.code === "sent-too-often") return found;
    return names.has(skill.id)
      ? { check: "skills", verdict: "passed" }
      : differs("skills", "not-sent", `does not list ${skill.name}`, skill.place);
  };
  // A name in a list item, a tag or the path of its file. In prose it may be an ordinary word.
  const names = new Set(listing.match(/(?<=^\s*- |<name>\s*)[^\s:<]+(?=:|\s*$|\s*<)|(?<=\/)[^\s/]+(?=\/SKILL\.md)/gm));

  const findings = [
    ...meant.agents.flatMap(ofAgent),
    ...meant.skills.map(ofSkill),
    ...meant.standing.map((one) =>
      arrives(
        one.kind === "rule" ? "rules" : "instructions",
        one,
        main.text,
        [...standing, ...descriptions],
        one.times,
      ),
    ),
  ];
  const tally = Object.fromEntries(
    CHECKS.map((check) => [check, { passed: 0, failed: 0, known: 0, unsure: 0 }]),
  ) as Tally;
  for (const { check, verdict } of findings) tally[check][verdict]++;
  return { value: tally, diagnostics: findings.flatMap(({ diagnostics = [] }) => diagnostics) };
}
