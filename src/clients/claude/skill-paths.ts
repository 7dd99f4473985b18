/** A path into the project's .claude/skills/, and not into the user's or another folder's. Its group is the skill. */
export const SKILL_PATH =
  /(?:"\$\{?CLAUDE_PROJECT_DIR\}?"\/|\$\{?CLAUDE_PROJECT_DIR\}?\/|(?<![\w/.~-])(?:\.\/)?)\.claude\/skills\/([\w-]+(?:\.[\w-]+)*)/g;

/** Points the paths to any of `skills` at `root`. `inShell` spells the root where a path starts with a variable. */
export function moveSkillPaths(text: string, skills: Set<string>, root: string, inShell = root): string {
  return text.replace(SKILL_PATH, (path, id: string) => {
    if (!skills.has(id)) return path;
    return `${path.startsWith('"') ? `"${inShell}"` : path.startsWith("$") ? inShell : root}/skills/${id}`;
  });
}
