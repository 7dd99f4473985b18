import { shortHash } from "./records.js";

interface Member {
  hash: string;
  kin: string;
  /** Those of its later commands, since the user may have put one of their own first. */
  otherKins?: string[];
}

/** One member of a list as it is wanted, as it was recorded and as the file has it. */
interface Pair<W, R, A> {
  wanted?: W;
  record?: R;
  actual?: A;
}

/**
 * A list's members have no names, so they are matched by their hashes. A recorded one that is missing was edited if the
 * list has a stranger of its kin, and was deleted otherwise. The wanted members come first, in their order.
 */
export function pairMembers<W extends Member, R extends Member, A extends Member>(
  wanted: W[],
  records: R[],
  present: A[],
  wasWritten: (record: R) => boolean,
): Pair<W, R, A>[] {
  const takeActual = taker(present);
  const recorded = records.map((record): Pair<W, R, A> & Member => ({
    record,
    actual: takeActual("hash", record.hash),
    hash: record.hash,
    kin: record.kin,
  }));
  const edited = recorded.filter((pair) => {
    if (pair.actual || !pair.record || !wasWritten(pair.record)) return false;
    pair.actual = takeActual("kin", pair.kin);
    return pair.actual !== undefined;
  });

  // An edit that was made in the source too has the hash that is wanted.
  const takeByContent = taker(recorded.map((pair) => ({ pair, hash: pair.actual?.hash ?? pair.hash, kin: pair.kin })));
  const pairs = wanted.map((member): Pair<W, R, A> => {
    const pair = takeByContent("hash", member.hash)?.pair;
    if (pair) return Object.assign(pair, { wanted: member });
    return { wanted: member, actual: takeActual("hash", member.hash) };
  });
  const takeEdited = taker(edited.filter((pair) => !pair.wanted));
  const all = pairs.map((pair) => {
    const rival = pair.record || pair.actual || !pair.wanted ? undefined : takeEdited("kin", pair.wanted.kin);
    return rival ? Object.assign(rival, pair, { actual: rival.actual }) : pair;
  });
  return [...all, ...recorded.filter((pair) => !pair.wanted)];
}

/** Returns a function that hands out each of `members` once, by its hash or its kin. Of equal ones, the last goes first. */
function taker<T extends Member>(members: T[]): (by: "hash" | "kin", value: string) => T | undefined {
  const groups = new Map<string, T[]>();
  for (const member of members) {
    const kins = [member.kin, ...(member.otherKins ?? [])].map((kin) => `kin ${kin}`);
    for (const key of [`hash ${shortHash(member.hash)}`, ...kins]) {
      const group = groups.get(key) ?? [];
      if (group.push(member) === 1) groups.set(key, group);
    }
  }
  const taken = new Set<T>();
  return (by, value) => {
    const group = groups.get(`${by} ${shortHash(value)}`);
    let member = group?.pop();
    while (member && taken.has(member)) member = group?.pop();
    if (member) taken.add(member);
    return member;
  };
}
