// The smallest MCP server over stdio: it offers the one tool `ping`.
import { createInterface } from "node:readline";

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "test", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: [{ name: "ping", description: "Answers PONG", inputSchema: { type: "object" } }] }),
  "tools/call": () => ({ content: [{ type: "text", text: "PONG" }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const reply = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
