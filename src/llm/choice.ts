import { diagnostic, Failure } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/suggest.js";
import type { Endpoint } from "./api.js";
import { findClient, INSTALL_CLIENT } from "./find-client.js";
import type { ModelsConfig } from "./settings.js";

export type Env = Record<string, string | undefined>;
export type Choice = { client: string; model?: string } | Endpoint;

const CLIENT = "claude-code";

/** What the client's aliases stand for on Anthropic's API, which takes none. */
const ALIASES = new Map([
  ["haiku", "claude-haiku-5-5"],
  ["sonnet", "claude-sonnet-5-5"],
  ["opus", "claude-opus-5-5"],
  ["fable", "claude-fable-5-2"],
]);

export function endpointsOf(config: ModelsConfig, env: Env): NonNullable<ModelsConfig["endpoints"]> {
  // Anthropic's own libraries take this variable without the version, and others with it.
  const anthropic = (env.ANTHROPIC_BASE_URL || "https://api.anthropic.com").replace(/(\/v1)?\/*$/, "/v1");
  return {
    anthropic: { api: "anthropic", url: anthropic, keyEnv: "ANTHROPIC_API_KEY", model: "sonnet" },
    openai: { url: env.OPENAI_BASE_URL || "https://api.openai.com/v1", keyEnv: "OPENAI_API_KEY" },
    ollama: { url: "http://localhost:11434/v1" },
    ...config.endpoints,
  };
}

/** The model for `who`, which asked for `wanted`. Throws a Failure that says what to set up. */
export function choose(who: string, wanted: string | undefined, config: ModelsConfig, env: Env): Choice {
  const refuse = (cause: string, help: string): never => {
    throw new Failure(diagnostic("model-unavailable", `${who} ${cause}`, {}, help));
  };
  const endpoints = endpointsOf(config, env);
  const providers = [CLIENT, ...Object.keys(endpoints)];
  // A name such as `sonnet` or `claude-…` gives the model but not the provider.
  const isBare = (name = "inherit"): boolean =>
    name === "inherit" || ALIASES.has(name) || (/^claude-[^/]+$/.test(name) && !providers.includes(name));
  const settings = [wanted, env.AGENTCC_MODEL || undefined, config.default];
  const named =
    settings.find((name) => !isBare(name)) ??
    (env.ANTHROPIC_API_KEY ? "anthropic" : findClient(env) && CLIENT) ??
    refuse(
      "needs a model, and none is set up",
      "Set ANTHROPIC_API_KEY, install Claude Code, or name a model in AGENTCC_MODEL, such as ollama/llama3.2.",
    );
  const [name = "", ...rest] = named.split("/");
  const claude = settings.find((each) => each && each !== "inherit");
  const preferred = isBare(claude) ? claude : undefined;
  const given = rest.join("/") || undefined;

  if (name === CLIENT) {
    const client = findClient(env) ?? refuse("needs Claude Code, which was not found", INSTALL_CLIENT);
    return { client, model: preferred ?? given };
  }
  const endpoint =
    (providers.includes(name) && endpoints[name]) ||
    refuse(
      `needs the model "${named}", and no provider is named "${name}"`,
      didYouMean(name, providers, `Write PROVIDER/MODEL, with one of: ${providers.join(", ")}.`),
    );
  const { api = "openai", url, keyEnv } = endpoint;
  const model =
    (api === "anthropic" ? preferred : undefined) ??
    given ??
    endpoint.model ??
    refuse(`needs a model of "${name}", and none is named`, `Write it as ${name}/MODEL.`);
  const key = keyEnv && env[keyEnv]?.trim();
  if (keyEnv && !key)
    refuse(`needs ${name}/${model}, and ${keyEnv} is not set`, `Set ${keyEnv}, or choose another model.`);
  return { name, api, url, key, model: (api === "anthropic" && ALIASES.get(model)) || model };
}
