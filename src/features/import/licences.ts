import { basename, dirname, join } from "node:path";
import type { ClientFolder } from "../../clients/client-folder.js";
import type { Disk } from "../../fs/disk.js";
import { isLicenceName } from "../../fs/licences.js";
import { isWithin } from "../../fs/paths.js";
import { idProblem } from "../../kinds/ids.js";
import type { ImportedFile } from "./item.js";

/** Enough to get from `plugins/NAME/` or `categories/NAME/agents/` to the top of a repository. */
const LEVELS = 4;

/** The licence files that cover someone else's folder, which most licences require to travel with a copy. */
export function findLicences(disk: Disk, { dir, plugin }: ClientFolder): { target: string; files: ImportedFile[] }[] {
  let folder = disk.real(dir);
  for (let level = 0; level < LEVELS && !isWithin(folder, disk.root); level++, folder = dirname(folder)) {
    const entries = disk.list(disk.relative(folder));
    const owner = plugin && idProblem(plugin.name) === undefined ? plugin.name : basename(folder);
    const found = entries.flatMap((entry) => {
      const { name } = entry;
      const target = `licenses/${owner}/${name}`;
      const read = (): Buffer => disk.open(disk.relative(join(folder, name))).bytes();
      const bytes = entry.kind === "file" && isLicenceName(name) && read();
      return bytes ? { target, files: [{ name: "", bytes }] } : [];
    });
    if (found.length > 0 || entries.some(({ name }) => name === ".git")) return found;
  }
  return [];
}
