import { TextPrompt } from "@clack/core";
import { S_BAR, S_BAR_END, S_STEP_ACTIVE } from "@clack/prompts";
import { ask, interruptSignal, paint } from "./list.js";
import { wrapped } from "./wording.js";

interface Question {
  title: string;
  /** Lines below what is typed, already coloured. */
  notes: string[];
  keys: string;
  initial?: string;
}

/** Asks for one line of text, and then erases the question. Undefined on Escape. */
export async function askText({ title, notes, keys, initial }: Question): Promise<string | undefined> {
  const render = (): string => {
    if (prompt.state === "submit" || prompt.state === "cancel") return "";
    const lines = wrapped([prompt.userInputWithCursor, "", ...notes].join("\n")).split("\n");
    return [
      paint("dim", S_BAR),
      `${paint("cyan", S_STEP_ACTIVE)}  ${title}`,
      ...lines.map((line) => `${paint("cyan", S_BAR)}  ${line}`),
      `${paint("cyan", S_BAR_END)}  ${paint("dim", keys)}`,
    ].join("\n");
  };
  const prompt: TextPrompt = new TextPrompt({ render, initialValue: initial, signal: interruptSignal() });
  return (await ask(prompt)) ? (prompt.value ?? "").trim() : undefined;
}
