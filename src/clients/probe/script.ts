// Decides each reply of the scripted model, and sorts the requests into conversations.
import path from "node:path";
import type { Driver, Step } from "./driver.js";
import type { ReceivedRequest, Reply } from "./model.js";
import type { Action, ProbeOptions } from "./options.js";
import type { RequestContents, Tool, ToolCall } from "./wires/wire.js";

export interface ModelRequest extends RequestContents {
  subagent: boolean;
  /** Unset for a subagent that the client started by itself, as it does for some commands. */
  agent?: string;
}

/** The main conversation or an agent's, as its last request had it. All is empty if it never started. */
export interface Conversation {
  started: boolean;
  model: string;
  text: string;
  tools: Tool[];
  /** The client's answer to each action. Undefined where it gave none. */
  results: (string | undefined)[];
}

export interface AgentConversation extends Conversation {
  name: string;
  /** The client's answer to the call that delegated, which says why an agent did not start. */
  report?: string;
}

interface Thread {
  /** Starts the id of each of its calls. An agent is also given it as its task. */
  key: string;
  agent?: string;
  /** One for each action, and then those that delegate. */
  steps: Step[];
  actionCount: number;
  last?: RequestContents;
  results: Map<string, string>;
}

export class Script {
  readonly requests: ModelRequest[] = [];
  private readonly main: Thread;
  private readonly agents: (Thread & { agent: string; delegatedAt: number })[];

  constructor(
    private readonly driver: Driver,
    { actions = [], agents = [] }: Pick<ProbeOptions, "actions" | "agents">,
    project: string,
  ) {
    const thread = (key: string, own: Action[]): Thread => {
      const steps = own.map((action) => ({ call: spell(driver, action, project) }));
      return { key, steps, actionCount: own.length, results: new Map() };
    };
    this.main = thread("probe_main", actions);
    this.agents = agents.map(({ name, actions: own = [] }, index) => {
      const key = `probe_${index}_task`;
      const delegatedAt = this.main.steps.length;
      this.main.steps.push(...driver.delegate(name, key));
      return { ...thread(key, own), agent: name, delegatedAt };
    });
  }

  get calls(): ToolCall[] {
    return [this.main, ...this.agents].flatMap(({ steps }) => steps.map(({ call }) => call));
  }

  /** The next step follows from the results in the request, so a request that is sent again gets the same reply. */
  answer(request: ReceivedRequest): Reply {
    const { model, text, tools, results } = request;
    const thread = this.threadOf(request);
    const subagent = thread !== this.main;
    const record = { model, text, tools, results, subagent, agent: thread?.agent };
    this.requests.push(record);
    const end = { id: `probe_end_${this.requests.length}`, call: subagent ? this.driver.finish : undefined };
    if (!thread) return end;
    thread.last = record;
    for (const result of results) thread.results.set(result.id, result.text);
    const done = thread.steps.findLastIndex((_, index) => thread.results.has(callId(thread, index)));
    const next = thread.steps.findIndex((step, index) => index > done && !step.skip?.(request));
    return next === -1 ? end : { id: callId(thread, next), call: thread.steps[next]?.call };
  }

  conversations(): { main: Conversation; agents: AgentConversation[] } {
    const agents = this.agents.map((thread) => ({
      name: thread.agent,
      ...conversationOf(thread),
      report: this.main.results.get(callId(this.main, thread.delegatedAt)),
    }));
    return { main: conversationOf(this.main), agents };
  }

  private threadOf(request: ReceivedRequest): Thread | undefined {
    // The main conversation holds the tasks too, in the calls that delegated.
    if (request.results.some(({ id }) => id.startsWith(this.main.key))) return this.main;
    const task = /probe_(\d+)_task/.exec(JSON.stringify(request.body));
    if (task) return this.agents[Number(task[1])];
    return this.driver.isSubagent(request) ? undefined : this.main;
  }
}

function callId({ key }: Thread, step: number): string {
  return `${key}_${step}`;
}

function conversationOf(thread: Thread): Conversation {
  const { model = "", text = "", tools = [] } = thread.last ?? {};
  const results = Array.from({ length: thread.actionCount }, (_, step) => thread.results.get(callId(thread, step)));
  return { started: thread.last !== undefined, model, text, tools, results };
}

function spell(driver: Driver, action: Action, project: string): ToolCall {
  switch (action.type) {
    case "read":
      return driver.read(path.join(project, action.path));
    case "write":
      return driver.write(path.join(project, action.path), action.text);
    case "shell":
      return driver.shell(action.command);
    case "mcp":
      return driver.mcp(action.server, action.tool, action.input ?? {});
    case "call":
      return action;
  }
}
