import { isLiquid } from "../../../fs/source-file.js";
import type { SourceChange } from "../../../fs/write-sources.js";
import { SOURCES } from "../../../kinds/layer.js";
import { KEEP_ENCODING, withEncodingOf } from "../../../syntax/liquid/keep-encoding.js";
import type { Document } from "../../repeats/document.js";
import type { Repeat } from "../../repeats/find.js";

export const FRAGMENTS = `${SOURCES}/templates`;

interface Cut {
  start: number;
  end: number;
  name: string;
}

export function fragmentFile({ name }: Repeat): string {
  return `${FRAGMENTS}/${name}.md.liquid`;
}

export function templateFile(file: string): string {
  return isLiquid({ file }) ? file : `${file}.liquid`;
}

/**
 * The changes that move each passage into its fragment. Nothing goes before what replaces it is there. `copied` are the
 * sources whose BOM and line ends reach the output.
 */
export function rewriteSources(repeats: Repeat[], copied: Set<string>): SourceChange[] {
  const cuts = new Map<Document, Cut[]>();
  for (const { name, places } of repeats) {
    for (const { document, start, end } of places) {
      const known = cuts.get(document) ?? [];
      cuts.set(document, known);
      known.push({ start, end, name });
    }
  }
  const fragments = repeats.flatMap((repeat) =>
    repeat.fragment === undefined ? { path: fragmentFile(repeat), content: repeat.text } : [],
  );
  const sources = [...cuts].flatMap(([document, own]): SourceChange[] => {
    const { source } = document;
    const { file: path, mode } = source;
    const original = source.bytes();
    const keepsEncoding = !isLiquid(source) && copied.has(path) && withEncodingOf(original, "\n") !== "\n";
    const content = withEncodingOf(original, withFragments(document, own, keepsEncoding));
    return isLiquid(source)
      ? [{ path, content, original, mode }]
      : [
          { path: templateFile(path), content, mode },
          { path, content: undefined, original },
        ];
  });
  return [...fragments, ...sources];
}

function withFragments({ text, blocks, isUnterminated }: Document, cuts: Cut[], keepsEncoding: boolean): string {
  let from = keepsEncoding ? (blocks[0]?.start ?? 0) : 0;
  let result = keepsEncoding ? text.slice(0, from) + printing(KEEP_ENCODING, text[from]) : "";
  for (const { start, end, name } of cuts.sort((a, b) => a.start - b.start)) {
    const render = `render ${JSON.stringify(name)}`;
    result += text.slice(from, start);
    if (isUnterminated && end === text.length)
      return `${result}{% capture last %}{% ${render} %}{% endcapture %}{{ last | remove_last: "\\n" -}}\n`;
    result += printing(render, text[end]);
    from = end;
  }
  return result + text.slice(from, isUnterminated ? -1 : undefined);
}

/**
 * A tag that adds no line end, since a fragment has its own. The blank line that follows most passages ends the tag's
 * line. Otherwise `-%}` takes back a line end, unless it would take the white space of `next` with it.
 */
function printing(tag: string, next = ""): string {
  return /[\s\u180e]/.test(next) ? `{% ${tag} %}` : `{% ${tag} -%}\n`;
}
