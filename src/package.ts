import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The installed package, which holds the built-in library. Both src/ and dist/ lie directly inside it. */
export const packageRoot: string = dirname(dirname(fileURLToPath(import.meta.url)));

/** The bin. Its stamp changes with every build or upgrade, so the caches use it as the version of agentcc. */
export const binFile: string = join(packageRoot, "dist", "agentcc.cjs");

export const version: string = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")).version;
