import { scanContent } from "../../clients/claude/check/scan-text.js";
import { factsOf, tidyBody, withSkillsIn } from "../../clients/portable/body.js";
import { lazy } from "../../fs/cache.js";
import type { Disk } from "../../fs/disk.js";
import { plainRenderer } from "../../kinds/agent/plain-inputs.js";
import type { RenderedAgent } from "../../kinds/agent/render.js";
import type { EditedFile } from "../job.js";
import { editedFile } from "./edited-file.js";
import type { SavedAgent, SavedRendering } from "./saved.js";

/** Returns a function that makes an agent's files again, unless the build would see more of it than its new text. */
export function agentRedoer(
  disk: Disk,
  renderings: SavedRendering[],
  changed: string[],
): (agent: SavedAgent) => Promise<EditedFile[] | undefined> {
  const renderers = renderings.map(({ context, skillDirs }) =>
    lazy(() => ({ render: plainRenderer(disk, context), dirs: skillDirs && new Map(skillDirs) })),
  );
  return async (agent) => {
    const { chain, texts } = agent;
    if (!texts || !(await hasSameFields(disk, agent, changed))) return undefined;
    const outputs: EditedFile[] = [];
    for (const { rendering, files, seen, inputs } of texts) {
      const { render, dirs } = renderers[rendering]?.() ?? {};
      const rendered = render?.(inputs);
      const made = rendered && (dirs ? forOthers(rendered, dirs) : forClaude(rendered));
      if (!made || JSON.stringify(made.seen) !== JSON.stringify(seen)) return undefined;
      outputs.push(...files.map((file) => editedFile(file, made.bytes, chain[0])));
    }
    return outputs;
  };
}

interface Made {
  bytes: Buffer;
  seen: unknown;
}

function forClaude({ text }: RenderedAgent): Made | undefined {
  const bytes = Buffer.from(text);
  const seen = scanContent("agent.md", bytes);
  return seen?.hasRawProblems ? undefined : { bytes, seen };
}

function forOthers({ fields, body }: RenderedAgent, dirs: Map<string, string>): Made {
  const text = tidyBody(withSkillsIn(body, dirs));
  return { bytes: Buffer.from(text), seen: { fields, facts: factsOf(text) } };
}

async function hasSameFields(disk: Disk, { chain, head }: SavedAgent, changed: string[]): Promise<boolean> {
  const [file, ...more] = chain.filter((one) => changed.includes(one));
  if (file === undefined) return true;
  if (more.length > 0 || head === undefined || file !== chain.at(-1)) return false;
  const { readAgentFile } = await import("../../kinds/agent/read.js");
  return JSON.stringify(readAgentFile(disk.open(file))) === JSON.stringify(head);
}
