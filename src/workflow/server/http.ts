// Requests and replies as JSON, with problems as diagnostics.

import type { IncomingMessage, ServerResponse } from "node:http";
import { finished } from "node:stream/promises";
import type * as z from "zod";
import type { Code } from "../../diagnostics/catalogue.js";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { messageOf } from "../../diagnostics/thrown.js";
import { readBody } from "../engine/request-body.js";
import { check, describeIssues, InputError } from "../engine/values.js";

const STATUSES: Partial<Record<Code, number>> = {
  "no-such-run": 404,
  "no-such-step": 404,
  "no-such-workflow": 404,
  "spec-not-found": 404,
  "run-state": 409,
  "run-mismatch": 409,
  "store-damaged": 500,
  "store-newer": 500,
  "store-unavailable": 503,
};

export class Refused extends Failure {
  constructor(
    readonly status: number,
    message: string,
    help?: string,
  ) {
    super(diagnostic("request-refused", message, {}, help));
  }
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  const text = JSON.stringify({ ok: status < 400, ...body });
  response.writeHead(status, { "content-type": "application/json; charset=utf-8" }).end(text);
}

export function sendError(response: ServerResponse, error: unknown): void {
  if (response.headersSent) response.destroy();
  else if (error instanceof Failure) {
    const { diagnostics } = error;
    const status = error instanceof Refused ? error.status : (diagnostics[0] && STATUSES[diagnostics[0].code]) || 422;
    sendJson(response, status, { diagnostics, ...(error instanceof InputError && { issues: error.issues }) });
  } else sendJson(response, 500, { diagnostics: [diagnostic("internal-error", messageOf(error))] });
}

export function parseRequest<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = check(schema, value);
  if (result.issues) throw new Refused(400, `the request is wrong: ${describeIssues(result.issues)}`);
  return result.value;
}

/** An empty body counts as `{}`. */
export async function readJson(request: IncomingMessage): Promise<unknown> {
  const body = await readBody(request);
  if (!body) {
    // The rest is read and dropped, since a client that is cut off while it sends never sees the reason.
    await finished(request.resume());
    throw new Refused(413, "the request is larger than 1 MiB", "Put the data in a file, and give its path.");
  }
  try {
    return body.length === 0 ? {} : JSON.parse(body.toString());
  } catch {
    throw new Refused(400, "the request's body is not JSON");
  }
}
