import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { applyEdits, modify, parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { CONFIG } from "../support/agents.js";
import { bin, type Project, project, repository } from "../support/project.js";
import { repeats } from "../support/repeats.js";
import { hook, json, MANIFEST, SERVERS, SETTINGS, SOURCE } from "./support.js";

const SHARED = [SETTINGS, ".mcp.json", "CLAUDE.md"];
const some = (...items: string[]) => fc.shuffledSubarray(items);

const sources = fc.record({
  deny: some("Bash(a)", "Bash(b)", "Bash(c)", "Bash(both)"),
  allow: some("Bash(d)", "Bash(e)"),
  hooks: some("one", "two", "three"),
  timeout: fc.constantFrom(1, 2),
  env: some("A", "M", "Z"),
  servers: some("db", "web"),
  text: fc.constantFrom(undefined, "First.", "Second.\n\n```\ncode\n```"),
});

/** Writes the sources, and returns their entries as `entriesIn` names them. */
function writeSources(p: Project, { deny, allow, hooks, timeout, env, servers, text }) {
  const nonEmpty = (fields: object) =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => Object.keys(value).length > 0));
  const settings = nonEmpty({
    permissions: nonEmpty({ deny, allow }),
    hooks: nonEmpty({ PreToolUse: hooks.map((name) => hook(name, { timeout })) }),
    env: Object.fromEntries(env.map((name) => [name, String(timeout)])),
  });
  const mcp = { mcpServers: Object.fromEntries(servers.map((name) => [name, { command: name }])) };
  fs.rmSync(p.path(".claude-src"), { recursive: true, force: true });
  p.write({ [CONFIG]: "instructions: root", [SOURCE]: json(settings), [SERVERS]: json(mcp) });
  if (text) p.write({ ".claude-src/CLAUDE.md": text });
  return [...flatten(settings), ...flatten(mcp)];
}

/** Each key and each member of a list, in the order of the file. */
function flatten(value, keys = ""): string[] {
  if (Array.isArray(value)) return value.map((member) => `${keys} ${JSON.stringify(member)}`);
  if (typeof value !== "object") return [`${keys} ${JSON.stringify(value)}`];
  return Object.entries(value).flatMap(([key, inner]) => flatten(inner, `${keys}/${key}`));
}

const textOf = (p: Project, file: string) => (p.exists(file) ? p.read(file) : undefined);
const entriesIn = (p: Project) =>
  [SETTINGS, ".mcp.json"].flatMap((file) => flatten(parse(textOf(p, file) ?? "") ?? {}));
const sharedFiles = (p: Project) => SHARED.map((file) => textOf(p, file));
const written = (p: Project) => Object.entries(p.files()).filter(([name]) => !name.startsWith(".agentcc/"));

function succeeds(p: Project, ...args: string[]) {
  const { status, diagnostics } = p.json(...args);
  // The warnings are of the user's comments, and of what they had first.
  expect({
    status,
    others: diagnostics.filter(({ code }) => !["invalid-json", "entry-not-owned"].includes(code)),
  }).toEqual({
    status: 0,
    others: [],
  });
}

/** JSON in any layout that a person or a formatter might leave. */
const styled = (data: fc.Arbitrary<object>) =>
  fc
    .tuple(data, fc.constantFrom("", "  ", "\t", "    "), fc.constantFrom("\n", "\r\n"), fc.infiniteStream(fc.nat(11)))
    .map(([value, indent, eol, dice]) => {
      const pick = (text: string, ...others: string[]) => others[dice.next().value] ?? text;
      return JSON.stringify(value, null, indent)
        .replace(/\n */g, (gap) => pick(gap, ` // note${gap}`, `${gap}/* a, b */${gap}`, " ", `\n${gap}`))
        .replace(
          /\[\]|\{\}/g,
          (pair) => pair[0] + pick("", " ", "\n", "\n\n  ", " /* none */ ", " // none\n") + pair[1],
        )
        .concat(pick("\n", "", "", "\n\n"))
        .replaceAll("\n", eol);
    });

const optional = { requiredKeys: [], noNullPrototype: true };
const originals = fc.record({
  [SETTINGS]: fc.option(
    fc.oneof(
      { weight: 1, arbitrary: fc.constantFrom("", "\n") },
      {
        weight: 9,
        arbitrary: styled(
          fc.record(
            {
              model: fc.constant("opus"),
              permissions: fc.record({ deny: some("Bash(x)", "Bash(both)"), allow: some("Bash(y)") }, optional),
              hooks: fc.record({ PreToolUse: some("mine").map((names) => names.map((name) => hook(name))) }, optional),
              env: fc.record({ N: fc.constant("1") }, optional),
            },
            optional,
          ),
        ),
      },
    ),
  ),
  ".mcp.json": fc.option(
    styled(fc.record({ mcpServers: fc.record({ own: fc.constant({ command: "x" }) }, optional) })),
  ),
  "CLAUDE.md": fc.constantFrom(null, "", "Theirs.", "Theirs.\n", "# Theirs\r\n\r\n"),
});

const projectWith = (files: Record<string, string | null>) =>
  project(Object.fromEntries(Object.entries(files).flatMap(([name, text]) => (text === null ? [] : [[name, text]]))));

test("in any layout, a compile after other sources gives the bytes of a first one, and `clean` the original's", () => {
  const property = fc.property(originals, sources, sources, (files, earlier, later) => {
    const [stepwise, direct] = [projectWith(files), projectWith(files)];
    const [original, theirs] = [sharedFiles(direct), entriesIn(direct)];
    writeSources(stepwise, earlier);
    succeeds(stepwise, "compile");
    const wanted = writeSources(stepwise, later);
    writeSources(direct, later);
    for (const p of [stepwise, direct]) succeeds(p, "compile");
    expect(entriesIn(direct).sort()).toEqual([...new Set([...theirs, ...wanted])].sort());
    expect(written(stepwise)).toEqual(written(direct));
    succeeds(stepwise, "clean");
    expect(sharedFiles(stepwise)).toEqual(original);
  });
  fc.assert(property, { numRuns: repeats(150), endOnFailure: true });
}, 600_000);

const event = fc.oneof(
  fc.record({ type: fc.constant("sources"), sources }),
  fc.record({
    type: fc.constant("kill"),
    sources,
    point: fc.integer({ min: 1, max: 40 }),
    command: fc.constantFrom("compile", "compile", "clean"),
  }),
  fc.record({
    type: fc.constant("add"),
    where: fc.constantFrom("deny", "hook", "env", "server", "text"),
    at: fc.nat(3),
  }),
  fc.record({ type: fc.constant("delete"), at: fc.nat(3) }),
  fc.record({ type: fc.constantFrom("rewrite", "compile", "compile", "clean") }),
);

/** Edits a JSON file as an editor would. */
function edit(p: Project, file: string, keys: (string | number)[], value: unknown) {
  const text = textOf(p, file)?.trim() ? p.read(file) : "{}";
  const options = { isArrayInsertion: true, formattingOptions: { insertSpaces: true, tabSize: 2 } };
  p.write({ [file]: applyEdits(text, modify(text, keys, value, options)) });
}

function addOwn(p: Project, where: string, at: number, name: string) {
  const data = parse(textOf(p, SETTINGS) ?? "");
  const index = (list = []) => (at < list.length ? at : -1);
  if (where === "deny") edit(p, SETTINGS, ["permissions", "deny", index(data?.permissions?.deny)], `Bash(${name})`);
  if (where === "hook") edit(p, SETTINGS, ["hooks", "PreToolUse", index(data?.hooks?.PreToolUse)], hook(name));
  if (where === "env") edit(p, SETTINGS, ["env", name], "1");
  if (where === "server") edit(p, ".mcp.json", ["mcpServers", name], { command: name });
  const text = textOf(p, "CLAUDE.md") ?? "";
  if (where === "text") p.write({ "CLAUDE.md": at % 2 ? `${name}\n\n${text}` : `${text}\n${name}\n` });
}

function killed(p: Project, command: string, point: number) {
  const preload = JSON.stringify(path.join(repository, "test/hardening/trace.cjs"));
  const env = { ...p.env, NODE_OPTIONS: `--require ${preload}`, TRACE_KILL_AT: String(point) };
  spawnSync(process.execPath, [bin, command], { cwd: p.dir, env });
}

test("through edits, rewrites, kills and `clean`, nothing of the user's is lost or moved, and incremental equals clean", () => {
  const property = fc.property(
    originals,
    sources,
    fc.array(event, { minLength: 6, maxLength: 12 }),
    (files, first, events) => {
      const p = projectWith(files);
      const known = new Set(entriesIn(p));
      const theirs = () => [
        ...entriesIn(p).filter((entry) => known.has(entry) || entry.includes("user")),
        ...(textOf(p, "CLAUDE.md")?.match(/^(?:user\d+|.*Theirs.*)$/gm) ?? []),
      ];
      let wanted = writeSources(p, first);

      for (const [count, step] of [...events, { type: "compile" }].entries()) {
        if (step.type === "add") addOwn(p, step.where, step.at, `user${count}`);
        const data = parse(textOf(p, SETTINGS) ?? "");
        if (step.type === "rewrite")
          p.write({ [SETTINGS]: json({ ...data, enabledPlugins: { [`user${count}@x`]: true } }) });
        if (step.type === "delete" && data?.permissions?.deny?.[step.at]) {
          known.delete(`/permissions/deny ${JSON.stringify(data.permissions.deny.splice(step.at, 1)[0])}`);
          p.write({ [SETTINGS]: json(data) });
        }
        const before = theirs();
        if (step.sources) wanted = writeSources(p, step.sources);
        if (step.type === "kill") killed(p, step.command, step.point);
        if (step.type === "compile" || step.type === "clean") succeeds(p, step.type);
        expect(theirs()).toEqual(before);
        if (step.type === "compile" || step.type === "clean") {
          const expected = [
            ...before.filter((entry) => entry.startsWith("/")),
            ...(step.type === "compile" ? wanted : []),
          ];
          expect(entriesIn(p).sort()).toEqual([...new Set(expected)].sort());
          expect(Object.keys(p.files()).filter((name) => /agentcc~|staging/.test(name))).toEqual([]);
        }
      }

      // Where the user's later entries stand among agentcc's is all that may differ.
      const state = () => [entriesIn(p).sort(), textOf(p, "CLAUDE.md")?.match(/.+/g)?.sort() ?? []];
      const incremental = state();
      succeeds(p, "compile", "--check");
      succeeds(p, "clean");
      expect(p.exists(MANIFEST)).toBe(false);
      succeeds(p, "compile");
      expect(state()).toEqual(incremental);
    },
  );
  fc.assert(property, { numRuns: repeats(50), endOnFailure: true });
}, 900_000);
