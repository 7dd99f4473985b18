import type { Diagnostic, Place } from "../diagnostics/diagnostic.js";
import type { Workspace } from "../fs/workspace.js";
import type { ClientId } from "../kinds/client-fields.js";
import type { KindName } from "../kinds/registry.js";
import type { Artifact } from "../output/artifact.js";
import type { Entry } from "../output/entries/entry.js";
import type { Fields } from "../syntax/fields.js";
import type { EmitContext, FolderScope, Output } from "./client.js";
import type { BodyFacts, BodyForm } from "./portable/body.js";

// What a client other than Claude Code is given, and what it gives back. Sources are in Claude Code's formats, so such
// a client translates. Paths of what it emits start from its own folder.

/** An emitter throws a Failure, at the source's line, for what would void its file and cannot be avoided. */
export interface OtherClient {
  /** The kinds that it loads from a project's `.claude/` too. A source that is kept from it must not be there. */
  readsClaudes: KindName[];
  /** Set when it takes a project's servers from Claude Code's .mcp.json, which is then written for it. */
  readsMcpJson?: true;
  /** Set when, started in a package of a monorepo, it does not load the root's set-up. */
  missesRoot?: true;
  /** The file of its user folder that it loads in every project, if there is one. */
  userInstructions?: string;
  /** Preloaded skills are in the body already. */
  emitAgent(agent: AgentPrompt, setup: Setup): Translated[];
  emitCommand(command: Prompt, setup: Setup): Translated[];
  emitPathRule(rule: Prompt, patterns: string[], setup: Setup): Translated[];
  /** A skill's files are written for it. This adds what only this client needs, and says what it ignores. */
  emitSkill(skill: SkillPrompt, setup: Setup): Translated[];
  /** The same for the instructions, which stand with the always-on rules in AGENTS.md or `userInstructions`. */
  emitInstructions(instructions: StandingText | undefined, setup: Setup): Translated[];
  emitServer(server: McpServer, setup: Setup): Translated[];
  emitHooks(hooks: Hook[], setup: Setup): Translated[];
  emitPermissions(rules: PermissionRule[], setup: Setup): Translated[];
  /** In a project: what it gets twice, or misses, because of the files that Claude Code's folder will hold. */
  checkOverlap?(workspace: Workspace, claudes: Output[], others: ClientOutput[]): Diagnostic[];
  /** For the docs: what each kind becomes, and what is lost on the way. */
  table: Record<TableRow, { becomes: string; loses?: string }>;
}

/** The context of a build that goes to folders, and not into a plugin. */
export type FolderContext = EmitContext & { scope: FolderScope };

type TableRow = "agents" | "skills" | "commands" | "instructions" | "pathRules" | "servers" | "hooks" | "permissions";

export type Translated = Artifact | Entry | Loss;

/** Something that a source says and the client will not do. */
export interface Loss {
  /** Losses with the same text are reported together. It follows "leaves out" or "does not enforce". */
  lost: string;
  /** The agent, command, rule or the like that says it. */
  of: string;
  /** Set when the model may then do what the source forbids. */
  restriction?: boolean;
  place(): Place;
}

/** What one client gets of one agent, skill or the like. */
export interface ClientOutput extends Output {
  client: ClientId;
  /** The folder that its paths start from. Several clients may get the same files. */
  dir: string;
  losses: Loss[];
}

/** The whole build, as one client sees it. */
export interface Setup extends Workspace {
  client: ClientId;
  /** All that are on. */
  clients: ClientId[];
  scope: FolderScope;
  /** Set when `.claude/` holds this build too, with its settings. */
  withClaude: boolean;
  /** `root` when Claude Code's instructions are a block of the user's own CLAUDE.md. */
  instructionsAt: EmitContext["instructionsAt"];
  /** The client's folder, from the project. */
  dir: string;
  agents: AgentPrompt[];
  skills: SkillPrompt[];
  commands: Prompt[];
  servers: McpServer[];
  /** In their order, where an exception such as `Read(!.env.example)` lifts the rules before it. */
  permissions: PermissionRule[];
  /** In a package, those of the root. */
  rootPermissions: PermissionRule[];
}

/** A rendered Markdown source. Paths to skills in it lead to where this client has them. */
export interface Prompt {
  /** That of a command or a rule may have groups, as in `git:fix`. */
  id: string;
  /** Claude Code's. */
  fields: Fields;
  /** From its `clients` field. They go over what the emitter makes. */
  native: Fields;
  origin: string;
  /** Set when `.claude/` holds it too, so that a client which reads that needs no copy. */
  inClaudes: boolean;
  body(): string;
  placeOf(key: string): Place;
  /** Where a piece of the body stands in the sources. */
  placeOfText(text: string): Place;
  /** A file that is made only when this prompt has changed, or else `dependsOn`. Throws what `make` throws. */
  file(path: string, make: () => string, dependsOn?: unknown): Artifact;
  /** A file that holds the body whole. `fileWith` is given a line that stands for it. */
  wrapped(path: string, fileWith: (body: string) => string, form?: BodyForm): Artifact;
}

/** An emitter must not read its body, which renders it: an edit of the body only fills the file that was `wrapped` again. */
export interface AgentPrompt extends Prompt {
  facts: BodyFacts;
}

export interface SkillPrompt extends Prompt {
  /** The name that the client lists it by. */
  name: string;
  /** Adds a file to the skill's folder, wherever that is, unless the skill has its own. Says whether it did. */
  addFile(path: string, text: string): boolean;
}

export interface StandingText {
  text: string;
  origin: string;
}

interface Placed {
  origin: string;
  place(): Place;
}

export interface McpServer extends Placed {
  id: string;
  /** As in Claude Code's .mcp.json. */
  config: Fields;
}

export interface Hook extends Placed {
  /** Claude Code's name. */
  event: string;
  matcher?: string;
  /** One member of a group's `hooks`, with its `type`, `command`, `timeout` and so on. */
  action: Fields;
}

export interface PermissionRule extends Placed {
  list: "allow" | "ask" | "deny";
  /** As it was written. */
  text: string;
  tool: string;
  pattern?: string;
}
