import { type CaseResult, statusOf } from "./results.js";
import { comparisonLines, problemLines, verdictText } from "./text.js";

/** One test case for each case, in the JUnit XML that CI services read. */
export function formatJunit(results: CaseResult[], against?: string): string {
  const statuses = results.map(statusOf);
  const count = (status: string): number => statuses.filter((other) => other === status).length;
  const totals = `tests="${results.length}" failures="${count("failed")}" errors="${count("error")}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="agentcc" ${totals}>`,
    ...results.map((result) => testCase(result, against)),
    "  </testsuite>",
    "</testsuites>",
  ].join("\n");
}

function testCase(result: CaseResult, against?: string): string {
  const { name, file, runs, rate } = result;
  const status = statusOf(result);
  const seconds = runs.reduce((sum, run) => sum + run.seconds, 0).toFixed(1);
  const error = [...runs, ...(result.against?.runs ?? [])].find((run) => run.status === "error")?.error;
  const message = error ?? (result.against ? verdictText(result) : `${rate.passed} of ${rate.runs} runs passed`);
  const details = [...comparisonLines(result, against), ...problemLines(result, true)];
  const tag = status === "failed" ? "failure" : "error";
  return [
    `    <testcase classname="agentcc" name="${attribute(name)}" file="${attribute(file)}" time="${seconds}">`,
    status === "passed"
      ? `      <system-out>${text([message, ...details].join("\n"))}</system-out>`
      : `      <${tag} message="${attribute(message)}">${text(details.join("\n"))}</${tag}>`,
    "    </testcase>",
  ].join("\n");
}

/** XML has no way to write most control characters, or half of a surrogate pair. */
function text(value: string): string {
  return value.replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\ufffe\uffff]/gu, "\ufffd").replace(/[<>&\r]/g, reference);
}

function attribute(value: string): string {
  return text(value).replace(/["\t\n]/g, reference);
}

function reference(char: string): string {
  return `&#${char.charCodeAt(0)};`;
}
