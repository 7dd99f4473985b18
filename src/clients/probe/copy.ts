import fs from "node:fs";
import path from "node:path";
import { isWithin } from "../../fs/paths.js";
import type { CopiedFolder } from "./options.js";

const LEFT_OUT = new Set([".git", "node_modules"]);

/**
 * Copies paths of a folder, so that no write to the copy can reach the original. A link within the folder stays a
 * link, since clients load a linked file once. One that leads out of it becomes a copy of its target.
 */
export function copyFolder({ dir, paths }: CopiedFolder, to: string): void {
  const root = fs.realpathSync(dir);
  // Where the copy of each real folder is. This also ends a circle of links.
  const copies = new Map([[root, to]]);
  const done = new Set<string>();

  const copyPath = (relative: string): void => {
    if (!isWithin(root, path.join(root, relative))) throw new RangeError(`${relative} is outside ${dir}`);
    copy(path.join(root, relative), path.join(to, relative));
  };
  const copy = (source: string, target: string): void => {
    if (done.has(target) || !fs.existsSync(source)) return;
    done.add(target);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    const real = fs.realpathSync(source);
    const inside = isWithin(root, real);
    const original = inside ? path.join(to, path.relative(root, real)) : copies.get(real);
    if (original !== undefined && original !== target) {
      if (!fs.existsSync(target)) fs.symlinkSync(path.relative(path.dirname(target), original) || ".", target);
      if (inside) copyPath(path.relative(root, real));
    } else if (fs.statSync(real).isDirectory()) {
      // A link to the folder that holds the copy would otherwise be followed for ever.
      if (isWithin(real, to)) return;
      copies.set(real, target);
      fs.mkdirSync(target, { recursive: true });
      const names = fs.readdirSync(real).filter((name) => !LEFT_OUT.has(name));
      for (const name of names) copy(path.join(real, name), path.join(target, name));
    } else if (fs.statSync(real).isFile()) {
      fs.copyFileSync(real, target);
    }
  };
  for (const relative of paths) copyPath(relative);
}
