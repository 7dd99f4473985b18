/**
 * The distinct messages in a client's output or log that match `wanted` and not `noise`, without their times. A line
 * that matches `continues` belongs to the message above it.
 */
export function findMessages(text: string, wanted: RegExp, noise?: RegExp, continues = /^\s/): string[] {
  const messages: string[][] = [];
  for (const line of text.split("\n").filter((line) => line.trim())) {
    if (continues.test(line)) messages.at(-1)?.push(line);
    else messages.push([line.replace(/^(timestamp=)?\d{4}-\d\d-\d\dT\S+ +/, "")]);
  }
  const found = messages.map((lines) => lines.join("\n")).filter((said) => wanted.test(said) && !noise?.test(said));
  return [...new Set(found)];
}
