import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { attemptInto } from "../diagnostics/diagnostic.js";
import type { Disk } from "../fs/disk.js";
import { decode } from "../fs/text.js";
import type { Plan } from "./plan.js";

/** What a plan would change, as a unified diff. */
export function diffPlan(disk: Disk, { dir, steps }: Plan): string {
  const changes = steps.filter(({ action }) => action !== "unchanged");
  return changes
    .map(({ path, wanted }) => {
      const file = `${dir}/${path}`;
      const old = disk.stat(file)?.kind === "file" ? attemptInto([], () => disk.open(file).bytes()) : undefined;
      const [before, after] = [old, wanted?.content()].map((bytes) => (bytes ? decode(bytes) : ""));
      if (before === undefined || after === undefined) return `Binary file ${file} differs\n`;
      if (before === after && old && wanted) return `The mode or line ends of ${file} differ\n`;
      return diffText(old ? `a/${file}` : "/dev/null", wanted ? `b/${file}` : "/dev/null", before, after);
    })
    .join("");
}

export function diffText(oldName: string, newName: string, before: string, after: string): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, maxEditLength: 20_000 };
  const patch = createTwoFilesPatch(oldName, newName, before, after, undefined, undefined, options);
  return patch ?? `${oldName} and ${newName} differ too much to show\n`;
}
