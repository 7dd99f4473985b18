import type { Fields } from "../../syntax/fields.js";
import type { ToolCall } from "./wires/wire.js";

/** Something for the scripted model to do. A path is relative to the project. */
export type Action =
  | { type: "read"; path: string }
  | { type: "write"; path: string; text: string }
  | { type: "shell"; command: string }
  | { type: "mcp"; server: string; tool: string; input?: Fields }
  | ({ type: "call" } & ToolCall);

interface Delegation {
  name: string;
  actions?: Action[];
}

/** A folder, of which the client gets a copy. */
export interface CopiedFolder {
  dir: string;
  /** The files and folders in it to copy. Nothing else is read, so leave out what may hold credentials. */
  paths: string[];
}

export interface Command {
  /** As the client knows it, without the `/` or `$` before it. */
  name: string;
  arguments?: string;
}

export interface ProbeOptions {
  /** The client's executable. */
  program: string;
  /** The PATH of the client, its hooks and its servers. */
  searchPath: string;
  /** The copy is the root of a new git repository. */
  project: CopiedFolder;
  /** The folder of the project to start in. Default: its root. */
  startIn?: string;
  /** User-wide files. Default: none. */
  home?: CopiedFolder;
  /** The user's message, or a command. */
  prompt?: string | Command;
  /** What the main conversation does first. */
  actions?: Action[];
  /** The agents that it then delegates to, one after another. */
  agents?: Delegation[];
  /** Lets the set-up's hooks run. */
  hooks?: boolean;
  /** Lets its MCP servers start. */
  servers?: boolean;
  /** Says yes wherever the client would ask. Deny rules, hooks and an agent's tool list still hold. */
  approve?: boolean;
  /** More variables for the client, such as those that a server's entry names. */
  env?: Record<string, string>;
  /** A folder where a client may keep its unpacked program between starts. */
  cache?: string;
  /** Default: 120. */
  timeLimitSeconds?: number;
  signal?: AbortSignal;
}
