import { Cron } from "croner";
import { cronProblem, isTimeZone } from "../../schedule.js";
import type { Triggers } from "../../sdk/types.js";

/** A timer does not count the time that a machine sleeps, so the clock is read at least this often. */
const LOOK_MS = 30_000;

/**
 * Calls `onDue` with each time that falls due, and not with the clock's, so that every worker names the same run.
 * Returns the function that stops it. Throws when the schedule cannot fire.
 */
export function startSchedule(
  { schedule = "", timezone, overlap }: Triggers,
  onDue: (time: string) => void,
): () => void {
  if (![undefined, "allow", "skip"].includes(overlap))
    throw new Error(`overlap is "${overlap}", not "allow" or "skip"`);
  const cron = readSchedule(schedule, timezone);
  let due = cron.nextRun();
  if (!due) throw new Error(`the schedule "${schedule}" is never due`);
  let timer: NodeJS.Timeout | undefined;
  const look = (): void => {
    const now = new Date();
    if (due && due <= now) {
      onDue(due.toISOString());
      // From now, so that a machine that slept through many times fires once.
      due = cron.nextRun(now);
    }
    if (due) timer = setTimeout(look, Math.min(LOOK_MS, Math.max(1, due.getTime() - Date.now())));
  };
  look();
  return () => clearTimeout(timer);
}

function readSchedule(pattern: string, timezone: string | undefined): Cron {
  if (timezone !== undefined && !isTimeZone(timezone))
    throw new Error(`"${timezone}" is not a time zone such as Europe/Paris`);
  try {
    return new Cron(pattern, { timezone });
  } catch (error) {
    throw new Error(`"${pattern}" is not a schedule: ${cronProblem(error)}`);
  }
}
