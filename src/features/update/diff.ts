import { diffText } from "../../output/diff.js";
import { pathInRepository } from "../../project/sources/cached-file.js";
import { changedFiles, type ItemChange, type ItemFile, textOf } from "./items.js";

/** A change in a git source, as a unified diff. */
export function diffItem(change: ItemChange): string {
  const label = (side: string, file: ItemFile | undefined): string =>
    file ? `${side}/${pathInRepository(file.file)}` : "/dev/null";
  return changedFiles(change)
    .map(({ old, now }) => {
      const [before, after] = [textOf(old), textOf(now)];
      const name = pathInRepository((now ?? old)?.file ?? "");
      if (before === undefined || after === undefined) return `Binary file ${name} differs\n`;
      if (old && now && before === after) return `The mode or line ends of ${name} differ\n`;
      return diffText(label("a", old), label("b", now), before, after);
    })
    .join("");
}
