// Reads one request to a webhook, and checks that its sender knows the secret.

import { createHash, createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Fields } from "../../../syntax/fields.js";
import { parseJsonObject } from "../../../syntax/json.js";
import { bearerToken, isSameSecret } from "../bearer-token.js";
import { readBody } from "../request-body.js";

/** A request that starts nothing, with the status and the words of its answer. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Delivery {
  fields: Fields;
  /** The sender's name for it, which it keeps when it tries again. */
  key?: string;
  /** A hash of the body, when the request is signed. */
  signedBody?: string;
  /** GitHub sends one when a webhook is set up. */
  isPing: boolean;
}

/** Throws a Refusal. */
export async function readDelivery(request: IncomingMessage, secret: string): Promise<Delivery> {
  const header = (name: string): string | undefined => request.headersDistinct[name]?.[0] || undefined;
  const token = bearerToken(request);
  const signature = header("x-hub-signature-256")?.toLowerCase();
  const hasToken = token !== undefined && isSameSecret(token, secret);
  if (!hasToken && !signature) {
    const cause = token
      ? "the bearer token is wrong"
      : "send the secret as a bearer token, or sign the body in X-Hub-Signature-256";
    throw new Refusal(401, cause);
  }
  const body = await readBody(request).catch(() => Promise.reject(new Refusal(400, "the request was cut off")));
  if (!body) throw new Refusal(413, "the body is larger than 1 MiB");
  if (!hasToken && !isSameSecret(signature ?? "", `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`))
    throw new Refusal(401, "X-Hub-Signature-256 is not the signature of this body");
  return {
    fields: fieldsOf(body),
    key: header("idempotency-key") ?? header("x-github-delivery"),
    signedBody: hasToken ? undefined : createHash("sha256").update(body).digest("hex"),
    isPing: header("x-github-event") === "ping",
  };
}

function fieldsOf(body: Buffer): Fields {
  const text = new TextDecoder().decode(body).trim();
  // GitHub's default content type is a form, with the JSON in this field.
  const json = text.startsWith("payload=") ? new URLSearchParams(text).get("payload") : text;
  const fields = parseJsonObject(json || "{}");
  if (!fields) throw new Refusal(400, "the body is not a JSON object");
  return fields;
}
