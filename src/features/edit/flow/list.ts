import { getColumns, getRows, Prompt } from "@clack/core";
import { painter } from "../../../diagnostics/terminal-text.js";
import { type ListItem, ListState } from "./list-state.js";
import { type ListView, listLines } from "./list-view.js";

/** Ctrl-C, which ends the whole flow. Escape only leaves the screen. */
export class Cancelled extends Error {}

interface ListOptions<T> extends ListView<T> {
  items: ListItem<T>[];
  start?: T;
  onSpace?(value: T): void;
  onTab?(value: T): void;
}

export const paint = painter(process.stdout);

let interruption = new AbortController();

/** Between lists Ctrl-C is a signal and not a key. It then cancels the next list, and never cuts a save short. */
export async function interruptibly<T>(work: () => Promise<T>): Promise<T> {
  interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  process.on("SIGINT", interrupt);
  try {
    return await work();
  } finally {
    process.off("SIGINT", interrupt);
  }
}

/**
 * Shows a list until Enter, which gives the item under the cursor, or Escape, and then erases it. Clack's own lists
 * cannot say what a key has just changed, and take Escape for Ctrl-C.
 */
export async function showList<T>(options: ListOptions<T>): Promise<{ value: T } | undefined> {
  const output = process.stdout;
  const state = new ListState(options.items, options.start);

  class List extends Prompt<undefined> {
    protected override _shouldSubmit(): boolean {
      return state.current !== undefined || options.mark !== undefined;
    }
  }
  const render = (): string => {
    if (prompt.state === "submit" || prompt.state === "cancel") return "";
    // A pseudo-terminal that was given no size reports 0.
    const screen = { columns: getColumns(output) || 80, rows: getRows(output) || 24, paint };
    return listLines(state, options, screen).join("\n");
  };
  const prompt: List = new List({ render, signal: interruptSignal() }, false);
  prompt.on("key", (_char, key) => {
    const { current } = state;
    if (key.name === "space" && current) options.onSpace?.(current.value);
    else if (key.name === "tab" && current) options.onTab?.(current.value);
    state.press(key);
  });
  return (await ask(prompt)) && state.current ? { value: state.current.value } : undefined;
}

/** A signal for one prompt, since clack never stops listening to one. */
export function interruptSignal(): AbortSignal {
  return AbortSignal.any([interruption.signal]);
}

/** Runs a prompt that draws nothing once it has ended. Resolves to true on Enter, and to false on Escape. */
export async function ask<T>(prompt: Prompt<T>): Promise<boolean> {
  if (interruption.signal.aborted) throw new Cancelled();
  let cancelled = false;
  prompt.on("key", (_char, key) => {
    if (key.ctrl && (key.name === "c" || key.name === "d")) [cancelled, prompt.state] = [true, "cancel"];
  });
  await prompt.prompt();
  if (!interruption.signal.aborted) process.stdout.moveCursor(0, -1);
  if (cancelled || interruption.signal.aborted) throw new Cancelled();
  return prompt.state === "submit";
}
