import { Tokenizer } from "ai-tokenizer";
import * as table from "ai-tokenizer/encoding/claude";

const tokenizer = new Tokenizer(table);

export function countTokens(text: string): number {
  let count = 0;
  // Merging is quadratic in the length of a word, so a very long run is counted in parts.
  for (const [part] of text.matchAll(/[\s\S]{1,1000}(?=\s|$)|[\s\S]{1,1000}/gu)) {
    count += tokenizer.encode(part, [], []).length;
  }
  return count;
}
