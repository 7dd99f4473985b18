import { log } from "@clack/prompts";
import { attempt, Collector } from "../../../diagnostics/result.js";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import type { PartialName } from "../../../kinds/agent/partials.js";
import { PARTIAL_NAMES } from "../../../kinds/agent/partials.js";
import type { DraftFiles } from "../editor.js";
import type { Session } from "../session.js";
import { Cancelled, showList } from "./list.js";
import { tokenChange, wrapped } from "./wording.js";

/** Resolves to false when it was left with Escape. */
export async function promptScreen(session: Session, id: string, files: DraftFiles): Promise<boolean> {
  const { preview, saved } = session;
  const agent = preview.agent(id);
  if (!agent) return false;
  const parts: (PartialName | undefined)[] = agent.chain[0].form === "file" ? [undefined] : PARTIAL_NAMES;
  const found = new Collector();
  const drafts = parts.flatMap((partial) => found.take(attempt(() => session.draftOf(id, partial))) ?? []);
  for (const { file, message } of found.diagnostics) log.warn(wrapped(oneLine(`${file}: ${message}`)));
  const picked = await showList({
    title: `Prompt of ${id}`,
    keys: "↑↓ move · enter open in your editor · esc back",
    items: drafts.map((draft) => ({
      value: draft,
      label: draft.partial ?? "the whole file",
      about: `You edit a draft. After the review it becomes ${draft.original.file}.`,
    })),
    note({ partial, base }) {
      if (session.isDrafted(id, partial)) return "edited, not saved";
      const owner = agent.chain.find(({ partials }) => !partial || partials[partial]) ?? agent.chain.at(-1);
      return base === "" ? "empty" : oneLine(owner?.layer.name ?? "");
    },
    status: () => [`${oneLine(id)}: ${tokenChange(preview.tokensOf(id), saved.tokensOf(id) || preview.tokensOf(id))}`],
  });
  if (!picked) return false;
  const { text, problem, interrupted } = await files.edit(picked.value);
  if (interrupted) throw new Cancelled();
  if (problem !== undefined) log.warn(wrapped(oneLine(problem)));
  else if (text === picked.value.text)
    log.info(
      wrapped("The text is as it was. If the editor is still open, it needs a flag to wait, as in `code --wait`."),
    );
  else if (text !== undefined) session.keep({ ...picked.value, text });
  return true;
}
