import { fork } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export default async function setup({ provide }) {
  const services = fork(new URL("services.mjs", import.meta.url), { execArgv: [] });
  const [url] = await once(services, "message");
  provide("services", url);
  // It also holds what the clients unpack, so that they do it once.
  const probeFolder = fs.mkdtempSync(path.join(os.tmpdir(), "agentcc-runners-"));
  await bundleRunners(probeFolder);
  provide("probeFolder", probeFolder);
  return async () => {
    fs.rmSync(probeFolder, { recursive: true, force: true });
    services.disconnect();
    await once(services, "exit");
  };
}

/** These run in a network namespace, and so in a process of their own that cannot load TypeScript. */
function bundleRunners(outdir: string) {
  return build({
    entryPoints: ["run-probe.ts", "run-claude.ts"].map((name) => fileURLToPath(new URL(name, import.meta.url))),
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
    logLevel: "error",
  });
}
