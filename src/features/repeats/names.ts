import { HEADING } from "./blocks.js";

const WORDS = 5;
const MOST_WORDS = 8;
const MOST_CHARS = 60;
/** A name reads better without one of these at either end. */
const FILLER = new Set(
  "a an and are as at be by for from if in is it its not of on or that the this to when with you your".split(" "),
);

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
  // A heading, a tag, or the bold words that open a paragraph.
  const title = HEADING.test(firstLine) ? firstLine : (/^<[\w-]+>|^[^\p{L}]*\*\*.+?\*\*/u.exec(firstLine)?.[0] ?? "");
  const words = wordsOf(opening);
  const skipped = words.findIndex((word) => !FILLER.has(word));
  const titled = wordsOf(title).length - skipped;
  const names: string[] = [];
  for (let count = titled > 0 ? Math.min(titled, MOST_WORDS - 2) : WORDS; count <= MOST_WORDS; count++) {
    const chosen = words.slice(skipped, skipped + count);
    while (chosen.join("-").length > MOST_CHARS || FILLER.has(chosen.at(-1) ?? "")) chosen.pop();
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
    .filter((word) => !/^\d+[a-z]?$/.test(word))
    .map((word) => [...word].slice(0, 20).join(""));
}
