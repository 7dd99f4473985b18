/** `passing` marks one of git's counters, which the next line replaces. */
type Listener = (line: string, passing: boolean) => void;

let listener: Listener | undefined;

/** Any command that opens a project may have to fetch, so the command line listens once, for all of them. */
export function onFetchProgress(next: Listener): void {
  listener = next;
}

export function fetchProgress(line: string, passing = false): void {
  listener?.(line, passing);
}
