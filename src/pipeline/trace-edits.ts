// Finds the lines of the sources that an edit of their output belongs at.

export interface Part {
  file: string;
  lines: string[];
}

export interface SourceLine {
  file: string;
  line?: number;
}

/** The lines `start` up to `end` of the wanted text were replaced. For an insertion the two are equal. */
interface Edit {
  start: number;
  end: number;
}

/** How many lines from an edit a line may be, and still say where the edit belongs. */
const REACH = 12;
const MOST_EDITS = 20;

/**
 * For each place where `actual` differs from `wanted`, the part that holds that line or the nearest one. An edit of
 * the frontmatter belongs in `fields`, if there is such a file.
 */
export function traceEdits(wanted: string[], actual: string[], parts: Part[], fields?: string): SourceLine[] {
  const closing = wanted[0] === "---" ? wanted.indexOf("---", 1) : -1;
  return findEdits(wanted, actual).flatMap((edit) => {
    if (fields !== undefined && edit.start <= closing) return { file: fields };
    for (const index of linesAround(edit, wanted)) {
      const found = fields !== undefined && index <= closing ? undefined : findLine(wanted, index, parts);
      if (found) return found;
    }
    return [];
  });
}

function findEdits(wanted: string[], actual: string[]): Edit[] {
  // After a difference, the two are in step again at a line that is wanted only once.
  const once = new Map<string, number>();
  for (const [index, line] of wanted.entries()) once.set(line, once.has(line) || line === "" ? -1 : index);
  const edits: Edit[] = [];
  let [start, from] = [0, 0];
  while (edits.length < MOST_EDITS) {
    while (start < wanted.length && wanted[start] === actual[from]) [start, from] = [start + 1, from + 1];
    if (start >= wanted.length && from >= actual.length) break;
    let to = from;
    while (to < actual.length && (once.get(actual[to] ?? "") ?? -1) < start) to++;
    const next = to < actual.length ? (once.get(actual[to] ?? "") ?? start) : wanted.length;
    let same = 0;
    while (next - same > start && to - same > from && wanted[next - same - 1] === actual[to - same - 1]) same++;
    edits.push({ start, end: next - same });
    [start, from] = [next, to];
  }
  return edits;
}

/** The lines that were replaced, and then their neighbours, nearest first. Blank lines do not count. */
function linesAround({ start, end }: Edit, wanted: string[]): number[] {
  const walk = (first: number, step: number): number[] =>
    Array.from({ length: REACH }, (_, count) => first + count * step).filter((index) => wanted[index]);
  const [above, below] = [walk(start - 1, -1), walk(end, 1)];
  const neighbours = Array.from({ length: REACH }, (_, count) => [above[count] ?? [], below[count] ?? []]).flat(2);
  return [...walk(start, 1).filter((index) => index < end), ...neighbours];
}

/** Where a wanted line is in the parts. Of several places, the one that has most of its neighbours too. */
function findLine(wanted: string[], index: number, parts: Part[]): SourceLine | undefined {
  let best: (SourceLine & { score: number }) | undefined;
  for (const { file, lines } of parts) {
    for (const [at, line] of lines.entries()) {
      if (line !== wanted[index]) continue;
      let score = 0;
      for (let step = -REACH; step <= REACH; step++)
        if (lines[at + step] && lines[at + step] === wanted[index + step]) score += 1 / (1 + Math.abs(step));
      if (!best || score > best.score) best = { file, line: at + 1, score };
    }
  }
  return best;
}
