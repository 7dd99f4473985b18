import { spawnSync } from "node:child_process";
import { type Files, project } from "../support/project.js";

export const WEB = "apps/web";

export const under = (dir: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${dir}/${name}`, content]));

export const prompt = (name: string, body: string, more = "") =>
  `---\nname: ${name}\ndescription: About-${name}.\n${more}---\n${body}\n`;

/** A repository with `packages: [apps/*]`. `root` and `web` are the files of two `.claude-src/` folders. */
export function monorepo(root: Files, web: Files, others: Files = {}) {
  const p = project({
    ...under(".claude-src", { ...root, "config.yaml": `packages: ["apps/*"]\n${root["config.yaml"] ?? ""}` }),
    ...under(`${WEB}/.claude-src`, { "config.yaml": "", ...web }),
    ...others,
  });
  spawnSync("git", ["init", "-q"], { cwd: p.dir, env: p.env });
  return p;
}
