import { fromCaller } from "../project/sources/address.js";
import type { SourceFlags } from "../project/sources/named.js";
import type { Call } from "./command.js";

export interface SourceCall {
  source?: string[];
  agentSource?: string;
}

/** `--source` and `--agent-source`, with folders taken from where the command was typed. */
export function sourceFlags({ options: { source, agentSource }, cwd }: Call<SourceCall>): SourceFlags {
  return {
    sources: source?.map((text) => fromCaller(text, cwd)),
    agentSource: agentSource === undefined ? undefined : fromCaller(agentSource, cwd),
  };
}
