import type { Env } from "../../../llm/choice.js";
import type { Provider } from "../../../llm/provider.js";
import type { AgentExecutable, Executable, WorkflowExecutable } from "../../sdk/types.js";

export interface Models {
  /** Throws a Failure when a model that the workflow uses is not set up. */
  require(workflow: WorkflowExecutable): Promise<void>;
  /** The provider for an agent, or for decisions, with a compiled agent's prompt and tools. */
  open(agent?: AgentExecutable): Promise<{ provider: Provider; prompt: string; tools: Executable[] }>;
}

/** The models of the project at `root`. A workflow with no model step never loads the config or a provider. */
export function projectModels(root: string, env: Env): Models {
  return {
    async require(workflow) {
      const users = modelUsers(workflow, new Set());
      if (users.length > 0) (await import("./setup.js")).requireModels(root, env, users);
    },
    open: async (agent) => (await import("./setup.js")).openModel(root, env, agent),
  };
}

/** The agents under an executable, and the workflows that decide. */
function modelUsers(executable: Executable | undefined, seen: Set<Executable>): Executable[] {
  if (!executable || seen.has(executable)) return [];
  seen.add(executable);
  const { uses = [], decides } = executable as WorkflowExecutable;
  const { tools = [] } = executable as AgentExecutable;
  const below = [...uses, ...tools].flatMap((each) => modelUsers(each, seen));
  return executable.type === "agent" || decides ? [executable, ...below] : below;
}
