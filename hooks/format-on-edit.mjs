// A PostToolUse hook: formats the edited file with a formatter that the project has configured and installed.
// No shell is involved, and the file's path is absolute, so its name cannot be taken for syntax or for a flag.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { json } from "node:stream/consumers";

const read = (...parts) => (existsSync(join(...parts)) ? readFileSync(join(...parts), "utf8") : "");
const has = (dir, pattern) => readdirSync(dir).some((name) => pattern.test(name));

/** Within one folder, the first that is configured for the file wins. `folders` lead from the file up to the project. */
const FORMATTERS = [
  {
    files: /\.(?:[cm]?[jt]s|[jt]sx|jsonc?|css|graphql|gql)$/,
    isConfigured: (dir) => has(dir, /^\.?biome\.jsonc?$/) && !(hasPrettier(dir) && biomeOnlyLints(dir)),
    format: (file, dir) => runPackage("@biomejs/biome", ["format", "--write", "--no-errors-on-unmatched", file], dir),
  },
  {
    files: /\.(?!pyi?$|go$|rs$)\w+$/,
    isConfigured: hasPrettier,
    // Prettier reads .prettierignore only in the folder where it runs.
    format: (file, dir, folders) =>
      runPackage(
        "prettier",
        ["--write", "--ignore-unknown", file],
        dir,
        folders.find((folder) => existsSync(join(folder, ".prettierignore"))),
      ),
  },
  // Before Ruff, which a project that has both uses only to lint.
  {
    files: /\.pyi?$/,
    isConfigured: (dir) => /^\[tool\.black\]/m.test(read(dir, "pyproject.toml")),
    format: (file, dir, folders) => run(pythonTool("black", folders), ["--quiet", file], dir),
  },
  {
    files: /\.pyi?$/,
    isConfigured: (dir) => has(dir, /^\.?ruff\.toml$/) || /^\[tool\.ruff[.\]]/m.test(read(dir, "pyproject.toml")),
    format: (file, dir, folders) => run(pythonTool("ruff", folders), ["format", "--force-exclude", file], dir),
  },
  {
    files: /\.go$/,
    isConfigured: (dir) => has(dir, /^go\.mod$/),
    format: (file, dir) => run("gofmt", ["-w", file], dir),
  },
  { files: /\.rs$/, isConfigured: (dir) => has(dir, /^Cargo\.toml$/), format: formatRust },
];

function hasPrettier(dir) {
  const hasFile = has(dir, /^(?:\.prettierrc(?:\.\w+)?|prettier\.config\.\w+)$/);
  return hasFile || Object.hasOwn(JSON.parse(read(dir, "package.json") || "{}"), "prettier");
}

function biomeOnlyLints(dir) {
  return /"formatter":\s*\{[^{}]*"enabled":\s*false/.test(read(dir, "biome.json") + read(dir, "biome.jsonc"));
}

function run(program, args, cwd, input) {
  // rustup would otherwise fetch a toolchain that the project names and the machine lacks.
  const env = { ...process.env, RUSTUP_AUTO_INSTALL: "0" };
  return execFileSync(program, args, { cwd, env, input, stdio: "pipe", timeout: 20_000, maxBuffer: 2 ** 26 });
}

/** Runs an installed package's program itself, since npx would download a missing one. */
function runPackage(name, args, dir, cwd = dir) {
  const installed = [dir, ...foldersAbove(dir)].map((folder) => join(folder, "node_modules", name)).find(existsSync);
  if (!installed) throw new Error(`${name} is not installed`);
  const { bin } = JSON.parse(read(installed, "package.json"));
  run(process.execPath, [join(installed, typeof bin === "string" ? bin : bin[basename(name)]), ...args], cwd);
}

function pythonTool(name, folders) {
  const paths = [".venv", "venv"].flatMap((env) => [`${env}/bin/${name}`, `${env}/Scripts/${name}.exe`]);
  return folders.flatMap((folder) => paths.map((path) => join(folder, path))).find(existsSync) ?? name;
}

/** Given a path, rustfmt would also rewrite every module that the file declares. */
function formatRust(file, _, folders) {
  const manifests = folders.map((folder) => read(folder, "Cargo.toml")).join("\n");
  const edition = /^edition\s*=\s*["'](\d+)/m.exec(manifests)?.[1] ?? "2015";
  const before = readFileSync(file);
  const after = run("rustfmt", ["--edition", edition], dirname(file), before);
  if (after.length > 0 && !after.equals(before)) writeFileSync(file, after);
}

function foldersAbove(path) {
  return dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

/** Whether a manifest of agentcc lists the file. A formatted copy would count as edited by hand. */
function isGenerated(file, folders) {
  const outputs = folders.flatMap((folder) => [join(folder, ".claude"), join(folder, "generated")]);
  return outputs.some((output) =>
    [...read(output, ".agentcc.json").matchAll(/("(?!\/)(?:[^"\\\n]|\\.)+"):\s*"[0-9a-f]{64}"/g)]
      .map(([, key]) => join(output, JSON.parse(key)))
      .some((path) => basename(path) === basename(file) && existsSync(path) && realpathSync.native(path) === file),
  );
}

function format({ tool_input: input, cwd = process.cwd() }) {
  const project = realpathSync.native(process.env.CLAUDE_PROJECT_DIR ?? cwd);
  const file = realpathSync.native(resolve(cwd, input.file_path));
  const steps = relative(project, file).split(sep);
  if (steps[0] === ".." || isAbsolute(steps.join(sep)) || steps.includes("node_modules")) return;
  const folders = foldersAbove(file).slice(0, steps.length);
  if (basename(file) === ".agentcc.json" || isGenerated(file, folders)) return;
  for (const dir of folders) {
    const formatter = FORMATTERS.find(({ files, isConfigured }) => files.test(file) && isConfigured(dir));
    if (formatter) return formatter.format(file, dir, folders);
  }
}

try {
  format(await json(process.stdin));
} catch (error) {
  // A file that is half written often does not parse, and that must not stop the work.
  console.error(`Not formatted: ${error.message}`);
}
