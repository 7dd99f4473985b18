import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  type AssistantContent,
  generateText,
  jsonSchema,
  type ModelMessage,
  RetryError,
  tool,
  wrapLanguageModel,
} from "ai";
import { messageOf } from "../diagnostics/thrown.js";
import type { Message, Provider } from "./provider.js";

export interface Endpoint {
  name: string;
  api: "anthropic" | "openai";
  url: string;
  key?: string;
  model: string;
}

/** The library retries 408, 409, 429 and 5xx after `retry-after`, or else after 2, 4, 8… seconds. */
const MAX_RETRIES = 5;
/** Anthropic requires a limit, and asks for streaming above about this much. */
const MAX_OUTPUT_TOKENS = 16_000;

export function apiProvider(endpoint: Endpoint): Provider {
  const { name, api, url: baseURL, key, model: id } = endpoint;
  const model =
    api === "anthropic"
      ? createAnthropic({ baseURL, apiKey: key ?? "" })(id)
      : createOpenAICompatible({ name: "endpoint", baseURL, apiKey: key })(id);

  return async ({ system, messages, tools, submit, insist, signal }) => {
    const offers = [...tools, submit].map((each) => [
      each.name,
      tool({ description: each.description, inputSchema: jsonSchema(each.schema) }),
    ]);
    try {
      const result = await generateText({
        model: wrapLanguageModel({
          model,
          middleware: {
            specificationVersion: "v3",
            // Some servers refuse a forced tool call, so it is forced only after a reply without one. It is set here so
            // that a reply that ignores it is returned, and not thrown.
            transformParams: async ({ params }) => (insist ? { ...params, toolChoice: { type: "required" } } : params),
            // The library would print these, on stdout too.
            wrapGenerate: async ({ doGenerate }) => ({ ...(await doGenerate()), warnings: [] }),
          },
        }),
        system,
        messages: messages.flatMap(toModelMessage),
        tools: Object.fromEntries(offers),
        maxOutputTokens: api === "anthropic" ? MAX_OUTPUT_TOKENS : undefined,
        maxRetries: MAX_RETRIES,
        abortSignal: signal,
      });
      if (result.finishReason === "length") throw new Error("the reply was cut off at the model's output limit");
      const calls = result.toolCalls.map((call) => ({ id: call.toolCallId, name: call.toolName, input: call.input }));
      const content = result.response.messages.find(({ role }) => role === "assistant")?.content;
      const { inputTokens = 0, outputTokens = 0 } = result.usage;
      return { reply: { text: result.text, calls, content }, usage: { inputTokens, outputTokens } };
    } catch (thrown) {
      const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
      const status = APICallError.isInstance(error) && error.statusCode ? ` answered ${error.statusCode}` : "";
      const tries = RetryError.isInstance(thrown) ? `, on the last of ${thrown.errors.length} tries` : "";
      throw new Error(`${name}/${id}${status}${tries}: ${messageOf(error)}`);
    }
  };
}

function toModelMessage(message: Message): ModelMessage[] {
  if (message.role === "user") return [{ role: "user", content: message.text }];
  if (message.role === "tool") {
    const content = message.results.map(({ id, name, text, failed }) => ({
      ...({ type: "tool-result", toolCallId: id, toolName: name } as const),
      output: { type: failed ? "error-text" : "text", value: text } as const,
    }));
    return [{ role: "tool", content }];
  }
  const { text, calls, content } = message.reply;
  const rebuilt: AssistantContent = [
    ...(text ? [{ type: "text", text } as const] : []),
    ...calls.map(({ id, name, input }) => ({ type: "tool-call", toolCallId: id, toolName: name, input }) as const),
  ];
  // An empty message is refused.
  return rebuilt.length > 0 ? [{ role: "assistant", content: (content as AssistantContent) ?? rebuilt }] : [];
}
