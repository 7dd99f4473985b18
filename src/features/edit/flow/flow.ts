import { cancel, intro, log, outro } from "@clack/prompts";
import { clientName } from "../../../clients/registry.js";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import { plural } from "../../../diagnostics/terminal-text.js";
import { type KindKey, LISTED_KINDS, nounOf } from "../../../kinds/registry.js";
import type { JobResult } from "../../../pipeline/job.js";
import { clientsOf, stacksOf } from "../../../project/config.js";
import { nameOf, sourcesOf } from "../choices/sources.js";
import { DraftFiles } from "../editor.js";
import { type Proposal, revisionsOf, saveProposal } from "../proposal.js";
import { Session } from "../session.js";
import { clientsScreen } from "./client-screen.js";
import { definitionsScreen } from "./definition-screen.js";
import { Cancelled, interruptibly, showList } from "./list.js";
import { promptScreen } from "./prompt-screen.js";
import { type ReviewOptions, reviewScreen } from "./review.js";
import { skillScreen } from "./skill-screen.js";
import { sourcesScreen } from "./source-screen.js";
import { agentsScreen, modelScreen, pickAgent, stackScreen } from "./team-screens.js";
import { toolScreen } from "./tool-screen.js";
import { CHOOSE_KEYS, teamLine } from "./wording.js";

const REVIEW = "Review and save";

interface EditOptions extends ReviewOptions {
  /** What a typed path is relative to. */
  cwd: string;
}

/** A line of the main menu. */
interface MenuEntry {
  label: string;
  keywords?: string;
  /** What follows the label. Asked after every change. */
  note(): string;
  /** Absent for the review, which ends the menu. */
  open?(): Promise<void>;
}

/** The whole of `agentcc edit`. Resolves to the compile's result when something was saved. */
export async function runEdit(root: string, options: EditOptions): Promise<JobResult | "left" | "cancelled"> {
  const session = await Session.open(root);
  const files = new DraftFiles(session.root);
  const tidy = (saved?: string[]): void => {
    for (const file of files.tidy(saved)) log.warn(`The text that you typed is kept in\n${oneLine(file)}`);
  };
  return interruptibly(async () => {
    intro("agentcc edit");
    try {
      const proposal = await menu(session, files, options);
      const result = proposal && (await saveProposal(proposal));
      tidy(proposal && revisionsOf(proposal).map(({ text }) => text));
      outro(!result ? "Nothing was changed." : result.ok ? "Saved and compiled." : "Saved, but the compile failed.");
      return result ?? "left";
    } catch (error) {
      tidy();
      cancel(error instanceof Cancelled ? "Cancelled. Nothing was changed." : "Stopped.");
      if (error instanceof Cancelled) return "cancelled";
      throw error;
    }
  });
}

async function menu(session: Session, files: DraftFiles, options: EditOptions): Promise<Proposal | undefined> {
  const entries = menuEntries(session, files, options.cwd);
  for (let start: MenuEntry | undefined; ; ) {
    const picked: { value: MenuEntry } | undefined = await showList({
      title: "What do you want to change?",
      keys: "↑↓ move · enter choose · esc quit",
      items: entries.map((value) => ({ value, label: value.label, keywords: value.keywords })),
      start,
      note: (entry) => entry.note(),
      status: () => [teamLine(session)],
    });
    start = picked?.value ?? start;
    if (picked?.value.open) {
      await picked.value.open();
      continue;
    }
    if (session.changes === 0) return undefined;
    const next = picked ? REVIEW : await askBeforeLeaving(session);
    if (next === "leave") return undefined;
    const proposal = next && (await reviewScreen(session, options));
    if (proposal) return proposal;
  }
}

function menuEntries(session: Session, files: DraftFiles, cwd: string): MenuEntry[] {
  let agent: string | undefined;
  /** Escape on the screen goes back to the choice of an agent, and Enter to the menu. */
  const ofAgent = async (title: string, screen: (id: string) => Promise<boolean>): Promise<void> => {
    if (session.preview.resolution.agents.length === 0) return agentsScreen(session);
    for (;;) {
      const picked = await pickAgent(session, title, agent);
      agent = picked ?? agent;
      if (picked === undefined || (await screen(picked))) return;
    }
  };
  const share = (key: KindKey): string => {
    const { project, resolution } = session.preview;
    const { size } = project.catalogue[key];
    return size === 0 ? "none yet" : `${resolution.used[key]?.length} of ${size}`;
  };
  const overrides = (field: "model" | "tools"): string => {
    const count = Object.values(session.preview.project.config.overrides ?? {}).filter(
      (fields) => fields?.[field] !== undefined,
    ).length;
    return count > 0 ? `; ${plural(count, "override")}` : "";
  };
  return [
    {
      label: "Stack",
      note: () => oneLine(stacksOf(session.preview.project.config).join(", ") || "none"),
      open: () => stackScreen(session),
    },
    { label: "Agents", note: () => share("agents"), open: () => agentsScreen(session) },
    {
      label: "Skills",
      note: () => "of an agent, preloaded or dynamic",
      open: () => ofAgent("Whose skills?", (id) => skillScreen(session, id)),
    },
    {
      label: "Model",
      note: () => `of an agent${overrides("model")}`,
      open: () => ofAgent("Whose model?", (id) => modelScreen(session, id)),
    },
    {
      label: "Tools",
      note: () => `of an agent${overrides("tools")}`,
      open: () => ofAgent("Whose tools?", (id) => toolScreen(session, id)),
    },
    {
      label: "Prompt",
      note: () => "of an agent, in your editor",
      open: () => ofAgent("Whose prompt?", (id) => promptScreen(session, id, files)),
    },
    ...LISTED_KINDS.map(({ name, key }) => {
      const label = `${nounOf(name).replace(/^./, (letter) => letter.toUpperCase())}s`;
      const keywords = name === "settings" ? "hooks, permissions and more" : undefined;
      const note = (): string => (keywords ? `${share(key)}; ${keywords}` : share(key));
      return { label, keywords, note, open: () => definitionsScreen(session, name, label) };
    }),
    {
      label: "Sources",
      note: () => oneLine(sourcesOf(session.preview.project.config).map(nameOf).join(", ")) || "none",
      open: () => sourcesScreen(session, cwd),
    },
    {
      label: "Clients",
      note: () => clientsOf(session.preview.project.config).map(clientName).join(", "),
      open: () => clientsScreen(session),
    },
    { label: REVIEW, note: () => (session.changes === 0 ? "no changes" : plural(session.changes, "change")) },
  ];
}

async function askBeforeLeaving({ changes }: Session): Promise<typeof REVIEW | "leave" | undefined> {
  const picked = await showList<typeof REVIEW | "leave">({
    title: `${plural(changes, "change")} ${changes === 1 ? "is" : "are"} not saved.`,
    keys: CHOOSE_KEYS,
    items: [
      { value: REVIEW, label: REVIEW },
      { value: "leave", label: "Discard and quit" },
    ],
  });
  return picked?.value;
}
