const repeated = (piece) => (length) => piece.repeat(Math.ceil(length / piece.length));
const numbered = (piece) => (length) => {
  let text = "";
  for (let index = 1; text.length < length; index++) text += piece(index);
  return text;
};

/** Texts of a given length that make a careless scanner quadratic. */
export const FLOODS = {
  "<": repeated("<"),
  "unfinished tags": repeated('<a b="c '),
  "open tags": repeated("<a>\n"),
  "tags on one line": repeated("<a>"),
  "closers for other tags": numbered((index) => `<a${index}>\n</b${index}>\n`),
  "open comments": repeated("<!--"),
  backticks: repeated("`"),
  "backtick runs of every length": numbered((index) => `a${"`".repeat(index)}`),
  "lone backticks": repeated("a `\n\n"),
  fences: repeated("```\n"),
  "{": repeated("{"),
  "{{ with no end": repeated("{{ "),
  "nested braces": (length) => repeated("{{ ")(length / 2) + repeated("}} ")(length / 2),
  "braces that join up": (length) => repeated("{")(length / 2) + repeated("%}")(length / 2),
  "blanks between braces": (length) => `{{ a \`\n${repeated(" ")(length)}\` }}`,
  placeholders: repeated("TODO: "),
};

/** The same for references, and for what the client expands in a skill. */
export const REFERENCE_FLOODS = {
  "dead links": numbered((index) => `[a](f${index}.md) `),
  "open links": repeated("[a]("),
  "[": repeated("["),
  imports: repeated(" @a/a"),
  "one long path": (length) => `.claude/${repeated("a/")(length)}`,
  paths: repeated(".claude/skills/a/"),
  names: numbered((index) => `use the \`a${index}\` agent `),
  "one long name": (length) => `\`${repeated("a.")(length)} agent`,
  "open commands": repeated(" !`"),
  "one long command": (length) => `!\`${repeated("sh -a ")(length)}\``,
  backslashes: repeated("\\"),
  dollars: repeated("awk '$1 "),
  "invisible characters": repeated("a\u200b"),
  "merge markers": repeated("<<<<<<< a\n"),
};
