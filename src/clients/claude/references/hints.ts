// V8 finds a plain text of up to six characters far faster than a pattern, and fastest if it starts with a rare one.

const HINTS = ["](", "]: ", "@", "CLAUDE_", "_type", "!`", "`/"];

/** Each pattern is tried only where its clue stands. */
const PATTERNS: [clue: string, pattern: RegExp][] = [
  // Not the line that says where an embedded skill lies, which is in most agents, and is always right.
  [".claud", /\.claude\/(?!skills\/[\w.-]+\/\.\n)/y],
  ["ferenc", /(?<=`(?:\.\/)?re)ferences\//y],
  ["gent", /(?<=`\**\s(?:sub-?)?a)gent|gent \**`/y],
  ["kill", /(?<=`\**\s(?:sub-?)?s)kill|kill \**`/y],
];

const FIELD_HINT = /^(?:hooks|mcpServers|agent):|(?:Agent|Task|Skill)\(/m;

/** False for a prompt that needs no parse. */
export function mayHaveReferences(text: string): boolean {
  const head = text.startsWith("---") ? text.slice(0, text.indexOf("\n---")) : text;
  return (
    FIELD_HINT.test(head) ||
    HINTS.some((hint) => text.includes(hint)) ||
    PATTERNS.some(([clue, pattern]) => matchesAt(text, clue, pattern))
  );
}

function matchesAt(text: string, clue: string, pattern: RegExp): boolean {
  for (let at = text.indexOf(clue); at !== -1; at = text.indexOf(clue, at + 1)) {
    pattern.lastIndex = at;
    if (pattern.test(text)) return true;
  }
  return false;
}
