import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { diagnostic, Failure } from "../../diagnostics/diagnostic.js";
import { readAddress, writeAddress } from "./address.js";
import { loadPage } from "./files.js";
import { checkCaller, checkToken } from "./guard.js";
import { Refused, sendError, sendJson } from "./http.js";
import { route, type ServedProject } from "./routes.js";

const HOST = "127.0.0.1";

interface ServeOptions {
  /** Default: the last one used if it is free, or else any. */
  port?: number;
  /** Other origins whose pages may call the API. */
  origins: readonly string[];
}

/** Serves the page and its API on loopback. The URL carries the access token. */
export async function serve(project: ServedProject, options: ServeOptions): Promise<{ url: string; close(): void }> {
  const { token, port: lastPort } = readAddress(project.root);
  const page = loadPage();

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader("cache-control", "no-store");
    response.setHeader("x-content-type-options", "nosniff");
    response.setHeader("referrer-policy", "strict-origin");
    checkCaller(request, response, options.origins);
    if (request.method === "OPTIONS") return void response.writeHead(204).end();
    if (!request.url?.startsWith("/")) throw new Refused(400, "the request does not name a path");
    const url = new URL(`http://${HOST}${request.url}`);
    const sendFile = request.method === "GET" && page.get(url.pathname);
    if (sendFile) return sendFile(response);
    checkToken(request, url, token);
    const body = await route(project, { request, response, query: Object.fromEntries(url.searchParams) }, url.pathname);
    if (body) sendJson(response, 200, body);
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error) => sendError(response, error));
  });
  const close = (): void => server.close().closeAllConnections();
  const port = await listen(server, options.port ?? lastPort).catch((error) => {
    if (options.port !== undefined) throw error;
    return listen(server, 0);
  });
  try {
    writeAddress(project.root, { token, port });
  } catch (error) {
    close();
    throw error;
  }
  return { url: `http://${HOST}:${port}/?token=${token}`, close };
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, HOST), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = { EADDRINUSE: "it is in use", EACCES: "permission denied" }[code ?? ""] ?? message;
    const help = "Name another with --port, or leave --port out to get a free one.";
    throw new Failure(diagnostic("port-unavailable", `cannot listen on port ${port}: ${cause}`, {}, help));
  }
}
