// A model that says what it is told to, on loopback.
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import type { Fields } from "../../syntax/fields.js";
import { parseJsonObject } from "../../syntax/json.js";
import type { RequestContents, ToolCall, Wire } from "./wires/wire.js";

export interface ReceivedRequest extends RequestContents {
  headers: IncomingHttpHeaders;
  body: Fields;
}

/** Without a call, the model ends its turn. */
export interface Reply {
  id: string;
  call?: ToolCall;
}

export interface ScriptedModel {
  url: string;
  /** The hosts that it was asked for as a proxy. It passes nothing on. */
  refusedHosts: Set<string>;
  close(): void;
}

export async function startModel(wire: Wire, answer: (request: ReceivedRequest) => Reply): Promise<ScriptedModel> {
  const refusedHosts = new Set<string>();
  const server = createServer(async (request, response) => {
    const { url = "", headers } = request;
    if (!url.startsWith("/")) {
      refusedHosts.add(headers.host ?? url);
      return response.writeHead(403).end();
    }
    const [path = ""] = url.split("?");
    // A client that is stopped breaks off its request.
    const body = parseJsonObject(await readText(request).catch(() => ""));
    if (!body || !wire.path.test(path)) return response.writeHead(404).end("{}");
    const contents = wire.read(body, path);
    const { id, call } = answer({ ...contents, headers, body });
    const events = wire.reply(id, contents.model, call).map(formatEvent);
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
  });
  server.on("connect", ({ url = "" }, socket) => {
    refusedHosts.add(url);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    refusedHosts,
    close: () => server.close().closeAllConnections(),
  };
}

function formatEvent(event: Fields | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
