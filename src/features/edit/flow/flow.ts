import { cancel, intro, log, outro } from "@clack/prompts";
import { oneLine } from "../../../diagnostics/terminal-line.js";
import { plural } from "../../../diagnostics/terminal-text.js";
import type { JobResult } from "../../../pipeline/job.js";
import { stackOf } from "../choices/team.js";
import { DraftFiles } from "../editor.js";
import { type Proposal, revisionsOf, saveProposal } from "../proposal.js";
import { Session } from "../session.js";
import { Cancelled, interruptibly, showList } from "./list.js";
import { promptScreen } from "./prompt-screen.js";
import { type ReviewOptions, reviewScreen } from "./review.js";
import { skillScreen } from "./skill-screen.js";
import { agentsScreen, commandsScreen, modelScreen, pickAgent, stackScreen } from "./team-screens.js";
import { CHOOSE_KEYS, teamLine } from "./wording.js";

const REVIEW = "Review and save";
const MENU = ["Stack", "Agents", "Skills", "Model", "Prompt", "Commands", REVIEW] as const;

type Entry = (typeof MENU)[number];

/** The whole of `agentcc edit`. Resolves to the compile's result when something was saved. */
export async function runEdit(root: string, options: ReviewOptions): Promise<JobResult | "left" | "cancelled"> {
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

async function menu(session: Session, files: DraftFiles, options: ReviewOptions): Promise<Proposal | undefined> {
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
  const screens = {
    Stack: () => stackScreen(session),
    Agents: () => agentsScreen(session),
    Skills: () => ofAgent("Whose skills?", (id) => skillScreen(session, id)),
    Model: () => ofAgent("Whose model?", (id) => modelScreen(session, id)),
    Prompt: () => ofAgent("Whose prompt?", (id) => promptScreen(session, id, files)),
    Commands: () => commandsScreen(session),
  };
  for (let start: Entry | undefined; ; ) {
    const picked: { value: Entry } | undefined = await showList({
      title: "What do you want to change?",
      keys: "↑↓ move · enter choose · esc quit",
      items: MENU.map((value) => ({ value, label: value })),
      start,
      note: (entry) => summary(session, entry),
      status: () => [teamLine(session)],
    });
    start = picked?.value ?? start;
    const next = picked ? picked.value : session.changes > 0 ? await askBeforeLeaving(session) : "leave";
    if (next === "leave" || (next === REVIEW && session.changes === 0)) return undefined;
    if (next === REVIEW) {
      const proposal = await reviewScreen(session, options);
      if (proposal) return proposal;
    } else if (next) await screens[next]();
  }
}

function summary({ preview: { project, resolution }, changes }: Session, entry: Entry): string {
  const { catalogue, config } = project;
  const overridden = Object.values(config.overrides ?? {}).filter((fields) => fields?.model).length;
  return {
    Stack: oneLine(stackOf(project) ?? "none"),
    Agents: `${resolution.chosen.length} of ${catalogue.agents.size}`,
    Skills: "of an agent, preloaded or dynamic",
    Model: `of an agent${overridden > 0 ? `; ${plural(overridden, "override")}` : ""}`,
    Prompt: "of an agent, in your editor",
    Commands: `${resolution.commands.length} of ${catalogue.commands.size}`,
    [REVIEW]: changes === 0 ? "no changes" : plural(changes, "change"),
  }[entry];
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
