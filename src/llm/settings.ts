import * as z from "zod";
import { keys } from "../syntax/schema.js";

const variable = z
  .string()
  .regex(/^[A-Z_][A-Z0-9_]*$/, "the name of the environment variable that holds the key, such as OPENAI_API_KEY");

const maxOutputTokens = z
  .int()
  .positive()
  .optional()
  .describe("The most tokens of one reply. Default: the model's limit.");

const endpoint = z.lazy(() =>
  keys({
    api: z
      .enum(["openai", "openai-responses", "anthropic"])
      .optional()
      .describe("The protocol that it speaks. Default: openai, which is chat completions."),
    url: z
      .string()
      .regex(/^https?:\/\/[^\s/@]+(\/\S*)?$/, "an http or https URL without a user name or password")
      .describe("The base URL, such as http://localhost:11434/v1."),
    keyEnv: variable.optional().describe("The environment variable that holds its key, if it needs one."),
    model: z.string().min(1).optional().describe("The model to use when only the endpoint is named."),
    maxOutputTokens,
  }),
);

/** The config's `models` key. */
export const modelsSchema = keys({
  default: z.string().min(1).optional().describe("claude-code, anthropic/ID, or ENDPOINT/ID."),
  maxOutputTokens,
  endpoints: z.record(z.string(), endpoint).optional().describe("Model servers, by a name of your choice."),
}).describe("The models that workflows call.");

export type ModelsConfig = z.infer<typeof modelsSchema>;
