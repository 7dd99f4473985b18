// A monorepo's outputs say what they are, so that a compile can find those of a folder that is no longer a package.

import * as z from "zod";
import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import type { Disk } from "../fs/disk.js";
import { mergeSides } from "../fs/merge-sides.js";
import type { Artifact } from "../output/artifact.js";
import { textArtifact } from "../output/artifact.js";
import { formatJson, parseJsonObject } from "../syntax/json.js";

const NAME = ".agentcc-scope.json";
const VERSION = 1;

const schema = z.object({
  version: z.literal(VERSION),
  /** In a root. None may lead out of it, since their outputs may be removed. */
  packages: z.array(z.string().refine((path) => !/(?:^|[/\\])\.{0,2}(?:[/\\]|$)|^[A-Za-z]:/.test(path))).optional(),
  /** In a package. */
  root: z.string().optional(),
});

export type ScopeRecord = Omit<z.infer<typeof schema>, "version">;

export function scopeArtifact(record: ScopeRecord, origin: string): Artifact {
  return textArtifact(NAME, formatJson({ version: VERSION, ...record }), origin);
}

/** What the last compile recorded in the output folder `dir`. Throws a Failure when that cannot be read. */
export function readScopeRecord(disk: Disk, dir: string): ScopeRecord {
  const file = `${dir}/${NAME}`;
  const text = disk.find(file)?.text();
  if (text === undefined) return {};
  const sides = [...(mergeSides(text) ?? [text])].map((side) => {
    const data = parseJsonObject(side);
    const parsed = schema.safeParse(data, { jitless: true });
    if (parsed.success) return parsed.data;
    if (Number(data?.version) > VERSION) {
      const message = `this file is in format ${data?.version}, and this agentcc reads format ${VERSION}`;
      throw new Failure(diagnostic("unsupported-version", message, { file }, "Upgrade agentcc."));
    }
    const help = "Restore it from git, or delete it.";
    throw new Failure(diagnostic("scope-damaged", "the record of the packages cannot be read", { file }, help));
  });
  return { root: sides[0]?.root, packages: [...new Set(sides.flatMap(({ packages = [] }) => packages))] };
}
