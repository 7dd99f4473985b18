import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import * as z from "zod";
import { explainSystemError, isSystemError } from "../../../diagnostics/system-error.js";
import { renameWithRetry } from "../../../fs/rename.js";
import { decodeExactly } from "../../../fs/text.js";
import { Tool } from "../create.js";

const MEGABYTES = 5;
/** Git runs what it finds in the first, and the second holds the run itself. */
const PRIVATE = /(?:^|\/)\.(?:git|agentcc)(?:\/|$)/i;

const path = z.string().describe("Relative to the project");

export const readFile = Tool.create({
  name: "read_file",
  description: "Read a text file of the project.",
  inputSchema: z.object({ path }),
  outputSchema: z.object({ path: z.string(), content: z.string() }),
  execute: (ctx, input) =>
    inProject(ctx.root, input.path, "read", async (file, name) => {
      const stats = await fs.stat(file);
      if (!stats.isFile()) throw new Error("it is not a file");
      if (stats.size > MEGABYTES * 1024 * 1024) throw new Error(`it is larger than ${MEGABYTES} MB`);
      const content = decodeExactly(await fs.readFile(file));
      if (content === undefined) throw new Error("it is not UTF-8 text");
      return { path: name, content };
    }),
});

export const writeFile = Tool.create({
  name: "write_file",
  description: "Write a text file in the project, replacing it if it exists. The run keeps it as an artifact.",
  inputSchema: z.object({ path, content: z.string() }),
  outputSchema: z.object({ path: z.string(), bytes: z.number() }),
  execute: (ctx, { path: wanted, content }) =>
    inProject(ctx.root, wanted, "write", async (file, name) => {
      const existing = await fs.stat(file).catch(() => undefined);
      if (existing && !existing.isFile()) throw new Error("it is not a file");
      await fs.mkdir(dirname(file), { recursive: true });
      // A step cut off by a crash must not leave half a file.
      const draft = join(dirname(file), `.${randomUUID()}.tmp`);
      try {
        await fs.writeFile(draft, content, { mode: existing?.mode });
        renameWithRetry(draft, file);
      } finally {
        await fs.rm(draft, { force: true });
      }
      await ctx.artifact(name, content, { path: name });
      return { path: name, bytes: Buffer.byteLength(content) };
    }),
});

/** Does `work` on a path that, with its links followed, lies in the project. */
async function inProject<T>(
  root: string,
  wanted: string,
  verb: string,
  work: (file: string, name: string) => Promise<T>,
): Promise<T> {
  const refuse = (cause: string): never => {
    throw new Error(`cannot ${verb} ${JSON.stringify(wanted)}: ${cause}`);
  };
  if (wanted === "" || wanted.includes("\0")) refuse("it is not a path");
  try {
    const project = await fs.realpath(root);
    const file = await followLinks(resolve(project, wanted));
    const name = relative(project, file).replaceAll(sep, "/");
    if (name === ".." || name.startsWith("../") || isAbsolute(name)) throw new Error("it is outside the project");
    if (PRIVATE.test(name)) throw new Error(".git and .agentcc are closed to workflows");
    return await work(file, name);
  } catch (error) {
    if (isSystemError(error)) return refuse(explainSystemError(error).cause);
    // The engine's own errors, such as a cancellation, pass through.
    if ((error as object).constructor === Error) return refuse((error as Error).message);
    throw error;
  }
}

/** The real path of something that may not exist yet. A link to nothing counts as a file, which a write replaces. */
async function followLinks(file: string): Promise<string> {
  try {
    return await fs.realpath(file);
  } catch (error) {
    if (!isSystemError(error) || error.code !== "ENOENT" || dirname(file) === file) throw error;
    return join(await followLinks(dirname(file)), basename(file));
  }
}
