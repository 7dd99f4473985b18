import type { Line } from "./blocks.js";
import type { Findings, Span } from "./findings.js";
import type { Port, Task } from "./spec.js";
import { expressionsOf } from "./spec.js";

const PLACEHOLDER = /(?:\{\{|\$\{)\s*(?:inputs\.)?([\p{ID_Continue}-]+)[\p{ID_Continue}.]*\s*\}\}?/gu;
const LABEL = /^(\*\*|__)([a-z][a-z -]{1,20}?)(?::\1|\1:)/i;
const TRAILING_MODIFIER = /\((?:optional|defaults?)\b[^()]*\)\.?$/i;

/** Labels that people bring from other workflow tools, and what a spec has for each. */
const FOREIGN: [RegExp, string][] = [
  [/^(?:attempts|tries|max(?:imum)? ?(?:attempts|tries|retries))$/i, "Write `**Retry:** 3`."],
  [/^(?:time limit|deadline)$/i, "Write `**Timeout:** 30s`."],
  [/^(?:for ?each|concurrency)$/i, "Write `**Loop:** for each item in items (4 at a time)`."],
  [
    /^(?:in parallel|parallel with|paralell|parralel|parallell|parrallel|alongside)$/i,
    "Write `**Parallel:** with task 2`.",
  ],
  [
    /^otherwise$/i,
    "Use **If false:**, or write `go back to task 2 (at most 3 times), otherwise continue` on one line.",
  ],
  [/^(?:if|when|only if|skip if|unless|else)$/i, "Use **Condition:** with **If true:** and **If false:**."],
  [/^(?:while|until|repeat)$/i, "Use a branch such as `go back to task 2 (at most 3 times)`."],
  [/^(?:go ?to|fail)$/i, 'Write `**Then:** continue to task 5` or `**Then:** fail: "why"`.'],
  [
    /^(?!on ?error$)(?:on|if) ?(?:fail(?:ure|s|ed)?|er{1,3}o?rs?|exception)$|^(?:catch|fallback)$/i,
    "Write `**On error:** continue to task 5`, or another branch.",
  ],
  [/^(?:model|tools)$/i, "Set it in the frontmatter of the agent's spec."],
];

/** Warns of what was meant as syntax, and would otherwise pass for prose without a word. */
export function warnOfPlainText(findings: Findings, ports: Port[], tasks: Task[], taskLines: Line[]): void {
  for (const { name, description, optional } of ports) {
    const modifier = optional ? undefined : TRAILING_MODIFIER.exec(description ?? "")?.[0];
    if (!modifier) continue;
    const message = `${modifier} is read as part of the description, so "${name.text}" is required`;
    findings.report("spec-plain-text", message, name, "Move it to just after the type.");
  }
  const names = new Set([...ports, ...tasks.flatMap(({ output }) => output ?? [])].map(({ name }) => name.text));
  for (const { loop } of tasks) if (loop) names.add(loop.item.text);
  names.add("secrets").add("error");
  const fields = new Set(tasks.flatMap((task) => [...task.fields.values()].map(({ label }) => label.start)));
  // The checker reads templates and commands. Both lists are in the order of the text, so one pass does.
  const read = tasks
    .flatMap((task) => [
      ...expressionsOf(task).filter(({ kind }) => kind === "text" || kind === "invalid"),
      ...(task.action?.kind === "run" ? [task.action.command] : []),
    ])
    .sort((a, b) => b.start - a.start);
  const isRead = ({ start }: Span): boolean => {
    while ((read.at(-1)?.end ?? Infinity) <= start) read.pop();
    return (read.at(-1)?.start ?? Infinity) <= start;
  };
  for (const line of taskLines) {
    if (line.kind !== "text") continue;
    const [label = "", , written = ""] = LABEL.exec(line.text) ?? [];
    const fix = written && !fields.has(line.start) && FOREIGN.find(([known]) => known.test(written))?.[1];
    if (fix) {
      const message = `a task has no field **${written}:**, so this is read as its description`;
      findings.report("spec-plain-text", message, { start: line.start, end: line.start + label.length }, fix);
    }
    const whole = findings.slice(line);
    for (const { 0: text, 1: name = "", index } of whole.includes("{") ? whole.matchAll(PLACEHOLDER) : []) {
      const span = { start: line.start + index, end: line.start + index + text.length };
      if (!names.has(name) || isRead(span)) continue;
      const help = `Write \`text("… {{ ${name} }} …")\` for a value or a question, or pass ${name} under **Input:**.`;
      findings.report("spec-plain-text", `${text} stays as it is: a task's text is not a template`, span, help);
    }
  }
}
