/** The folder of a cache entry that holds the commit's files. */
export const FILES = "files";

const ENTRY = new RegExp(`^.*?-[0-9a-f]{40,64}/${FILES}/`);

/** The path that a git source gives one of its files. Undefined for a file that is not in the cache. */
export function pathInRepository(file: string): string | undefined {
  return ENTRY.test(file) ? file.replace(ENTRY, "") : undefined;
}
