/** Plain text is far quicker to search for than a pattern. */
const HINTS = ["](", "]: ", "@", "CLAUDE_", "_type", "!`"];
/** Not in the line that says where an embedded skill lies, which is in most agents, and is always right. */
const PATH_HINT = /\.claude\/(?!skills\/[\w.-]+\/\.\n)/;
const FIELD_HINT = /^(?:hooks|mcpServers|agent):|(?:Agent|Task|Skill)\(/m;
const CODE_SPAN_HINT = /`(?:\/|(?:\.\/)?references\/|\**\s(?:sub-?)?(?:agent|skill)|(?<=(?:gent|kill) \**`))/y;

/** False for most prompts, which then need no parse. */
export function mayHaveReferences(text: string): boolean {
  const head = text.startsWith("---") ? text.slice(0, text.indexOf("\n---")) : text;
  return (
    FIELD_HINT.test(head) || HINTS.some((hint) => text.includes(hint)) || PATH_HINT.test(text) || hasHintAtSpan(text)
  );
}

function hasHintAtSpan(text: string): boolean {
  for (let at = text.indexOf("`"); at !== -1; at = text.indexOf("`", at + 1)) {
    CODE_SPAN_HINT.lastIndex = at;
    if (CODE_SPAN_HINT.test(text)) return true;
  }
  return false;
}
