// The words and figures that both cards use.

import type { Usage } from "../../llm/provider.js";
import type { Run, RunStatus } from "../engine/run.js";
import { labelOf } from "./field.js";

export const STATUS_WORDS: Record<RunStatus, string> = {
  queued: "Queued",
  running: "Running",
  waiting: "Waiting for you",
  interrupted: "Interrupted",
  completed: "Completed",
  failed: "Failed",
  cancelled: "Cancelled",
};

type Timed = Pick<Run, "status" | "startedAt" | "endedAt">;

/** How long it took or has been running. Empty while it is paused, when a growing figure would mislead. */
export function elapsed({ status, startedAt, endedAt }: Timed, now: number): string {
  if (!endedAt && status !== "running") return "";
  const ms = Math.max(0, (endedAt ? Date.parse(endedAt) : now) - Date.parse(startedAt));
  if (endedAt && ms < 1000) return `${ms}ms`;
  if (endedAt && ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function fileSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_950 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** Empty when no model was called. */
export function tokens({ inputTokens, outputTokens }: Usage): string {
  const total = inputTokens + outputTokens;
  return total === 0 ? "" : `${total.toLocaleString("en")} tokens`;
}

/** An answer or an input, as a person would write it. */
export function valueText(value: unknown): string {
  if (value === null || value === undefined) return "none";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value !== "object") return String(value);
  const inner = (part: unknown): string =>
    typeof part === "object" && part && !Array.isArray(part) ? `(${valueText(part)})` : valueText(part);
  if (Array.isArray(value)) return value.map(inner).join(", ") || "none";
  const entries = Object.entries(value).map(([key, part]) => `${labelOf(key)}: ${inner(part)}`);
  return entries.join(" · ") || "none";
}

/** `file:line:column` of the code that threw, if it is known. */
export function errorPlace({ error }: Pick<Run, "error">): string {
  return error?.file ? [error.file, error.line, error.column].filter(Boolean).join(":") : "";
}
