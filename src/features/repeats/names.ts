const WORDS = 5;
const MOST_WORDS = 8;
const MOST_CHARS = 60;
/** A name reads better if it starts with none of the first, and ends with none of either. */
const FILLER = "a an and are as but is it of or the this to you your".split(" ");
const UNFINISHED = "any at be before by can each for from has if in its must not on that when will with without".split(
  " ",
);
const BAD_END = new Set([...FILLER, ...UNFINISHED]);
/** A heading, a tag, the bold words that open a paragraph, or a few words before a colon. */
const TITLE = /^#{1,6}[ \t].*|^<[\w-]+>|^\P{L}*\*\*.+?\*\*|^.{1,50}:$/u;

/** Returns a function that names a passage's fragment from its heading or first words, and never as one in `used`. */
export function fragmentNamer(used: Iterable<string>): (text: string) => string {
  // Some file systems ignore case, and a file cannot have the name of a folder.
  const taken = new Set([...used].map((id) => id.toLowerCase().split("/")[0]));
  const numbers = new Map<string, number>();
  return (text) => {
    const names = namesFor(text);
    let name = names.find((one) => !taken.has(one));
    const [base = ""] = names;
    while (name === undefined || taken.has(name)) {
      numbers.set(base, (numbers.get(base) ?? 1) + 1);
      name = `${base}-${numbers.get(base)}`;
    }
    taken.add(name);
    return name;
  };
}

/** The best first. Each has two words or more, since one, such as "steps" or "agents", says too little. */
function namesFor(text: string): string[] {
  const opening = text.slice(0, 1000).replace(/\{%.*?%\}|^[ \t]*(?:```|~~~).*|\]\(.*?\)/gm, " ");
  const firstLine = opening.trimStart().split("\n", 1)[0] ?? "";
  const title = TITLE.exec(firstLine)?.[0] ?? "";
  const words = wordsOf(opening);
  const skipped = words.findIndex((word) => !FILLER.includes(word));
  const titled = wordsOf(title).length - skipped;
  const names: string[] = [];
  for (let count = titled > 1 ? Math.min(titled, MOST_WORDS - 2) : WORDS; count <= MOST_WORDS; count++) {
    const chosen = words.slice(skipped, skipped + count);
    while (chosen.join("-").length > MOST_CHARS || BAD_END.has(chosen.at(-1) ?? "")) chosen.pop();
    if (chosen.length > 1) names.push(chosen.join("-"));
  }
  return names.length > 0 ? names : ["shared-text"];
}

/** Numbers, and labels such as "Step 2", say where a passage stood and not what it is. */
function wordsOf(text: string): string[] {
  const plain = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\b(?:step|phase) \d\w*|(?<=\p{L})['’]/gu, "");
  return (plain.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [])
    .filter((word, index, all) => !/^\d+[a-z]?$/.test(word) && word !== all[index - 1])
    .map((word) => [...word].slice(0, 20).join(""));
}
