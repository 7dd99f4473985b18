import type { Findings, Question, Span } from "../findings.js";
import { ACTIONS, type Lookalike } from "../lookalikes.js";
import type { Program, Step } from "../program.js";
import type { Task } from "../spec.js";
import type { FieldName, TaskField } from "../task-fields.js";
import { keyText, quote } from "../type-text.js";
import { includes } from "../types.js";
import { below, bullet } from "./insert.js";
import { type ErrorsIn, ROUND, type Topic } from "./topic.js";

type Wording = Pick<Question, "prompt" | "example" | "before" | "after">;

const NODE = { prompt: "Which node does task #?", example: "`page-summarizer` (agent)" };

const REQUEST = /(?:^| )(?:(get|post|put|patch|delete) )?(https?:\/\/\S+)$/i;

/** What to ask when a field is in plain words. */
const PROSE = new Map<FieldName, Wording>([
  ["Input", { prompt: "What is task # given?", example: "url, text = page.content" }],
  ["Output", { prompt: "What is the name of task #'s result?", example: "summary" }],
  ["Loop", { prompt: "What does task # loop over?", example: "for each item in items" }],
  ["Return", { prompt: "What does task # return?", example: "count = items.length" }],
  ["Run", { prompt: "Which command does task # run?", example: "npm test", before: "`", after: "`" }],
  ["Wait", { prompt: "How long does task # wait?", example: "2h" }],
  ["Retry", { prompt: "How many more times is task # tried?", example: "3" }],
  ["Timeout", { prompt: "How long may task # take?", example: "30s" }],
]);

/** The fields of tasks that cannot be read or are left out, apart from branches. */
export function fieldTopics(findings: Findings, program: Program, errorsIn: ErrorsIn): Topic[] {
  return program.steps.flatMap((step) => [
    ...unreadNode(findings, step.task, errorsIn),
    ...lackingNode(findings, step.task, errorsIn),
    ...lackingAnswer(findings, step.task, errorsIn),
    ...bareReturn(findings, step.task, errorsIn),
    ...prose(findings, step.task, errorsIn),
    ...lackingInputs(findings, step, errorsIn),
  ]);
}

function about(task: Task, wording: Wording): Wording {
  return { ...wording, prompt: wording.prompt.replace("#", String(task.number)) };
}

function unreadNode(findings: Findings, task: Task, errorsIn: ErrorsIn): Topic[] {
  const span = task.fields.get("Node")?.value;
  const [diagnostic] = span && !task.action ? errorsIn("spec-syntax", span) : [];
  if (!span || !diagnostic) return [];
  const questions: Topic["questions"] = () => [
    { ...about(task, NODE), span, proposals: nodesIn(findings.slice(span)) },
  ];
  return [{ diagnostic, round: ROUND.fields, questions }];
}

/** A task with an input or an output and no action, or with nothing but a line that looks like one. */
function lackingNode(findings: Findings, task: Task, errorsIn: ErrorsIn): Topic[] {
  const { fields, lookalike } = task;
  if (ACTIONS.some((name) => fields.has(name))) return [];
  const needing = [...fields.values()].filter(({ name }) => PROSE.has(name) && name !== "Return");
  const bare = fields.size === 0 && lookalike ? errorsIn("spec-question", task.heading) : [];
  const [diagnostic] = [...bare, ...needing.flatMap(({ label }) => errorsIn("spec-task", label))];
  const [first] = needing;
  if (!diagnostic) return [];
  const questions: Topic["questions"] = () => {
    if (lookalike && lookalike.meant !== "Node") {
      const { label, meant, line, value } = lookalike;
      return [
        {
          prompt: `Change "${label}" to **${meant}:**?`,
          span: { start: line.start, end: value.start },
          text: `**${meant}:** `,
        },
      ];
    }
    if (lookalike) {
      const question = { ...about(task, NODE), span: lookalike.line, before: "**Node:** " };
      return [...asRequest(task, lookalike), { ...question, proposals: nodesOf(lookalike) }];
    }
    if (!first) return [];
    const { start } = first.label;
    return [
      { ...about(task, NODE), span: { start, end: start }, before: "**Node:** ", after: below(findings, first).before },
    ];
  };
  return [{ diagnostic, round: ROUND.fields, questions }];
}

/** `**POST:** URL` and the like, as a call of `http`. */
function asRequest({ number, fields }: Task, { label, value, line }: Lookalike): ReturnType<Topic["questions"]> {
  const [, method, url] = REQUEST.exec(`${label} ${value.text.replaceAll("`", "")}`) ?? [];
  if (url === undefined || fields.has("Input")) return [];
  const input = `url = ${quote(url)}${method ? `, method = ${quote(method.toUpperCase())}` : ""}`;
  const text = `**Node:** \`http\` (builtin)\n**Input:** ${input}`;
  return [{ prompt: `Should task ${number} call \`http\` with ${input}?`, span: line, text }];
}

function nodesOf({ label, value }: Lookalike): string[] {
  if (value.text.includes("://")) return ["`http` (builtin)"];
  return nodesIn(value.text, /agent|workflow|function|tool/.exec(label)?.[0]);
}

/** Each name in the text as a node, with what a name cannot hold replaced. */
function nodesIn(text: string, kind?: string): string[] {
  const names = [...text.matchAll(/`([^`\s]+)`(?: ?\(([a-z -]+)\))?|^([^`\s]+)(?: ?\(([a-z -]+)\))?$/gi)];
  return names.slice(0, 4).map(([, code, codeKind, bare, bareKind]) => {
    const written = codeKind ?? bareKind ?? kind;
    const given = written && (/agent|workflow|function|node|built-?in/.test(written) ? written : "tool");
    return `\`${(code ?? bare ?? "").replace(/[^\w-]+/g, "-")}\`${given ? ` (${given})` : ""}`;
  });
}

/** An Ask without an Output. */
function lackingAnswer(findings: Findings, { number, fields }: Task, errorsIn: ErrorsIn): Topic[] {
  const ask = fields.get("Ask");
  const [diagnostic] = ask && !fields.has("Output") ? errorsIn("spec-task", ask.label) : [];
  if (!ask || !diagnostic) return [];
  const { span, before } = below(findings, ask);
  const open = /^\W*(?:wh|how\b)/i.test(findings.slice(ask.value));
  const question = {
    prompt: `What are the name and the type of the answer in task ${number}?`,
    example: "approved: boolean",
    span,
    before: `${before}**Output:** `,
    proposals: [open ? "answer: string" : "approved: boolean"],
  };
  return [{ diagnostic, round: ROUND.fields, questions: () => [question] }];
}

/** A task with no field, whose words say that it returns. */
function bareReturn(findings: Findings, task: Task, errorsIn: ErrorsIn): Topic[] {
  const { number, title, description, fields, lookalike, heading } = task;
  const returns = fields.size === 0 && !lookalike && [title, description].some((words) => /^return\b/i.test(words));
  const [diagnostic] = returns ? errorsIn("spec-question", heading) : [];
  const whichNode = diagnostic && findings.questions.find((question) => question.diagnostic === diagnostic);
  if (!whichNode) return [];
  const fix = { prompt: `Does task ${number} only return the outputs?`, span: whichNode.span, text: "\n\n**Return:**" };
  return [{ diagnostic, round: ROUND.fields, questions: () => [fix, whichNode] }];
}

function prose(findings: Findings, task: Task, errorsIn: ErrorsIn): Topic[] {
  return [...PROSE].flatMap(([name, wording]) => {
    const span = task.fields.get(name)?.value;
    // Anything with signs in it is an attempt at the syntax, which its error explains better than a question.
    if (!span || !/^[\p{L}\d`' ,.’_-]+$/u.test(findings.slice(span))) return [];
    const question = { ...about(task, wording), span };
    return errorsIn("spec-syntax", span)
      .slice(0, 1)
      .map((diagnostic) => ({ diagnostic, round: ROUND.fields, questions: () => [question] }));
  });
}

/** The inputs that a built-in tool or a workflow needs and is not given. Each has an error at the node's name. */
function lackingInputs(findings: Findings, { task, target }: Step, errorsIn: ErrorsIn): Topic[] {
  const node = task.fields.get("Node");
  if (!node || !target?.signature) return [];
  const lacking = target.signature.input.fields.filter(
    ({ name, type }) => !includes(type, "absent") && !task.input.some(({ key }) => key.text === name),
  );
  return errorsIn("spec-type-mismatch", node.value).flatMap((diagnostic, index) => {
    const name = lacking[index]?.name;
    if (name === undefined) return [];
    const questions: Topic["questions"] = () => {
      const place = placeForInput(findings, task, node);
      const prompt = `What does task ${task.number} give ${target.name} as "${name}"?`;
      return [
        {
          prompt,
          example: 'page.title, or "text"',
          span: place.span,
          before: `${place.before}${keyText(name)} = `,
          proposals: [name],
        },
      ];
    };
    return [{ diagnostic, round: ROUND.values, questions }];
  });
}

/** Where one more value goes, and what must stand before it. */
function placeForInput(findings: Findings, task: Task, node: TaskField): { span: Span; before: string } {
  const input = task.fields.get("Input");
  const { span, before } = below(findings, input ?? node);
  if (!input) return { span, before: `${before}**Input:** ` };
  if (input.items.length > 0) return { span, before: bullet(findings, input) };
  const { end } = input.value;
  return task.input.length > 0 ? { span: { start: end, end }, before: ", " } : { span: input.value, before: "" };
}
