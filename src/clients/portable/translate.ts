import { posix } from "node:path";
import type { Result } from "../../diagnostics/result.js";
import { attempt, Collector } from "../../diagnostics/result.js";
import type { Values } from "../../kinds/catalogue.js";
import { EMITTED_KINDS } from "../../kinds/catalogue.js";
import { rulePatterns } from "../../kinds/checks/rule.js";
import type { ClientId } from "../../kinds/client-fields.js";
import { commandKind } from "../../kinds/command.js";
import type { Definition } from "../../kinds/definition.js";
import { INSTRUCTIONS_ID, renderInstructions } from "../../kinds/instructions.js";
import { markdownPath } from "../../kinds/markdown-kind.js";
import type { KindName } from "../../kinds/registry.js";
import { nounOf } from "../../kinds/registry.js";
import { ruleKind } from "../../kinds/rule.js";
import type { Artifact } from "../../output/artifact.js";
import { textArtifact } from "../../output/artifact.js";
import type { Entry } from "../../output/entries/entry.js";
import { isEntry } from "../../output/entries/entry.js";
import type { Fields } from "../../syntax/fields.js";
import { CLAUDE_FOLDER } from "../claude/facts.js";
import { withoutRootParts } from "../claude/package/inherit.js";
import type { EmitContext } from "../client.js";
import type { ClientOutput, Loss, OtherClient, Prompt, Setup, StandingText, Translated } from "../other-client.js";
import { isLoss } from "./losses.js";
import type { Mover, SharedPrompt } from "./prompts.js";
import { promptFor } from "./prompts.js";
import type { Rendering } from "./render.js";
import { splitEntries } from "./settings.js";
import { lostInSkill, skillFiles, skillName } from "./skill-files.js";
import type { Passage } from "./standing-text.js";
import { blockEntry } from "./standing-text.js";

/** One client's share of a build. */
export interface Translation {
  outputs: ClientOutput[];
  /** What it was given. */
  setup: Setup;
  /** Its instructions and always-on rules. */
  passages: Passage[];
  /** Its outputs for the text that it gets in the end, which in a project it shares with the others. */
  withStandingText(text: StandingText | undefined): Result<ClientOutput>;
}

export interface TranslateRequest {
  id: ClientId;
  client: OtherClient;
  clients: ClientId[];
  dir: string;
  rendering: Rendering;
  /** Less what is kept from this client. */
  values: Values;
  /** Claude Code's settings and servers. */
  entries: Entry[];
  /** The sources that other clones do not have, and that therefore stay out of AGENTS.md. */
  personal: Set<string>;
}

/** Any other kind is Claude Code's alone, and is reported as left out. */
const TRANSLATED: KindName[] = ["agent", "skill", "command", "rule", "settings", "mcp", "script", "instructions"];

/** Has a client emit each of a build's values. */
export function translate(request: TranslateRequest): Result<Translation> {
  const { id, client, clients, dir, rendering, values, entries, personal } = request;
  const { context, homes } = rendering;
  const { disk, cache, scope, instructionsAt } = context;
  const found = new Collector();
  const withClaude = clients.includes("claude");
  const prompts = (shared: (SharedPrompt | undefined)[]): Prompt[] =>
    shared.flatMap((one) => (one ? promptFor(id, one, cache, withClaude) : []));
  const output = (kind: KindName, name: string, emit: () => Translated[], folder = dir): Result<ClientOutput> => {
    const { value: all = [], diagnostics } = attempt(emit);
    const made = all.filter((one): one is Artifact | Entry => !isLoss(one));
    const artifacts = made.filter((one): one is Artifact => !isEntry(one));
    const value = {
      client: id,
      kind,
      id: name,
      dir: folder,
      artifacts,
      entries: made.filter(isEntry),
      losses: all.filter(isLoss),
    };
    return { value, diagnostics };
  };

  const skills = values.skills.flatMap((skill) => {
    const { prompt: shared, copies = [] } = (skill.definition.plugin ? undefined : rendering.skill(skill)) ?? {};
    return prompts([shared]).map((prompt) => ({ skill, prompt, copies, extras: [] as Artifact[] }));
  });
  const { hooks, permissions, servers, losses } = splitEntries(entries, homes);
  const setup: Setup = {
    ...{ disk, cache, client: id, clients, scope, withClaude, instructionsAt, dir, servers, permissions },
    rootPermissions: splitEntries(context.root?.outputs.flatMap((one) => one.entries) ?? [], homes).permissions,
    agents: values.agents.flatMap((agent) => {
      const shared = rendering.agent(agent);
      return shared ? Object.assign(promptFor(id, shared, cache, withClaude), { facts: shared.facts }) : [];
    }),
    commands: prompts(values.commands.map((command) => rendering.markdown(commandKind, command))),
    skills: skills.map(({ skill, prompt, extras }) => ({
      ...prompt,
      name: skillName(skill),
      addFile(path, text) {
        const isAdded = !skill.definition.files.has(path);
        if (isAdded) extras.push(textArtifact(`skills/${skill.id}/${path}`, text, prompt.origin));
        return isAdded;
      },
    })),
  };
  const rules = prompts(values.rules.map((rule) => rendering.markdown(ruleKind, rule)));
  const [alwaysOn = [], withPaths = []] = [true, false].map((wanted) =>
    rules.filter(({ fields }) => isAlwaysOn(fields) === wanted),
  );
  const isShared = ({ origin }: Prompt): boolean => scope.type === "user" || !personal.has(origin);
  const lose = (kind: KindName, lost: string, { id: of, source }: Definition): Result<ClientOutput> =>
    output(kind, of, () => [{ lost, of, place: () => ({ file: source.file }) }]);

  const outputs = [
    ...setup.agents.map((agent) => output("agent", agent.id, () => client.emitAgent(agent, setup))),
    ...setup.skills.map((skill) => output("skill", skill.id, () => client.emitSkill(skill, setup))),
    ...skills.map(({ skill, prompt, copies, extras }) => {
      const files = (): Translated[] => [
        ...skillFiles(skill, prompt, copies, homes.folderOf(skill.id), homes, cache),
        ...extras,
        ...lostInSkill(prompt),
      ];
      // A hand-written skill that is in that very folder is not copied onto itself.
      const staysPut = skill.definition.layer.kind === "hand-written" && homes.dirOf(skill.id) === scope.dir;
      return output("skill", skill.id, () => (staysPut ? [] : files()), homes.dirOf(skill.id));
    }),
    ...values.skills.flatMap(({ definition }) =>
      definition.plugin ? lose("skill", "skills of Claude Code's plugins", definition) : [],
    ),
    ...setup.commands.map((command) => output("command", command.id, () => client.emitCommand(command, setup))),
    ...withPaths.map((rule) =>
      output("rule", rule.id, () => client.emitPathRule(rule, rulePatterns(rule.fields), setup)),
    ),
    ...alwaysOn.flatMap((rule) =>
      isShared(rule)
        ? []
        : output("rule", rule.id, () => [
            { lost: "rules that git ignores", of: rule.id, place: () => ({ file: rule.origin }) },
          ]),
    ),
    ...EMITTED_KINDS.flatMap(({ name, key }) =>
      TRANSLATED.includes(name) ? [] : (values[key] as Definition[]).map((one) => lose(name, `${nounOf(name)}s`, one)),
    ),
    ...servers.map((server) => output("mcp", server.id, () => client.emitServer(server, setup))),
    output("settings", "hooks", () => (hooks.length > 0 ? client.emitHooks(hooks, setup) : [])),
    output("settings", "permissions", () => [
      ...(permissions.length > 0 ? client.emitPermissions(permissions, setup) : []),
      ...losses,
    ]),
  ].map((result) => found.take(result));

  const passages = [
    ...found.take(instructionPassages(values, context, rendering.name, homes)),
    ...alwaysOn.filter(isShared).map(rulePassage),
  ];
  const withStandingText: Translation["withStandingText"] = (text) =>
    output("instructions", INSTRUCTIONS_ID, () => {
      const own = client.emitInstructions(text, setup);
      if (!text || scope.type !== "user") return own;
      const lost: Loss = {
        lost: "user-wide instructions and always-on rules",
        of: text.origin,
        place: () => ({ file: text.origin }),
      };
      return [client.userInstructions ? blockEntry(client.userInstructions, text) : lost, ...own];
    });
  return found.result({ outputs, setup, passages, withStandingText });
}

export function isAlwaysOn(fields: Fields): boolean {
  const patterns = rulePatterns(fields);
  return patterns.length === 0 || patterns.includes("**");
}

export function rulePassage({ id, origin, body }: Pick<Prompt, "id" | "origin" | "body">): Passage {
  const from = posix.dirname(`${CLAUDE_FOLDER}/${markdownPath(ruleKind.folder, id)}`);
  return { kind: "rule", id, text: body(), origin, from };
}

/** In a package, less the parts that the root has. */
export function instructionPassages(
  values: Values,
  context: EmitContext,
  name: string,
  { move }: Pick<Mover, "move">,
): Result<Passage[]> {
  const found = new Collector();
  const { emit } = withoutRootParts(
    { paths: /^/, emit: (one) => renderInstructions(one, `${name}/CLAUDE.md`, context) },
    context,
  );
  const passages = values.instructions
    .flatMap((instructions) => found.take(emit(instructions)))
    .map(
      ({ origin, content }): Passage => ({
        kind: "instructions",
        id: INSTRUCTIONS_ID,
        text: move(content().toString()),
        origin,
        from: CLAUDE_FOLDER,
      }),
    );
  return found.result(passages);
}
