import { CLAUDE_FOLDER } from "../clients/claude/facts.js";
import type { Output } from "../clients/client.js";
import type { ClientOutput, FolderContext, Loss, OtherClient } from "../clients/other-client.js";
import {
  besideAgentsMd,
  checkKeptFrom,
  checkLinkedInstructions,
  checkSameText,
} from "../clients/portable/beside-claude.js";
import { reportLosses } from "../clients/portable/losses.js";
import { blockEntry, joinPassages, standingText, twinsOfAgentsMd } from "../clients/portable/standing-text.js";
import { isAlwaysOn, type Translation, translate } from "../clients/portable/translate.js";
import { AGENTS_FOLDER, clientFolder, OTHER_CLIENTS } from "../clients/registry.js";
import type { Result } from "../diagnostics/result.js";
import { Collector } from "../diagnostics/result.js";
import type { Entry } from "../output/entries/entry.js";
import { clientsOf } from "../project/config.js";
import type { Project } from "../project/load.js";
import { parseMarkdown } from "../syntax/frontmatter.js";
import type { Build } from "./build.js";
import { Renderings } from "./renderings.js";

// A project's build for all of its clients. Claude Code's comes first, since its checks are those of the sources.

export interface ClientsBuild {
  /** What goes in `.claude/`. Without Claude Code, that is what the others use of it, such as scripts. */
  claude: Output[];
  others: ClientOutput[];
  /** What each of the others was given. */
  shares: Pick<Translation, "setup" | "passages">[];
}

/** `built` is the project's whole build for Claude Code, in its usual folder. `personal` are sources that git ignores. */
export async function buildClients(
  project: Project,
  built: Build,
  personal = new Set<string>(),
): Promise<Result<ClientsBuild>> {
  const found = new Collector();
  const context = built.context as FolderContext;
  const { scope, disk } = context;
  const clients = clientsOf(project.config);
  const rows = OTHER_CLIENTS.filter(({ id }) => clients.includes(id));
  const loaded = await Promise.all(
    rows.map(async (row) => ({ id: row.id, dir: clientFolder(disk, row), client: await row.load() })),
  );
  const renderings = new Renderings(project, built);

  const shares = loaded.map(({ id, dir, client }) => {
    const { rendering, values } = renderings.of(id, dir, client);
    const entries = entriesFor(built, client);
    const request = {
      id,
      client,
      clients,
      dir,
      rendering,
      values,
      entries,
      personal,
    };
    if (clients.includes("claude") && scope.type !== "user")
      found.add(checkKeptFrom(id, client, values, built.outputs));
    return { id, client, ...found.take(translate(request)) };
  });
  found.add(renderings.diagnostics);

  // In a project they all read AGENTS.md. It gets what any of them is to have, so that none misses a rule.
  const inProject = scope.type !== "user";
  const shared = joinPassages(shares.map(({ passages }) => passages));
  const block = inProject ? standingText(shared, ".") : undefined;
  const blocks = block ? ["AGENTS.md", ...twinsOfAgentsMd(disk)].map((file) => blockEntry(`../${file}`, block)) : [];
  const others = shares.flatMap(({ id, client, outputs, passages, withStandingText }) => {
    const own = found.take(withStandingText(inProject ? block : standingText(passages, CLAUDE_FOLDER)));
    const inAgentsMd = block ? [{ ...own, dir: AGENTS_FOLDER, artifacts: [], entries: blocks, losses: [] }] : [];
    const all = [...outputs, ...inAgentsMd, { ...own, losses: [...own.losses, ...missedOfRoot(built, client)] }];
    found.add(
      inProject ? checkSameText([id, passages], shared) : [],
      reportLosses(
        id,
        all.flatMap(({ losses }) => losses),
      ),
    );
    return all;
  });

  const usesMcpJson = inProject && loaded.some(({ client }) => client.readsMcpJson);
  const claude = !clients.includes("claude")
    ? built.outputs.filter(({ kind }) => kind === "script" || (kind === "mcp" && usesMcpJson))
    : inProject && shares.length > 0
      ? found.take(besideAgentsMd(context, built.outputs, shared))
      : built.outputs;
  if (inProject) for (const { client } of loaded) found.add(client.checkOverlap?.(context, claude, others) ?? []);
  found.add(checkLinkedInstructions(context, claude, others));
  // Through a link, the others' copy of a skill is Claude Code's too.
  const linked = new Set(others.flatMap(({ kind, id, dir }) => (kind === "skill" && dir === scope.dir ? id : [])));
  return found.result({ claude: claude.filter(({ kind, id }) => kind !== "skill" || !linked.has(id)), others, shares });
}

/** In a package, the root's settings are only for a client that does not load them by itself. */
function entriesFor({ outputs, resolution }: Build, { missesRoot }: OtherClient): Entry[] {
  const own = new Set([...resolution.settings, ...resolution.mcp].map(({ id }) => id));
  return outputs.flatMap(({ kind, id, entries }) =>
    kind !== "instructions" && (missesRoot || own.has(id)) ? entries : [],
  );
}

function missedOfRoot({ context: { root, values }, outputs }: Build, { missesRoot }: OtherClient): Loss[] {
  if (!root || !missesRoot) return [];
  const others = (["agents", "skills", "commands", "mcp"] as const).flatMap((key) => {
    const own = new Set(values[key].map(({ id }) => id));
    return root.context.values[key].filter(({ id }) => !own.has(id));
  });
  // An always-on rule is in the root's AGENTS.md, which it does find.
  const ownRules = new Set(outputs.flatMap(({ kind, id }) => (kind === "rule" ? id : [])));
  const rules = root.outputs.filter(({ kind, id, artifacts: [file] }) => {
    if (kind !== "rule" || !file || ownRules.has(id)) return false;
    return !isAlwaysOn(parseMarkdown(file.origin, file.content().toString()).fields ?? {});
  });
  const lost = "what only the root has, when started in this package";
  return [...others, ...rules].map(({ id }) => ({ lost, of: id, place: () => ({}) }));
}
