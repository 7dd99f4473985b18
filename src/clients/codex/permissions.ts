import { pathRule } from "../../kinds/settings/entries.js";
import { textArtifact } from "../../output/artifact.js";
import type { PermissionRule, Setup, Translated } from "../other-client.js";
import { commandPrefix, mayBeLimitedBy } from "../portable/command-rules.js";
import { lostRule } from "../portable/losses.js";
import { configEntry } from "./config.js";
import { DECISIONS } from "./facts.js";
import { isServerRule } from "./servers.js";

export function emitPermissions(rules: PermissionRule[], setup: Setup): Translated[] {
  const unenforced = rules.filter(
    (rule) => rule.tool === "Bash" && rule.list !== "allow" && (commandPrefix(rule)?.end ?? "text") === "text",
  );
  const lines: string[] = [];
  const origins = new Set<string>();
  const others = rules.flatMap((rule): Translated[] => {
    const { list, text, origin } = rule;
    if (list === "deny" && text === "WebSearch") return [configEntry(["web_search"], "disabled", rule)];
    if (isServerRule(rule, setup)) return [];
    if (pathRule({ value: text }).isException) return [lostRule(rule, "exceptions to rules")];
    const prefix = commandPrefix(rule);
    if (!prefix) return [lostRule(rule)];
    if (list === "allow" && prefix.end === "nothing") return [lostRule(rule, "allow rules for one exact command")];
    if (list === "allow" && unenforced.some((other) => mayBeLimitedBy(rule, other)))
      return [lostRule(rule, "allow rules that a rule which it lacks would limit")];

    const pattern = prefix.words.map((word) => JSON.stringify(word)).join(", ");
    lines.push(`prefix_rule(pattern = [${pattern}], decision = "${DECISIONS[list]}")\n`);
    origins.add(origin);
    if (prefix.end === "text") return [lostRule(rule, `${list} rules past the last whole word`)];
    const wider = { ...lostRule(rule, "the end of exact rules, which stop longer commands too"), restriction: false };
    return prefix.end === "nothing" ? [wider] : [];
  });
  const [origin] = origins;
  if (origin === undefined) return others;
  return [{ ...textArtifact("rules/agentcc.rules", lines.join(""), origin), parts: () => [...origins] }, ...others];
}
