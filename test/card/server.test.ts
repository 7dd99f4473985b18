import { once } from "node:events";
import fs from "node:fs";
import { get } from "node:http";
import { type AddressInfo, connect, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { places, project } from "../support/project.js";
import { PATIENCE, serve } from "./support.js";
import { MARKUP, markup, review, workflow } from "./workflows.js";

/** `fetch` does not let its caller choose the Host header. */
async function statusWith(url: string, headers: Record<string, string>) {
  const [response] = await once(get(url, { headers, agent: false }), "response");
  response.destroy();
  return response.statusCode;
}

const greeting = (word: string) => `---
name: greet
result: "${word}, {{ name }}"
---
## Inputs
- name: string (required)
## Tasks
### 1. Keep the name
**Node:** \`write_file\` (builtin)
**Input:** path = "name.txt", content = name
**Return:**
  - name: name
## Outputs
- name: string
`;

describe("workflow serve", () => {
  test("needs its token for all but the page, and checks Host and Origin", async () => {
    const server = await serve(project(review), "--allow-origin", "http://localhost:5173/");
    const { origin, port } = new URL(server.url);
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);
    const id = await server.start("review", { branch: "main" });

    const reads = ["workflows", "events", "runs", `runs/${id}`, `runs/${id}/artifacts/1`].map((path) => ["GET", path]);
    const writes = ["runs", `runs/${id}/cancel`, `runs/${id}/resume`].map((path) => ["POST", path]);
    reads.push(["GET", `runs/${id}/steps/1`], ["GET", `runs/${id}/place`]);
    writes.push(["POST", `runs/${id}/rerun`], ["POST", "prune"]);
    for (const [method, path] of [...reads, ...writes]) {
      for (const query of ["", "?token=wrong"]) {
        expect((await fetch(`${origin}/api/${path}${query}`, { method })).status, path).toBe(401);
      }
    }
    expect((await server.api(`runs/${id}`)).run.status).toBe("running");
    expect((await fetch(origin)).headers.get("content-security-policy")).toContain("script-src 'self'");

    const runs = `${origin}/api/runs?token=${server.token}`;
    const cases = [
      [{ host: `localhost:${port}` }, 200],
      [{ host: `app.test:${port}` }, 403],
      [{ host: `127.0.0.1.app.test:${port}` }, 403],
      [{ origin }, 200],
      [{ origin: "http://localhost:5173" }, 200],
      [{ origin: "http://localhost:5174" }, 403],
      [{ origin: "null" }, 403],
    ] as const;
    for (const [headers, status] of cases)
      expect([headers, await statusWith(runs, headers)]).toEqual([headers, status]);
  });

  test("tells a client that reads only after it has sent everything that its request is too large", async () => {
    const { url, token } = await serve(project(review));
    const { host, hostname, port } = new URL(url);
    const body = " ".repeat(32 * 2 ** 20);
    const head = [
      `host: ${host}`,
      `authorization: Bearer ${token}`,
      `content-length: ${body.length}`,
      "connection: close",
    ];
    const socket = connect(Number(port), hostname);
    await new Promise((sent, failed) => {
      socket.on("error", failed);
      socket.write(`POST /api/runs HTTP/1.1\r\n${head.join("\r\n")}\r\n\r\n${body}`, (error) =>
        error ? failed(error) : sent(0),
      );
    });
    expect(await text(socket)).toMatch(/^HTTP\/1.1 413.*larger than 1 MiB/s);
  });

  test("refuses a wrong request with its cause, and starts nothing", async () => {
    const server = await serve(project(review));
    const refusal = async (path: string, body?: unknown) => {
      const { status, ok, diagnostics } = await server.api(path, body);
      return `${status} ${ok} ${diagnostics[0].code}`;
    };
    expect(await refusal("runs", { workflow: "review", input: { branch: "x".repeat(2 ** 20) } })).toMatch(/^413/);
    expect(await refusal("runs", { name: "review" })).toBe("400 false request-refused");
    expect(await refusal("runs?limit=0")).toBe("400 false request-refused");
    expect(await refusal("runs?since=yesterday")).toBe("400 false request-refused");
    expect(await refusal("prune", { dryRun: true })).toBe("400 false request-refused");
    expect(await refusal("prune", { olderThan: "old" })).toBe("422 false usage");
    expect(await refusal("runs/abc/rerun", {})).toBe("404 false no-such-run");
    expect(await refusal("runs/abc")).toBe("404 false no-such-run");
    expect(await refusal("nothing")).toBe("404 false request-refused");
    expect(await refusal("runs", { workflow: "reveiw" })).toMatch(/^404 false/);
    expect((await server.send("/api/runs", { method: "POST", body: "{" })).status).toBe(400);
    expect(await server.api("runs", { workflow: "review", input: { branch: 1 } })).toMatchObject({
      status: 422,
      issues: [{ path: ["branch"] }],
    });
    expect(await server.api("runs")).toMatchObject({ ok: true, runs: [] });
  });

  test("takes one of two answers, none that is wrong, and one of two reruns with a key", async () => {
    const server = await serve(project({ ...review, scanned: "" }));
    const id = await server.start("review", { branch: "main" });
    const { step } = (await server.until(id, "waiting")).inputRequest;
    const answer = (input: unknown) => server.api(`runs/${id}/resume`, { input, step });
    expect((await answer(7)).status).toBe(422);
    const [a, b] = await Promise.all([answer("a"), answer("b")]);
    expect([a.status, b.status].sort()).toEqual([200, 409]);
    expect((await server.until(id, "completed")).output).toEqual({ folder: a.ok ? "a" : "b" });

    expect(await server.api(`runs/${id}/steps/1`)).toMatchObject({ input: "main", step: { label: "Check out" } });
    expect((await server.api(`runs/${id}/steps/9`)).status).toBe(404);
    const [one, two] = await Promise.all([1, 2].map(() => server.api(`runs/${id}/rerun`, { from: step, key: "once" })));
    expect([two.run.id, one.run.rerunOf]).toEqual([one.run.id, { run: id, from: step }]);
  });

  test("serves recorded artifacts, as downloads, and no other file", async () => {
    const server = await serve(project({ ...markup, ...review, "private.txt": "" }));
    const run = await server.until(await server.start("markup"), "completed");
    const [html, notes] = await Promise.all(
      run.artifacts.map(({ id }) => server.send(`/api/runs/${run.id}/artifacts/${id}`)),
    );
    expect(html.headers.get("content-security-policy")).toMatch(/^sandbox;/);
    expect(notes.headers.get("content-disposition")).toBe("attachment; filename*=UTF-8''r%c3%a9%22sum%c3%a9.txt");
    expect(await notes.text()).toBe(MARKUP);

    const other = await server.start("review", { branch: "main" });
    const paths = [`${other}/artifacts/${run.artifacts[0].id}`, `${run.id}/artifacts/private.txt`];
    for (const path of paths) expect((await server.api(`runs/${path}`)).status).toBe(404);
    expect((await server.send("/private.txt")).status).toBe(404);
  });

  test("streams the events after a cursor", async () => {
    const server = await serve(project(markup));
    await server.until(await server.start("markup"), "completed");
    const { cursor } = await server.api("runs");
    const run = await server.until(await server.start("markup"), "completed");
    let text = "";
    for await (const chunk of (await server.send(`/api/events?after=${cursor}`)).body as any) {
      text += Buffer.from(chunk);
      if (/workflow_complete.*\n/.test(text)) break;
    }
    const events = [...text.matchAll(/^data: (.*)$/gm)].map((match) => JSON.parse(match[1]));
    expect(events.map((event) => [event.run, event.seq])).toEqual(
      Array.from({ length: run.seq }, (_, index) => [run.id, index + 1]),
    );
  });

  test("compiles stale specs, and a broken one holds back no other", async () => {
    const app = project({ "specs/workflows/greet.md": greeting("Hello"), "specs/workflows/half.md": "# Half" });
    const server = await serve(app);
    const { workflows, diagnostics } = await server.api("workflows");
    expect(workflows.map(({ name }) => name)).toEqual(["greet"]);
    expect(diagnostics[0].file).toBe("specs/workflows/half.md");
    expect((await server.api("runs", { workflow: "half" })).status).toBe(422);

    app.write({ "specs/workflows/greet.md": greeting("Goodbye") });
    const ids = await Promise.all(["Ann", "Bo"].map((name) => server.start("greet", { name })));
    const runs = await Promise.all(ids.map((id) => server.until(id, "completed")));
    expect(runs.map(({ text }) => text)).toEqual(["Goodbye, Ann", "Goodbye, Bo"]);
    expect(server.output.stdout.trim().split("\n")).toHaveLength(1);
    expect(server.output.stderr).toContain("specs/workflows/half.md:1");
  });

  test("fires hooks", async () => {
    const settings = `on: { file: "inbox/*.txt" }, inputSchema: z.object({ path: z.string() })`;
    const app = project({ ...workflow("intake", settings, "return ctx.run(read, input.path);"), "inbox/.keep": "" });
    const server = await serve(app);
    app.write({ "inbox/a.txt": "hello" });
    await expect.poll(async () => (await server.api("runs")).runs[0]?.output, PATIENCE).toBe("hello");
  });

  test("reports a port that is taken, but moves on from one that it only remembers", async () => {
    const taken = createServer().listen(0, "127.0.0.1");
    await once(taken, "listening");
    onTestFinished(() => void taken.close());
    const { port } = taken.address() as AddressInfo;
    const token = "t".repeat(32);
    const app = project({ ...review, ".agentcc/server.json": JSON.stringify({ version: 1, token, port }) });
    expect(places(app.json("workflow", "serve", "--port", String(port)))).toEqual(["port-unavailable"]);
    expect(app.json("workflow", "serve", "--port", "http").status).toBe(2);
    expect(app.json("workflow", "serve", "--allow-origin", "*").status).toBe(2);

    const server = await serve(app);
    expect([server.token, new URL(server.url).port === String(port)]).toEqual([token, false]);
    if (process.platform !== "win32") expect(fs.statSync(app.path(".agentcc/server.json")).mode & 0o077).toBe(0);
  });

  test.each([
    ["{", "is damaged"],
    ['{ "version": 2 }', "a newer agentcc"],
  ])("leaves a server file alone that holds %s", (content, cause) => {
    const app = project({ ...review, ".agentcc/server.json": content });
    const { status, diagnostics } = app.json("workflow", "serve");
    expect([status, diagnostics[0].message]).toEqual([1, expect.stringContaining(cause)]);
    expect(app.read(".agentcc/server.json")).toBe(content);
  });
});
