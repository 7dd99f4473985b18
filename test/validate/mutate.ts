import fc from "fast-check";

type Path = (string | number)[];

const WRONG = [5, -1, "5", "", "two words", true, null, [], ["x"], {}, { x: 1 }];

function pathsIn(value, path: Path = []): Path[] {
  if (value === null || typeof value !== "object") return [];
  return Object.keys(value).flatMap((key) => {
    const inner = [...path, Array.isArray(value) ? Number(key) : key];
    return [inner, ...pathsIn(value[key], inner)];
  });
}

const misspelt = (word: string, n: number) =>
  n % 4 === 0 ? word.toLowerCase() : word.slice(0, n % word.length) + word.slice((n % word.length) + 1);

/** The slips of someone who edits by hand. Each changes `parent[key]`. */
const SLIPS = {
  remove: (parent, key) => (Array.isArray(parent) ? parent.splice(key, 1) : delete parent[key]),
  rename(parent, key, n) {
    if (Array.isArray(parent)) return;
    const value = parent[key];
    delete parent[key];
    parent[misspelt(key, n)] = value;
  },
  misspell(parent, key, n) {
    if (typeof parent[key] === "string") parent[key] = misspelt(parent[key], n);
  },
  retype(parent, key, n) {
    parent[key] = WRONG[n % WRONG.length];
  },
  wrap(parent, key) {
    parent[key] = [parent[key]];
  },
  unwrap(parent, key) {
    if (typeof parent[key] === "object") parent[key] = Object.values(parent[key]).at(-1);
  },
};

/** `count` copies of `valid` with one slip each, and what the slip was. */
export function mutants(valid: object, count: number) {
  const slip = fc.tuple(
    fc.constantFrom(...pathsIn(valid)),
    fc.constantFrom("retype", ...Object.keys(SLIPS)),
    fc.nat(1000),
  );
  const changed = fc
    .noBias(slip)
    .map(([path, name, n]) => {
      const data = JSON.parse(JSON.stringify(valid));
      const parent = path.slice(0, -1).reduce((value, key) => value[key], data);
      SLIPS[name](parent, path.at(-1), n);
      return { data, slip: `${name} ${path.join(".")} gives ${JSON.stringify(parent).slice(0, 200)}` };
    })
    .filter(({ data }) => JSON.stringify(data) !== JSON.stringify(valid));
  return fc.sample(changed, count);
}
