// Runs a command beside a scripted model, and prints its output with the requests that the model got.
// support.ts starts this inside a network namespace. The job comes as JSON on stdin.
//
// A request gets the steps of the first rule whose `when` it holds, one step a turn. A step is a reply's text, a tool
// call, or { status }, { refuse }, { hang } or { interrupt }. A rule with `rotate` takes another list of steps for each conversation.
import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { json, text } from "node:stream/consumers";

const { command, rules, key } = await json(process.stdin);
const requests = [];
let child;

function stepFor({ messages }, sent) {
  const rule = rules.find(({ when }) => [when].flat().every((part) => sent.includes(part)));
  const turn = messages.filter(({ role }) => role === "assistant").length;
  if (rule && turn === 0) rule.started = (rule.started ?? -1) + 1;
  const steps = rule?.rotate?.[rule.started % rule.rotate.length] ?? rule?.steps ?? [];
  return steps[steps[0]?.refuse ? 0 : turn] ?? "done";
}

function events(model, step) {
  const id = `id_${requests.length}`;
  const usage = { input_tokens: 1000, output_tokens: 100 };
  const [content_block, delta] = step.name
    ? [
        { type: "tool_use", id, name: step.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(step.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: step.refuse ? "no" : step },
      ];
  const stop_reason = step.refuse ? "refusal" : step.name ? "tool_use" : "end_turn";
  return [
    { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

const server = http.createServer(async (request, response) => {
  if (request.url.split("?")[0] !== "/v1/messages") return response.writeHead(404).end("{}");
  const body = await json(request);
  const sent = JSON.stringify([body.system, body.messages]);
  const tools = (body.tools ?? []).map(({ name }) => name).filter((name) => name !== "DeferredToolPlaceholder");
  requests.push({ sent, tools, model: body.model, key: request.headers["x-api-key"] });
  const step = stepFor(body, sent);
  if (step.status) return response.writeHead(step.status).end("{}");
  if (step.interrupt) child.kill("SIGINT");
  if (step.hang || step.interrupt) return;
  const stream = events(body.model, step).map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" }).end(stream.join(""));
});
await once(server.listen(0, "127.0.0.1"), "listening");

const env = { ...process.env, ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}` };
child = spawn(command[0], command.slice(1), { env, stdio: ["ignore", "pipe", "pipe"] });
const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
server.close().closeAllConnections();
console.log(JSON.stringify({ status, stdout, stderr, requests }));
