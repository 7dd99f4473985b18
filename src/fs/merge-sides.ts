const CONFLICT = /^<{7,}(?: .*)?\n([\s\S]*?)^(?:\|{7,}(?: .*)?\n[\s\S]*?^)?={7,}\n([\s\S]*?)^>{7,}(?: .*)?$\n?/gm;

/** Our text and theirs, if git left conflict markers of any style in it. Line ends must be LF. */
export function mergeSides(text: string): [ours: string, theirs: string] | undefined {
  const ours = text.replace(CONFLICT, "$1");
  return ours === text ? undefined : [ours, text.replace(CONFLICT, "$2")];
}
