import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { describeWith, which } from "../support/needs.js";
import { repository, scratch } from "../support/project.js";

const actionlint = process.env.AGENTCC_TEST_ACTIONLINT ?? which("actionlint");
const AROUND_STEPS = "on: push\njobs:\n  recipe:\n    runs-on: ubuntu-latest\n    steps:\n";

/** Each YAML block that is a GitHub Actions workflow, or some steps of one. */
function recipes() {
  const pages = ["README.md", ...fs.readdirSync(path.join(repository, "docs")).map((name) => `docs/${name}`)];
  return pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      [...fs.readFileSync(path.join(repository, page), "utf8").matchAll(/^```ya?ml\n(.*?)^```/gms)]
        .map(([, text]) => text)
        .filter((text) => /^jobs:|^ *- (?:run|uses):/m.test(text))
        .map((text) => ({ page, text: /^jobs:/m.test(text) ? text : AROUND_STEPS + text.replace(/^(?=.)/gm, "    ") })),
    );
}

describeWith({ actionlint }, "the GitHub Actions recipes in the docs", () => {
  const lint = (input: string) =>
    spawnSync(actionlint, ["-no-color", "-"], { input, cwd: scratch(), encoding: "utf8" });

  test("pass actionlint", () => {
    const all = recipes();
    expect(all.map(({ page }) => page)).toEqual(expect.arrayContaining(["docs/testing.md", "docs/validating.md"]));
    for (const { page, text } of all) expect(lint(text), page).toMatchObject({ status: 0, stdout: "" });
    expect(lint(all[0].text.replace("runs-on", "runs-in")).status).toBe(1);
  });
});
