import { stringify } from "yaml";
import { Failure } from "../../diagnostics/diagnostic.js";
import { contentsOf } from "../contents.js";
import { copyInto } from "../copy.js";
import type { Kind } from "../kind.js";
import { SOURCES } from "../layer.js";
import { fillIn, yamlText } from "../starter.js";
import { findStacks } from "./find.js";
import { type StackDefinition, stackSchema } from "./schema.js";

export const stackKind: Kind<StackDefinition> = {
  find: findStacks,
  describe: ({ stack }) => stack?.description ?? "",
  // Finding a stack has checked it.
  check: ({ source }) => ({ value: [source.file], diagnostics: [] }),
  schema: () => stackSchema,
  contents({ source, claudeMd, stack, path }) {
    // One file may list many stacks, and each has changed only if its own part has.
    const part = (): Buffer => Buffer.from(`${JSON.stringify(stack ?? null, null, 2)}\n`);
    const main = path.length > 0 ? { file: source.file, mode: source.mode, bytes: part } : source;
    return contentsOf(main, { "CLAUDE.md": claudeMd });
  },
  copies({ id, source, stack, path, claudeMd, diagnostics }) {
    if (!stack) throw new Failure(diagnostics);
    const dir = `stacks/${id}`;
    const listed = path.length > 0;
    const main = listed
      ? { path: `${SOURCES}/${dir}/stack.yaml`, content: stringify(stack, { lineWidth: 0 }) }
      : copyInto(dir, source);
    // A stack that extends its own id inherits the original's CLAUDE.md, so a copy would repeat it.
    return claudeMd && ![stack.extends].flat().includes(id) ? [main, copyInto(dir, claudeMd)] : [main];
  },
  starter(id, current) {
    const bases = current.length > 1 ? current : (current[0] ?? "general");
    const path = `stacks/${id}`;
    const fields = { name: id, description: fillIn("the projects that this suits."), extends: bases };
    const files = {
      [`${path}/stack.yaml`]: `${yamlText(fields)}# Agents to add, or skills to give them, such as \`tester: [vitest]\`.\nagents: {}\ncommands: []\n`,
      [`${path}/CLAUDE.md`]: `${fillIn("what holds in every project of this stack.")}\n`,
    };
    return { id, names: [id], path, files, next: `set \`extends: ${id}\` in the config` };
  },
};
