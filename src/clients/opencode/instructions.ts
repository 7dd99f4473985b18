import { posix } from "node:path";
import { textArtifact } from "../../output/artifact.js";
import { generatedIn } from "../../output/manifest.js";
import { CLAUDE_FOLDER } from "../claude/facts.js";
import type { Setup, StandingText, Translated } from "../other-client.js";
import { blockEntry, lostImports, ownText } from "../portable/standing-text.js";
import { configEntries, usersConfigs } from "./config.js";

// OpenCode falls back on the user's CLAUDE.md only while there is no AGENTS.md, so writing one must not switch it off.

/** In the order that it tries them. */
const FALLBACKS = ["CLAUDE.md", "CONTEXT.md"];

const COPY = "own-instructions";

export function emitInstructions(instructions: StandingText | undefined, setup: Setup): Translated[] {
  if (!instructions) return [];
  return [...lostImports(instructions), ...(setup.scope.type === "user" ? keepUsers(setup) : keepProjects(setup))];
}

/** A copy, since `instructions` of one user-wide config replaces that of another. */
function keepUsers({ disk, dir }: Setup): Translated[] {
  const origin = `${CLAUDE_FOLDER}/CLAUDE.md`;
  const isLink = disk.stat(origin) && disk.real(origin) === disk.real(`${dir}/AGENTS.md`);
  if (isLink || ownText(disk, `${dir}/AGENTS.md`) !== "" || generatedIn(disk, CLAUDE_FOLDER)(origin)) return [];
  const text = ownText(disk, origin);
  return text === "" ? [] : [blockEntry("AGENTS.md", { text: `${text}\n`, origin }, COPY)];
}

function keepProjects(setup: Setup): Translated[] {
  const { disk, dir, scope, withClaude, instructionsAt } = setup;
  const levels = scope.type === "package" ? [".", scope.toRoot] : ["."];
  const written = (name: string): string[] =>
    levels.map((level) => posix.join(level, name)).filter((file) => ownText(disk, file) !== "");
  if (written("AGENTS.md").length > 0) return [];
  const [origin] = FALLBACKS.flatMap(written);
  if (origin === undefined) return [];
  const name = posix.basename(origin);
  if (usersConfigs(setup).some(({ own }) => [own.instructions].flat().includes(name))) return [];

  const load = (value: string): Translated[] =>
    configEntries({ type: "member", keys: ["instructions"], value, origin, place: () => ({ file: origin }) }, setup);
  // A name is looked for in every folder from the start up to the root.
  if (name !== "CLAUDE.md" || !withClaude || instructionsAt !== "root") return load(name);
  // That file also holds Claude Code's copy of what is in AGENTS.md.
  if (origin !== name) return [];
  return [textArtifact(`${COPY}.md`, `${ownText(disk, origin)}\n`, origin), ...load(`${dir}/${COPY}.md`)];
}
