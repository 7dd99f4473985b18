import { scanContent } from "../../clients/claude/check/scan-text.js";
import { factsOf, tidyBody, withSkillsIn } from "../../clients/portable/body.js";
import { lazy } from "../../fs/cache.js";
import type { Disk } from "../../fs/disk.js";
import { type PlainInputs, plainRenderer } from "../../kinds/agent/plain-inputs.js";
import type { RenderedAgent } from "../../kinds/agent/render.js";
import type { EditedFile } from "../job.js";
import { editedFile } from "./edited-file.js";
import type { SavedAgent, SavedRendering } from "./saved.js";

/** The files whose text is in an agent. */
export function filesOf({ body, partials, embedded }: PlainInputs): string[] {
  return [
    ...(body ? [body] : []),
    ...partials.map(([, file]) => file),
    ...embedded.flatMap((skill) => skill?.file ?? []),
  ];
}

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
    const { render, dirs } = renderers[agent.rendering]?.() ?? {};
    const rendered = (await hasSameHead(disk, agent, changed)) ? render?.(agent.inputs) : undefined;
    const made = rendered && (dirs ? forOthers(rendered, dirs) : forClaude(rendered));
    if (!made || JSON.stringify(made.seen) !== JSON.stringify(agent.seen)) return undefined;
    return agent.files.map((file) => editedFile(file, made.bytes, agent.origin));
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

async function hasSameHead(disk: Disk, { inputs: { body }, head }: SavedAgent, changed: string[]): Promise<boolean> {
  if (body === undefined || !changed.includes(body)) return true;
  const { readAgentFile } = await import("../../kinds/agent/read.js");
  return JSON.stringify(readAgentFile(disk.open(body))) === JSON.stringify(head);
}
