// A PreToolUse hook: refuses an edit to a file that agentcc generated, and says what to edit instead.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { json } from "node:stream/consumers";

const MANIFEST = ".agentcc.json";
const OUTPUTS = [".claude", "generated", ".agents", ".codex", ".cursor", ".gemini", ".github", ".opencode"];
const KINDS = { agents: "agent", skills: "skill", commands: "command", rules: "rule", "output-styles": "output-style" };

/** Follows links, also for a file that does not exist yet. */
function real(path) {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
  }
}

function foldersAbove(path) {
  return dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

/** Read without parsing, so that a merge conflict does not lift the guard. A key that starts with / is no file. */
function generatedIn(folder) {
  if (!existsSync(join(folder, MANIFEST))) return [];
  const keys = readFileSync(join(folder, MANIFEST), "utf8").matchAll(/("(?!\/)(?:[^"\\\n]|\\.)+"):\s*"[0-9a-f]{64}"/g);
  return [MANIFEST, ...[...keys].map(([, key]) => JSON.parse(key))];
}

/** Looks in every folder above the file, since it may be in a package of a monorepo, or in a worktree. */
function findGenerated(file) {
  const target = real(file);
  const names = [file, target].map((path) => basename(path));
  for (const root of new Set([...foldersAbove(file), ...foldersAbove(target)])) {
    for (const output of OUTPUTS) {
      const isTarget = (path) => names.includes(basename(path)) && real(join(root, output, path)) === target;
      const path = generatedIn(join(root, output)).find(isTarget);
      if (path) return { root, output, path };
    }
  }
  return undefined;
}

function advice({ root, output, path }, cwd) {
  if (path === MANIFEST) return "Run `agentcc compile`, which writes it anew.";
  const shown = (source) => relative(real(cwd), join(real(root), source));
  const edit = (source) => `Edit ${shown(source)} instead, then run \`agentcc compile\`.`;
  if (output === "generated") {
    const spec = `specs/${path.replace(/\.ts$/, ".md")}`;
    return edit(existsSync(join(root, spec)) ? spec : "specs");
  }
  // Another client's files have other names than their sources, and some have several sources.
  if (output !== ".claude" && !(output === ".agents" && path.startsWith("skills/")))
    return `Edit its source in ${shown(".claude-src")} instead, then run \`agentcc compile\`.`;
  const isInstructions = path === "CLAUDE.md" || path === "rules/agentcc-instructions.md";
  const own = `.claude-src/${isInstructions ? "CLAUDE.md" : path}`;
  const forms = [`${own}.liquid`, own, own.replace(/\/SKILL\.md$/, ".md"), own.replace(/\.md$/, "")];
  const source = forms.find((form) => existsSync(join(root, form)));
  if (source || isInstructions) return edit(source ?? own);

  const [folder, ...rest] = path.split("/");
  const kind = KINDS[folder];
  if (!kind) return `Copy it to ${shown(own)} and edit that instead, then run \`agentcc compile\`.`;
  const id = kind === "skill" ? rest[0] : rest.join(":").replace(/\.md$/, "");
  return (
    `Edit the ${kind} "${id}" in ${shown(".claude-src")} instead, then run \`agentcc compile\`. ` +
    `If it is not there, \`agentcc eject ${kind} ${id}\` copies it there.`
  );
}

const { tool_input: input, cwd = process.cwd() } = await json(process.stdin);
const found = typeof input?.file_path === "string" && findGenerated(resolve(cwd, input.file_path));
if (found) {
  console.error(`agentcc generates ${found.output}/${found.path}, so do not change it by hand. ${advice(found, cwd)}`);
  // The one exit code that blocks the call.
  process.exitCode = 2;
}
