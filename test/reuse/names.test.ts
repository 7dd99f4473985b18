// Whose fragment a name means, and which of a skill's templates are sources.
import { expect, test } from "vitest";
import { withAcme } from "../setup/support.js";
import { CONFIG } from "../support/agents.js";
import { project } from "../support/project.js";

const agentWith = (name: string, more = "") => `---\nname: ${name}\ndescription: D\n${more}---\n{% render "house" %}`;

test("a pack keeps its own fragment beside the project's of that name, until it is replaced on purpose", () => {
  const p = withAcme(
    {
      ".claude-src/templates/house.md.liquid": "Theirs.\n",
      ".claude-src/agents/theirs.md.liquid": agentWith("theirs", "append: house\n"),
    },
    "",
    {
      [CONFIG]: "sources: [{ url: ../acme, include: all }]",
      ".claude-src/templates/house.md.liquid": "Ours.\n",
      ".claude-src/agents/ours.md.liquid": agentWith("ours"),
    },
  );
  const words = () => {
    expect(p.json("compile").diagnostics).toEqual([]);
    return ["ours", "theirs"].map((id) => p.read(`.claude/agents/${id}.md`).match(/\w+(?=\.$)/gm));
  };
  expect(words()).toEqual([["Ours"], ["Theirs", "Theirs"]]);
  p.write({ "../acme/.claude-src/templates/house.md.liquid": "Newer.\n" });
  expect(words()).toEqual([["Ours"], ["Newer", "Newer"]]);
  p.write({ ".claude-src/agents/_templates/house.md.liquid": "All.\n" });
  expect(words()).toEqual([["All"], ["All", "All"]]);
});

test("a skill's template for another tool is copied as it is", () => {
  const post = "# {{ page.title }}\n{% include footer.html %}\n";
  const p = project({
    ".claude-src/skills/blog/SKILL.md": "---\ndescription: D\n---\nCopy a template from assets/.\n",
    ".claude-src/skills/blog/assets/post.md.liquid": post,
  });
  expect(p.json("compile").diagnostics).toEqual([]);
  expect(p.read(".claude/skills/blog/assets/post.md.liquid")).toBe(post);
});
