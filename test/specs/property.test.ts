import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project, readFiles, repository } from "../support/project.js";
import { repeats } from "../support/repeats.js";
import { answer, randomSpec, TYPES } from "./random-spec.js";
import { executorFor, SUMMARIZER, typeCheck } from "./support.js";

const COUNT = Number(process.env.AGENTCC_TEST_SPECS ?? repeats(150));

/** Hands `make` fast-check's seeded source of randomness. */
class Seeded<T> extends fc.Arbitrary<T> {
  constructor(private readonly make: (random: fc.Random) => T) {
    super();
  }
  generate = (random: fc.Random) => new fc.Value(this.make(random), undefined);
  canShrinkWithoutContext = (_value: unknown): _value is T => false;
  shrink = () => fc.Stream.nil<fc.Value<T>>();
}

const nodes = Object.entries(TYPES).flatMap(([name, [, schema, pool]]) => [
  [`specs/agents/ask-${name}.md`, `Give a ${name}.`],
  [
    `src/nodes/make-${name}.ts`,
    `import { z } from "zod";
import { Node } from "agentcc/workflow";
import { answer } from "../answer.js";
export const make${name[0].toUpperCase()}${name.slice(1)} = Node.create({
  name: "make-${name}",
  inputSchema: z.any(),
  outputSchema: ${schema},
  execute: (ctx, input) => answer(${JSON.stringify(pool)}, input) as any,
});`,
  ],
]);

test("random specs type-check, and return what interpreting them returns", { timeout: 600_000 }, async () => {
  const odd = ["delete", "2fa", "z", "Workflow", "make-text", "größe"];
  let made = 0;
  const next = (random: fc.Random) => randomSpec(random, odd[made] ?? `spec-${made}`, ++made % 3 === 0);
  const specs = fc.sample(new Seeded(next), COUNT);
  const fileOf = ({ name }) => `specs/workflows/${name}.md`;
  const app = project({
    ...Object.fromEntries([...nodes, ...specs.map((each) => [fileOf(each), each.text])]),
    "src/answer.ts": `// @ts-nocheck\nexport ${answer}`,
  });

  const errors = app.json("workflow", "compile").diagnostics.filter(({ severity }) => severity === "error");
  const refused = specs.filter((each) => errors.some(({ file }) => file === fileOf(each)));
  for (const each of refused) {
    const allowed = each.hopeful ? ["spec-type-mismatch", "spec-unknown-field"] : [];
    expect(
      errors.filter(({ file, code }) => file === fileOf(each) && !allowed.includes(code)),
      each.text,
    ).toEqual([]);
    app.remove(fileOf(each));
  }
  expect(app.json("workflow", "compile").status).toBe(0);
  expect(await typeCheck(app)).toBe("");
  const generated = Object.values(app.files("generated")).join("\n");
  for (const form of ["} else {", "while (true) {", "switch (", "break toTask", "ctx.map", "ctx.ask", "ctx.decide"]) {
    expect(generated).toContain(form);
  }

  const executor = await executorFor(app.dir, ({ system, input, fields }) => {
    const type = /^Give a (\w+)/.exec(system)?.[1];
    const value = answer(type ? TYPES[type][2] : [true, false], input);
    return type === "page" ? (value as object) : { [type ? fields[0] : "decision"]: value };
  });
  for (const { name, text, samples, interpret } of specs.filter((each) => !refused.includes(each))) {
    for (const input of samples) {
      const own = (run) => run.steps.filter((step) => !step.parent).map((step) => step.label);
      let run = await executor.run(name, input);
      while (run.status === "waiting") {
        await executor.resumeExecution(
          run.id,
          answer(TYPES[run.inputRequest.prompt.split(" ")[0]][2], { turn: own(run).length }),
        );
        run = await executor.settled(run.id);
      }
      const { steps, output, error } = interpret(input);
      expect({ steps: own(run), output: run.output, error: run.error?.message }, text).toEqual({
        steps,
        output,
        error: error && expect.stringContaining(error),
      });
    }
  }
});

test("mangled specs give diagnostics at their lines, and never a crash", async () => {
  const examples = readFiles(path.join(repository, "examples/workflows"));
  const sources = [
    SUMMARIZER,
    ...Object.entries(examples).flatMap(([file, text]) => (file.startsWith("specs/workflows") ? [text] : [])),
  ];
  const junk = [
    ...'{}[]()"“`|:,.?!=*#-\\\n\t',
    "\n---\n",
    "```",
    "### 2. ",
    "## Tasks",
    "**Then:** ",
    "__proto__",
    " ?? ",
    "1e999",
    "😀",
    "<!--",
  ];
  const mangle = (random: fc.Random) => {
    const int = (below: number) => random.nextInt(0, Math.max(0, below - 1));
    let text = int(3) === 0 ? randomSpec(random, "x", true).text : sources[int(sources.length)];
    for (let edits = 1 + int(4); edits > 0; edits--) {
      const [at, lines] = [int(text.length), text.split("\n")];
      const line = int(lines.length);
      text = [
        () => text.slice(0, at) + junk[int(junk.length)].repeat(int(20) === 0 ? 3000 : 1) + text.slice(at),
        () => text.slice(0, at) + text.slice(at + 1 + int(12)),
        () => lines.toSpliced(line, 1).join("\n"),
        () => lines.toSpliced(line, 0, lines[int(lines.length)]).join("\n"),
        () => text.slice(0, at) + text.slice(at).replace(/\d+/, String(int(10))),
        () => text.slice(0, Math.max(at, int(text.length))),
      ][int(6)]();
    }
    return text;
  };
  const texts = fc
    .sample(new Seeded(mangle), COUNT * 10)
    .map((text, index) => text.replace(/^name: .*/m, `name: m${index}`));
  const files = Object.fromEntries(texts.map((text, index) => [`specs/workflows/m${index}.md`, text]));
  const app = project({
    ...examples,
    ...Object.fromEntries(nodes),
    ...files,
    "src/answer.ts": `// @ts-nocheck\nexport ${answer}`,
  });

  const { status, diagnostics } = app.json("workflow", "compile", "--verbose");
  const placed = ({ file, line, help }) => file in files && line >= 1 && line <= files[file].split("\n").length && help;
  expect(diagnostics.filter((entry) => !placed(entry))).toEqual([]);
  expect({ status, written: app.exists("generated") }).toEqual({ status: 1, written: false });

  // What is still accepted must still be sound.
  const broken = new Set<string>(diagnostics.filter(({ severity }) => severity === "error").map(({ file }) => file));
  expect(broken.size).toBeGreaterThan(texts.length / 2);
  const accepted = Object.keys(files).filter((file) => !broken.has(file));
  for (const file of [...broken, ...accepted.slice(COUNT)]) app.remove(file);
  expect(app.json("workflow", "compile")).toMatchObject({ status: 0 });
  // A mangled spec may well disagree with a node's code, which is for tsc to find: an overload of ctx.run fails.
  expect((await typeCheck(app)).match(/error TS(?!2769|2345|2353|2561|2322)\d+.*/g)).toBeNull();
});
