import { stringify } from "yaml";
import * as z from "zod";
import { compare } from "../diagnostics/compare.js";
import { diagnostic, Failure, type Place } from "../diagnostics/diagnostic.js";
import type { SourceFile } from "../fs/source-file.js";
import { placesIn } from "../syntax/frontmatter.js";
import { parseMapping } from "../syntax/yaml.js";
import type { KeyPath } from "../syntax/yaml-place.js";

export const LOCK_FILE = ".claude-src/lock.yaml";
const LOCK_VERSION = 1;

export const COMMIT = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

const pinSchema = z.strictObject({ url: z.string(), ref: z.string().optional(), commit: z.string().regex(COMMIT) });

/** What the output and its warnings take from a plugin's skill. A key with its default value is left out. */
const skillSchema = z.strictObject({
  id: z.string().regex(/^[^:]+:[^:]+$/),
  description: z.string(),
  usage: z.string().optional(),
  alias: z.string().optional(),
  category: z.string().optional(),
  requires: z.array(z.string()).optional(),
  conflictsWith: z.array(z.string()).optional(),
  loadable: z.literal(false).optional(),
  /** When two plugins have a skill of this id, marks the one that the bare id means. */
  preferred: z.literal(true).optional(),
});

const lockSchema = z.strictObject({
  version: z.literal(LOCK_VERSION),
  sources: z.array(pinSchema).default([]),
  pluginSkills: z.array(skillSchema).default([]),
});

export type Pin = z.infer<typeof pinSchema>;
export type LockedSkill = z.infer<typeof skillSchema>;

/** What the output depends on that the project does not hold. */
export interface Lock {
  sources: Pin[];
  pluginSkills: LockedSkill[];
}

export const EMPTY_LOCK: Lock = { sources: [], pluginSkills: [] };

export function pinKey({ url, ref }: { url: string; ref?: string }): string {
  return ref === undefined ? url : `${url}#${ref}`;
}

/** Throws a Failure for a lock that is damaged or too new, since replacing it would move every pin. */
export function parseLock(source: SourceFile): Lock {
  const damaged = (cause: string, place: Place): Failure => {
    const help = "Restore it from git, or delete it to pin the newest commit of every source.";
    return new Failure(diagnostic("lock-damaged", `the lock cannot be read: ${cause}`, place, help));
  };
  const { file } = source;
  const text = source.text();
  const { value: data, diagnostics } = parseMapping({ file, text });
  if (diagnostics[0]?.code === "unresolved-merge") throw new Failure(diagnostics);
  if (!data) throw damaged("it is not valid YAML", diagnostics[0] ?? { file });
  const placeOf = placesIn(source);
  if (Number(data.version) > LOCK_VERSION) {
    const message = `this lock is in format ${data.version}, and this agentcc reads format ${LOCK_VERSION}`;
    throw new Failure(diagnostic("unsupported-version", message, placeOf(["version"]), "Upgrade agentcc."));
  }
  const parsed = lockSchema.safeParse(data, { jitless: true });
  if (!parsed.success) {
    const path = (parsed.error.issues[0]?.path ?? []) as KeyPath;
    throw damaged(path.length > 0 ? `\`${path.join(".")}\` is not valid` : "it has an unknown key", placeOf(path));
  }
  const { sources, pluginSkills } = parsed.data;
  const keys = sources.map(pinKey);
  const twice = keys.findIndex((key, index) => keys.indexOf(key) !== index);
  if (twice !== -1) throw damaged(`it pins ${keys[twice]} twice`, placeOf(["sources", twice, "url"]));
  return { sources, pluginSkills };
}

/** Sorted, so that equal locks have equal text. Undefined for a lock with nothing in it, which needs no file. */
export function formatLock({ sources, pluginSkills }: Lock): string | undefined {
  if (sources.length + pluginSkills.length === 0) return undefined;
  const pins = sources.map((pin) => pinSchema.parse(pin)).sort((a, b) => compare(pinKey(a), pinKey(b)));
  const skills = pluginSkills.map((skill) => skillSchema.parse(skill)).sort((a, b) => compare(a.id, b.id));
  const data = {
    version: LOCK_VERSION,
    ...(pins.length > 0 && { sources: pins }),
    ...(skills.length > 0 && { pluginSkills: skills }),
  };
  const header = "# Written by agentcc. Commit it, and move it with `agentcc update`.\n";
  return header + stringify(data, { lineWidth: 0, blockQuote: false, aliasDuplicateObjects: false });
}

/** What lock.yaml says, and what it should. */
export interface Locks {
  /** From the project. A package's is its root's. */
  file: string;
  before: Lock;
  after: Lock;
}
