/** What would end a raw block. Braces just before it go with it, or they would join the `{{` that prints it. */
const END_OF_RAW = /((?<!\{)\{+%(?=[-\s\u180e]*endraw))/;

/** Liquid that prints `text`. One raw block runs from the first delimiter to the last, so most text stays as it is. */
export function escapeLiquid(text: string): string {
  if (!/\{[{%]/.test(text)) return text;
  return text
    .split(END_OF_RAW)
    .map((part, index) => (index % 2 === 0 ? inRaw(part) : `{{ "${part}" }}`))
    .join("");
}

function inRaw(text: string): string {
  const start = text.search(/\$?\{[{%]/);
  if (start === -1) return text;
  const end = Math.max(...["{{", "{%", "}}", "%}"].map((delimiter) => text.lastIndexOf(delimiter))) + 2;
  return `${text.slice(0, start)}{% raw %}${text.slice(start, end)}{% endraw %}${text.slice(end)}`;
}
