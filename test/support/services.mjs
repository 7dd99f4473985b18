// What is slow to start, shared by all test files: one PostgreSQL and one TypeScript compiler, each started on first
// use. global-setup.ts runs this as a child process, and shared.ts calls it over loopback.
import http from "node:http";
import { text } from "node:stream/consumers";
import { startPostgres } from "./postgres-server.mjs";

let postgres;

const services = {
  async "/database"() {
    postgres ??= startPostgres({ max_connections: 300, fsync: "off" });
    return (await postgres).database();
  },
  "/type-check": async (dir) => (await import("./type-checker.mjs")).typeErrors(dir),
};

const server = http.createServer(async (request, response) => {
  try {
    response.end(await services[request.url](await text(request)));
  } catch (error) {
    response.writeHead(500).end(error.stack);
  }
});
// A type check blocks this process for seconds, and a timer that is overdue after it would drop a waiting request.
server.keepAliveTimeout = 0;
server.listen(0, "127.0.0.1", () => process.send(`http://127.0.0.1:${server.address().port}`));

// Ctrl-C reaches the parent too, and its end is the one signal to clean up.
process.on("SIGINT", () => {});
process.once("disconnect", async () => {
  await (await postgres?.catch(() => {}))?.stop();
  process.exit();
});
