import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { ensureStateFolder } from "../../fs/state-folder.js";
import { decodeExactly } from "../../fs/text.js";
import type { Draft } from "./drafts.js";

export interface Edited {
  /** Undefined when the file cannot be read back. */
  text?: string;
  problem?: string;
  interrupted: boolean;
}

/** The files in which drafts are edited, under `.agentcc/drafts/`. They outlive the program if it is killed. */
export class DraftFiles {
  private folder: string | undefined;
  /** Each draft file, and its text before the user edited it. */
  private readonly bases = new Map<string, string>();

  constructor(private readonly root: string) {}

  /** Opens the draft in the user's editor, and waits for it to close. */
  async edit(draft: Draft): Promise<Edited> {
    this.folder ??= mkdtempSync(join(ensureStateFolder(this.root, "drafts"), "edit-"));
    const path = join(this.folder, draft.agent, basename(draft.original.file));
    mkdirSync(dirname(path), { recursive: true });
    if (!this.bases.has(path) || !existsSync(path)) writeFileSync(path, draft.text);
    this.bases.set(path, draft.base);
    const { problem, interrupted } = await runEditor(path);
    const text = read(path);
    const unreadable = text === undefined ? "The draft is gone, or is not UTF-8." : undefined;
    const mark = draft.base.startsWith("\ufeff") ? "\ufeff" : "";
    return { text: text === undefined ? text : mark + text, problem: problem ?? unreadable, interrupted };
  }

  /** Deletes the drafts that are unchanged or whose text is in `saved`. Returns the project paths of the rest. */
  tidy(saved: string[] = []): string[] {
    const kept = [...this.bases].flatMap(([path, base]) => {
      const text = read(path);
      const known = [base, ...saved].some((other) => other.replace(/^\ufeff/, "") === text);
      if (existsSync(path) && !known) return relative(this.root, path);
      rmSync(path, { force: true });
      return [];
    });
    const above = this.folder === undefined ? [] : [this.folder, dirname(this.folder)];
    for (const folder of [...[...this.bases.keys()].map((path) => dirname(path)), ...above]) {
      try {
        rmdirSync(folder);
      } catch {
        // It holds a draft, or something else that the editor saved there.
      }
    }
    return kept;
  }
}

function read(path: string): string | undefined {
  return existsSync(path) ? decodeExactly(readFileSync(path)) : undefined;
}

function runEditor(path: string): Promise<Omit<Edited, "text">> {
  const windows = process.platform === "win32";
  const editor = process.env.VISUAL || process.env.EDITOR || (windows ? "notepad" : "vi");
  // The editor is a shell command, as it is for git. The path is passed in a variable, so the shell does not parse it.
  const command = `${editor} ${windows ? '"%AGENTCC_DRAFT%"' : '"$AGENTCC_DRAFT"'}`;
  const child = spawn(command, { shell: true, stdio: "inherit", env: { ...process.env, AGENTCC_DRAFT: path } });
  return new Promise((resolve) => {
    const advice = "Set EDITOR to a command that waits, such as `nano` or `code --wait`.";
    child.on("error", ({ message }) => resolve({ problem: `${message}. ${advice}`, interrupted: false }));
    child.on("close", (status, signal) => {
      const problem = status === 0 ? undefined : `\`${editor}\` ended with ${signal ?? `status ${status}`}.`;
      const missing = status === 126 || status === 127;
      resolve({
        problem: missing ? `${problem} ${advice}` : problem,
        interrupted: signal === "SIGINT" || status === 130,
      });
    });
  });
}
