// The project's files are read for each use, so that a worker sees a change.

import { Failure } from "../../../diagnostics/diagnostic.js";
import { attempt } from "../../../diagnostics/result.js";
import { messageOf } from "../../../diagnostics/thrown.js";
import { NO_CACHE } from "../../../fs/cache.js";
import { Disk } from "../../../fs/disk.js";
import { type Choice, choose, type Env, endpointsOf } from "../../../llm/choice.js";
import { claudeCodeProvider } from "../../../llm/claude-code.js";
import type { Provider } from "../../../llm/provider.js";
import type { ModelsConfig } from "../../../llm/settings.js";
import { findConfig } from "../../../project/find-config.js";
import type { AgentExecutable, Executable } from "../../sdk/types.js";
import { type CompiledAgent, readCompiledAgent } from "./compiled-agent.js";
import type { Models } from "./models.js";

/** Throws a Failure with everything that these agents and deciding workflows lack. */
export function requireModels(root: string, env: Env, users: Executable[]): void {
  const disk = new Disk(root);
  const config = readModels(disk);
  const problems = users.flatMap((user) => attempt(() => resolve(disk, config, env, user)).diagnostics);
  if (problems.length > 0) throw new Failure(problems);
}

export async function openModel(root: string, env: Env, agent?: AgentExecutable): ReturnType<Models["open"]> {
  const disk = new Disk(root);
  const config = readModels(disk);
  const { choice, compiled } = resolve(disk, config, env, agent);
  if ("client" in choice) {
    const provider = claudeCodeProvider({
      program: choice.client,
      model: choice.model,
      agent: compiled && { name: compiled.name, permissionMode: compiled.permissionMode },
      env,
      root,
    });
    // Under --agent the client reads the agent's file itself, but sends none of the skills that it lists.
    return { provider: withoutKeys(provider, config, env), prompt: compiled?.listedSkills ?? "", tools: [] };
  }
  return {
    provider: withoutKeys((await import("../../../llm/api.js")).apiProvider(choice), config, env),
    prompt: [compiled?.prompt, compiled?.listedSkills].filter(Boolean).join("\n\n"),
    tools: compiled?.tools ?? [],
  };
}

function resolve(
  disk: Disk,
  config: ModelsConfig,
  env: Env,
  user?: Executable,
): { choice: Choice; compiled?: CompiledAgent } {
  const agent = user?.type === "agent" ? (user as AgentExecutable) : undefined;
  const compiled = agent?.compiled ? readCompiledAgent(disk, agent.name) : undefined;
  const who = user ? `${user.type} "${user.name}"` : "a decision";
  return { choice: choose(who, agent?.model ?? compiled?.model, config, env), compiled };
}

function readModels(disk: Disk): ModelsConfig {
  const { config, diagnostics } = findConfig({ disk, cache: NO_CACHE });
  if (!config) throw new Failure(diagnostics);
  return config.models ?? {};
}

/** A server may quote the key that it refuses, and errors are stored. */
function withoutKeys(provider: Provider, config: ModelsConfig, env: Env): Provider {
  const names = Object.values(endpointsOf(config, env)).map(({ keyEnv }) => keyEnv ?? "");
  const keys = [...names, "ANTHROPIC_AUTH_TOKEN"].flatMap((name) => env[name]?.trim() || []);
  return (request) =>
    provider(request).catch((error) => {
      throw new Error(keys.reduce((text, key) => text.replaceAll(key, "[key]"), messageOf(error)));
    });
}
