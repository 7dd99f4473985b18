// Bundles the bin, the commands and the Node entry points into dist/.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildUi } from "./build-ui.mjs";
import { writeNotices } from "./notices.mjs";
import { packChunks } from "./pack-chunks.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

// Libraries are bundled, which halves both start-up and the install. These cannot be: they load files of their own, or
// are optional and never installed.
const INSTALLED = /^(jiti|libsql|pg)(\/|$)/;
const ABSENT = /^(canvas$|winston|@dbos-inc\/dbos-enterprise$|@opentelemetry\/(context|core|exporter|sdk))/;
const RUNTIME = /src[\\/]workflow[\\/](sdk|engine|server|index)/;

/** A plugin from `[pattern, resolve]` pairs. */
const resolver = (...rules) => ({
  name: "resolver",
  setup(bundler) {
    for (const [filter, resolve] of rules) bundler.onResolve({ filter }, resolve);
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({
      contents: "exports.safeLoad = exports.safeDump = () => {};",
    }));
  },
});

const UNUSED = { path: "unused", namespace: "unused" };

const libraries = resolver(
  // We hand gray-matter a YAML engine, and give commander no subcommand to spawn.
  [/^js-yaml$/, () => UNUSED],
  [
    /^node:child_process$/,
    ({ importer }) => (importer.includes(`${path.sep}commander${path.sep}`) ? UNUSED : undefined),
  ],
  // Running workflows and their libraries share one whole zod with the user's code. Compiling needs only a part.
  [
    /^zod(\/|$)/,
    ({ importer }) => (RUNTIME.test(importer) || importer.includes("node_modules") ? { external: true } : undefined),
  ],
  [INSTALLED, () => ({ external: true })],
  [ABSENT, () => ({ external: true })],
);

/** Makes one chunk of all that a registry loads on demand. Each chunk takes time to start, and these would make dozens. */
const registries = {
  name: "registries",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, importer }) =>
      kind === "dynamic-import" && path.basename(importer) === "registry.ts"
        ? { path: path.relative(".", importer), namespace: "registry" }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "registry" }, ({ path: file }) => ({
      contents: [...fs.readFileSync(file, "utf8").matchAll(/import\(("[^"]+")\)\)\.(\w+)/g)]
        .map(([, from, name]) => `export { ${name} } from ${from};`)
        .join("\n"),
      resolveDir: path.resolve(path.dirname(file)),
    }));
  },
};

const inputs = [];

async function bundle(options) {
  const result = await build({
    bundle: true,
    platform: "node",
    target: "node20.20",
    mainFields: ["module", "main"],
    metafile: true,
    logLevel: "warning",
    // gray-matter's JavaScript engine is never selected.
    logOverride: { "direct-eval": "silent" },
    ...options,
  });
  inputs.push(...Object.keys(result.metafile.inputs));
  return result;
}

fs.mkdirSync("dist", { recursive: true });
for (const name of fs.readdirSync("dist")) {
  if (name !== "types") fs.rmSync(path.join("dist", name), { recursive: true });
}

inputs.push(...(await buildUi()));

await bundle({ entryPoints: ["src/llm/tokenizer.ts"], outfile: "dist/tokenizer.cjs", format: "cjs", minify: true });

// Every command and both libraries, as chunks that load on demand.
await bundle({
  entryPoints: {
    bin: "src/cli/bin.ts",
    main: "src/cli/main.ts",
    index: "src/index.ts",
    workflow: "src/workflow/index.ts",
    "render-thread": "src/kinds/agent/render-thread.ts",
    runner: "src/workflow/engine/runtime/runner.ts",
  },
  outdir: "dist",
  splitting: true,
  format: "esm",
  plugins: [libraries],
  // Bundled CommonJS libraries require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module";\nconst require = __createRequire(import.meta.url);',
  },
});

// The two compile commands again, for src/cli/launch.ts.
const { outputFiles } = await bundle({
  entryPoints: ["src/cli/bin.ts"],
  outdir: "dist",
  write: false,
  splitting: true,
  format: "esm",
  legalComments: "none",
  define: { "import.meta.url": "__url" },
  plugins: [
    resolver([
      /^\.\.\/commands\//,
      ({ path: name }) => (name.endsWith("/compile.js") ? undefined : { external: true }),
    ]),
    registries,
    libraries,
  ],
});
const { code, chunks } = await packChunks(outputFiles);
const compileBundle = `compile-${createHash("sha256").update(code).digest("hex").slice(0, 12)}.cjs`;
fs.writeFileSync(path.join("dist", compileBundle), code);

fs.copyFileSync("src/cli/shell/cc.ps1", "dist/cc.ps1");
writeNotices(inputs, "dist/THIRD-PARTY.txt");

// Last, because scripts/setup.mjs takes the bin as the sign of a finished build.
await bundle({
  entryPoints: ["src/cli/launch.ts"],
  outfile: "dist/agentcc.cjs",
  format: "cjs",
  external: ["./bin.js"],
  define: { COMPILE_BUNDLE: JSON.stringify(compileBundle), CHUNKS: JSON.stringify(chunks) },
});
fs.chmodSync("dist/agentcc.cjs", 0o755);
