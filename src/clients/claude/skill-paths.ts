/** A path into the project's .claude/skills/, and not into the user's or another folder's. Its group is the skill. */
export const SKILL_PATH =
  /(?:"\$\{?CLAUDE_PROJECT_DIR\}?"\/|\$\{?CLAUDE_PROJECT_DIR\}?\/|(?<![\w/.~-])(?:\.\/)?)\.claude\/skills\/([\w-]+(?:\.[\w-]+)*)/g;

/** Points the paths to any of `skills` at `root`. `quoted` spells it within quotes, where a shell would not expand `~`. */
export function moveSkillPaths(text: string, skills: Set<string>, root: string, quoted = root): string {
  return text.replace(SKILL_PATH, (path, id: string, at: number) => {
    if (!skills.has(id)) return path;
    return `${path.startsWith('"') ? `"${quoted}"` : path.startsWith("$") || /["']/.test(text[at - 1] ?? "") ? quoted : root}/skills/${id}`;
  });
}
