import { checkAgentsLifted } from "./lifted.js";

// A package of a monorepo. Started there, the client also loads the root's instructions, rules, agents, skills, commands,
// styles and servers, but not its settings. It runs everything from the package's folder.

import type { Result } from "../../../diagnostics/result.js";
import { attempt, Collector } from "../../../diagnostics/result.js";
import { rebase } from "../../../fs/rebase.js";
import { isLiquid } from "../../../fs/source-file.js";
import { rulePatterns } from "../../../kinds/checks/rule.js";
import type { Instructions } from "../../../kinds/instructions.js";
import { parseMarkdown } from "../../../syntax/frontmatter.js";
import type { EmitContext, Emitter, Output, PackageContext } from "../../client.js";
import { withRootSetup } from "./setup.js";
import { withRootPaths } from "./texts.js";

/** A package's outputs, less what the client loads from the root, and with what it does not. */
export function inheritFromRoot(context: PackageContext, outputs: Output[]): Result<Output[]> {
  const found = new Collector();
  const atRoot = new Map(context.root.outputs.map((output) => [`${output.kind} ${output.id}`, output]));
  const own = outputs.filter((output) => !isLoadedFromRoot(output, atRoot.get(`${output.kind} ${output.id}`)));
  found.add(checkAgentsLifted(context, own));
  return found.result(found.take(withRootSetup(context, withRootPaths(context, own))));
}

function isLoadedFromRoot({ kind, artifacts }: Output, atRoot: Output | undefined): boolean {
  const [main] = artifacts;
  // A script is run from the folder of the settings that name it.
  if (!main || kind === "script" || atRoot?.artifacts.length !== artifacts.length) return false;
  const isSame = artifacts.every(
    ({ path, hash }, index) => atRoot.artifacts[index]?.path === path && atRoot.artifacts[index]?.hash === hash,
  );
  if (!isSame || kind !== "rule") return isSame;
  // `src/**` starts from the rule's own project, so the same text is a rule for other files there.
  const { fields = {} } = parseMarkdown(main.path, main.content().toString());
  return rulePatterns(fields).every((pattern) => pattern.startsWith("**/") || !pattern.includes("/"));
}

/** Leaves out the parts of the instructions that the root has too, such as those of a stack that both extend. */
export function withoutRootParts<Emitted>(
  { paths, emit }: Emitter<Instructions, Emitted>,
  context: EmitContext,
): Emitter<Instructions, Emitted> {
  const root = context.root?.context;
  if (!root) return { paths, emit };
  const textsOf = ({ renderer, shared, disk }: EmitContext, { parts }: Instructions): string[] =>
    parts.map((part) => {
      const text = isLiquid(part) ? attempt(() => renderer.text(part, shared)).value : "";
      return `${rebase(disk, root.disk, part.file)} ${text}`;
    });
  const atRoot = new Set(root.values.instructions.flatMap((instructions) => textsOf(root, instructions)));
  return {
    paths,
    emit(instructions) {
      const texts = textsOf(context, instructions);
      const parts = instructions.parts.filter((_, index) => !atRoot.has(texts[index] ?? ""));
      return parts.length > 0 ? emit({ ...instructions, parts }) : { value: [], diagnostics: [] };
    },
  };
}
