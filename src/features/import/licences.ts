import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { ClientFolder } from "../../clients/claude/read.js";
import { attemptInto } from "../../diagnostics/diagnostic.js";
import type { Disk } from "../../fs/disk.js";
import { isWithin } from "../../fs/paths.js";
import { idProblem } from "../../kinds/ids.js";
import type { ImportedFile } from "./item.js";

/** LICENSE, licence.txt or LICENSE-MIT, but not an agent named license-checker.md. */
const LICENCE = /^(?:(?:LICEN[SC]E|COPYING|NOTICE)(?:[-.][A-Z\d][\w.-]*)?|[Ll]icen[sc]e)(?:\.(?:md|txt))?$/;
/** Enough to get from `plugins/NAME/` or `categories/NAME/agents/` to the top of a repository. */
const LEVELS = 4;

/** The licence files that cover someone else's folder, which most licences require to travel with a copy. */
export function findLicences(disk: Disk, { dir, plugin }: ClientFolder): { target: string; files: ImportedFile[] }[] {
  let folder = disk.real(dir);
  for (let level = 0; level < LEVELS && !isWithin(folder, disk.root); level++, folder = dirname(folder)) {
    const entries = readdirSync(folder, { withFileTypes: true });
    const owner = plugin && idProblem(plugin.name) === undefined ? plugin.name : basename(folder);
    const found = entries.flatMap((entry) => {
      const { name } = entry;
      const target = `licenses/${owner}/${name}`;
      const read = (): Buffer => disk.open(disk.relative(join(folder, name))).bytes();
      const bytes = entry.isFile() && LICENCE.test(name) && attemptInto([], read);
      return bytes ? { target, files: [{ name: "", bytes }] } : [];
    });
    if (found.length > 0 || entries.some(({ name }) => name === ".git")) return found;
  }
  return [];
}
