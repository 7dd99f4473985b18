/** Results kept between runs. A value is plain JSON, and is reused only while its stamp is equal. */
export interface Cache {
  get<T>(key: string, stamp: string | number): T | undefined;
  set(key: string, stamp: string | number, value: unknown): void;
}

export const NO_CACHE: Cache = { get: () => undefined, set: () => {} };

export function cached<T>(cache: Cache, key: string, stamp: string | number, compute: () => T): T {
  const known = cache.get<T>(key, stamp);
  if (known !== undefined) return known;
  const value = compute();
  cache.set(key, stamp, value);
  return value;
}

/** For a command that reads one project many times, and writes no cache. */
export function memoryCache(): Cache {
  const kept = new Map<string, [stamp: string | number, value: unknown]>();
  return {
    get<T>(key: string, stamp: string | number): T | undefined {
      const [known, value] = kept.get(key) ?? [];
      return known === stamp ? (value as T) : undefined;
    },
    set: (key, stamp, value) => void kept.set(key, [stamp, value]),
  };
}

/** Makes a value on first use, so that a run that never needs it does not pay for it. */
export function lazy<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
