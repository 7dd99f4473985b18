const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** For a command that starts clients. Each has a process group of its own, which the terminal's Ctrl-C does not reach. */
export async function interruptible<T>(
  work: (signal: AbortSignal) => Promise<T>,
  reason?: Error,
): Promise<T & { interrupted: boolean }> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort(reason);
  for (const name of SIGNALS) process.on(name, stop);
  try {
    return { ...(await work(stopping.signal)), interrupted: stopping.signal.aborted };
  } finally {
    for (const name of SIGNALS) process.off(name, stop);
  }
}
