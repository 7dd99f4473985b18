import type { Diagnostic, Place } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Entry } from "./entry.js";

type Hashes = Map<string, string>;

/** What the manifest says of one shared file. Ids are JSON pointers. */
export interface Records {
  written: Hashes;
  /** What a killed run was about to write, or the other side of a merge. */
  pending: Hashes;
}

export interface LedgerOptions {
  /** From the project. */
  file: string;
  force?: boolean;
  /** How to replace what is in the way. */
  forceHint: string;
  /** Set when entries that are no longer wanted must stay. */
  keepUnwanted?: boolean;
  /** Set to count what the user wrote as agentcc's, where it equals its source. */
  adopt?: boolean;
}

/** One entry: as its source wants it, as it was recorded, and as the file has it. */
export interface Comparison {
  /** What messages call it. */
  name: string;
  wanted?: { id: string; hash: string; entry: Entry };
  recordedId?: string;
  actual?: { hash: string; place(): Place };
  /** Set when the file itself says that it is agentcc's. */
  marked?: boolean;
}

/** The three-way comparison of one file's entries, and its record of who owns what. */
export class Ledger {
  /** What is agentcc's now, and what will be. */
  readonly before: Hashes;
  readonly after: Hashes = new Map();
  /** The entries that are written with a value they never had. */
  readonly arrivals: Entry[] = [];
  /** Where the user has an entry that equals its source. */
  readonly theirs: (() => Place)[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** Set once `--force` has given up something of the user's. */
  displaces = false;

  constructor(
    private readonly records: Records,
    readonly options: LedgerOptions,
  ) {
    this.before = new Map(records.written);
  }

  get recordedIds(): string[] {
    return [...new Set([...this.records.written.keys(), ...this.records.pending.keys()])];
  }

  /** False for an id that a killed run only announced. */
  wasWritten(id: string): boolean {
    return this.records.written.has(id);
  }

  /** An entry may be replaced or removed only while it is as agentcc wrote it. */
  decide({ name, wanted, recordedId = "", actual, marked }: Comparison): "keep" | "write" | "remove" {
    const written = this.records.written.get(recordedId);
    const unedited = actual && [written, this.records.pending.get(recordedId)].includes(actual.hash);
    if (unedited) this.before.set(recordedId, actual.hash);

    if (!wanted) {
      if (!actual || (written === undefined && !unedited)) return "keep";
      if (this.options.keepUnwanted) this.after.set(recordedId, this.before.get(recordedId) ?? actual.hash);
      else if (unedited || this.takesByForce()) return "remove";
      else {
        const message = `${name} is no longer generated, but it was edited, so it is left in place`;
        const help = "It is yours now. Delete it if you do not need it.";
        this.diagnostics.push(diagnostic("output-kept", message, actual.place(), help));
      }
      return "keep";
    }

    if (actual?.hash === wanted.hash) {
      if (this.options.adopt) this.before.set(wanted.id, wanted.hash);
      if (written !== undefined || unedited || marked) this.after.set(wanted.id, wanted.hash);
      else this.theirs.push(actual.place);
      return "keep";
    }
    if (actual && !unedited && !this.mayReplace(name, wanted.entry, actual.place, written !== undefined)) return "keep";
    this.after.set(wanted.id, wanted.hash);
    if (written !== wanted.hash) this.arrivals.push(wanted.entry);
    return "write";
  }

  /** Something of the user's stands where `entry` goes. It is a conflict, unless `--force` is given. */
  mayReplace(name: string, entry: Entry, place: () => Place, wasEdited = false): boolean {
    if (this.takesByForce()) return true;
    const { file, line } = entry.place();
    const source = `${file}${line === undefined ? "" : `:${line}`}`;
    const force = `${this.options.forceHint}, which saves a copy first`;
    const [message, help] = wasEdited
      ? [`${name} was edited after it was generated`, `Make the edit in ${source} too, or ${force}.`]
      : [
          `${name} differs from its source, and agentcc did not write it`,
          `Make it agree with ${source}, remove one of the two, or ${force}.`,
        ];
    this.diagnostics.push(diagnostic("output-conflict", message, place(), help));
    return false;
  }

  /** Notes what `clean` needs in order to give the file back, such as that agentcc made a list. */
  note(id: string, { holdsNow, holdsAfter }: { holdsNow: boolean; holdsAfter: boolean }): void {
    if (holdsNow) this.before.set(id, NOTE);
    if (holdsAfter) this.after.set(id, NOTE);
  }

  private takesByForce(): boolean {
    if (this.options.force) this.displaces = true;
    return this.displaces;
  }
}

/** A note says all in its id. */
const NOTE = "0".repeat(64);
