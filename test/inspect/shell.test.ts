import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { agent, CONFIG } from "../support/agents.js";
import { describeWith, which } from "../support/needs.js";
import { bin, project, repository, writeFiles } from "../support/project.js";
import { terminal } from "../support/terminal.js";
import { ACME } from "./setup.js";

/** A project with a C file, and agentcc on its PATH. */
function workshop() {
  const p = project({
    ...agent("quality"),
    ...ACME,
    ".claude-src/commands/db/reset.md": "Reset.",
    ".claude-src/skills/a;b.md": "Text.",
    "specs/workflows/notes.md": "",
    "hello.c": '#include <stdio.h>\nint main(void) { printf("hello %d\\n", N); }\n',
  });
  writeFiles(p.home, { "bin/agentcc": `#!/bin/sh\nexec "${process.execPath}" "${bin}" "$@"\n` });
  fs.chmodSync(path.join(p.home, "bin/agentcc"), 0o755);
  p.env.PATH = `${p.home}/bin${path.delimiter}${p.env.PATH}`;
  return p;
}

test.each([
  ["cc pl", ["plugin"]],
  ["cc -C . plugin ", ["build"]],
  ["cc plugin build --stack n", ["nextjs", "node-api"]],
  ["cc compile quality --d", ["--dry-run", "--diff"]],
  ["cc compile tester q", ["quality"]],
  ["cc list s", ["skills", "stacks", "settings"]],
  ["cc explain s", ["security-reviewer", "skill", "stack", "settings"]],
  ["cc explain rule ", ["api:errors", "tone"]],
  ["cc add settings a", ["acme:hooks", "acme:settings"]],
  ["cc remove mcp ", ["db", "from-git", "tracker"]],
  ["cc eject output-style ", ["terse"]],
  ["cc eject skill a", ["accessibility"]],
  ["cc eject template workflow/n", ["workflow/node-stub"]],
  ["cc workflow run ", ["notes"]],
  ["cc new agent ", []],
  ["cc compile --output ", []],
])("%j completes to %j", (line, words) => {
  const p = workshop();
  // A git source is never fetched, so only what the config says of it is known.
  p.write({ [CONFIG]: "sources: [acme, file:///no/such.git]\ninclude: { mcp: [from-git] }\n" });
  const { stdout } = p.run("shell-init", "--complete", `${line}=`);
  expect(stdout.match(/^[^\t\n]+/gm) ?? []).toEqual(words);
});

const SH = 'eval "$(agentcc shell-init)"';

// Each set-up first gives the C compiler a completion of its own, and loads ours twice.
const SHELLS = {
  bash: {
    start: ["bash", "--norc"],
    load: SH,
    before: '_c() { COMPREPLY=($(compgen -W -fown-flag -- "$2")); }; complete -F _c cc',
  },
  zsh: {
    start: ["zsh", "-f"],
    load: SH,
    before: "autoload -U compinit; compinit -u -D; _c() { compadd -- -fown-flag; _files }; compdef _c cc",
  },
  fish: {
    start: ["fish", "--no-config"],
    load: "agentcc shell-init fish | source",
    before: "complete -c cc -o fown-flag",
  },
};

const BOTH = "cc compile quality -q && cc hello.c -DN=7 -o hello && ./hello && cc --version && cc && cc missing.c";

function expectBoth(start: string[], load: string) {
  const p = workshop();
  const [shell, ...flags] = start;
  const { status, stdout, stderr } = spawnSync(shell, [...flags, "-c", `${load}; ${BOTH}`], {
    cwd: p.dir,
    env: p.env,
    encoding: "utf8",
  });
  expect(stdout, stderr).toMatch(/^hello 7\n.*(?:cc \(|clang).*Usage: agentcc/s);
  expect([status, p.exists(".claude/agents/quality.md")]).toEqual([1, true]);
  expect(stderr).toContain("missing.c");
}

for (const [name, { start, load, before }] of Object.entries(SHELLS)) {
  describeWith({ [name]: which(name), "a C compiler": which("cc"), tmux: which("tmux") }, name, () => {
    test("cc compiles both prompts and C", () => expectBoth(start, load));

    test("Tab completes agentcc's words, and the C compiler's", async () => {
      const { see, press } = terminal(workshop(), start);
      press(`${before}; ${load}; ${load}; echo ready$HOME`, "Enter");
      await see("ready/");
      for (const [typed, completed] of [
        ["cc expl", "cc explain"],
        ["cc explain qual", "cc explain quality"],
        ["agentcc eject command db:r", "agentcc eject command db:reset"],
        ["cc compile -o spe", "cc compile -o specs/"],
        ["cc hello", "cc hello.c"],
        ["cc -g -fown", "cc -g -fown-flag"],
      ]) {
        press("C-u", typed, "Tab");
        await see(completed);
      }
    });
  });
}

const pwsh = process.env.AGENTCC_TEST_PWSH ?? which("pwsh");

describeWith({ PowerShell: pwsh, "a C compiler": which("cc") }, "PowerShell", () => {
  const load = "agentcc shell-init powershell | Out-String | Invoke-Expression";
  const quiet = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
  const inPowerShell = (p, script: string) =>
    spawnSync(pwsh as string, ["-NoProfile", "-c", `${load}; ${load}; ${script}`], {
      cwd: p.dir,
      env: { ...p.env, ...quiet },
      encoding: "utf8",
    });

  test("cc compiles both prompts and C, and a failure of either stops a chain", () => {
    const p = workshop();
    const { stdout, stderr } = inPowerShell(
      p,
      `cc compile quality -q && cc hello.c -DN=7 -o hello && ./hello
      cc compile nobody && "went on"; "agentcc $LASTEXITCODE"
      cc missing.c || "C $LASTEXITCODE"`,
    );
    expect(stdout, stderr).toBe("hello 7\nagentcc 1\nC 1\n");
    expect(p.exists(".claude/agents/quality.md")).toBe(true);
  });

  test("cc is found in a folder whose name PowerShell would read as code", () => {
    const p = workshop();
    const copy = path.join(p.home, "it's ‘ż’ $HOME");
    fs.cpSync(path.dirname(bin), path.join(copy, "dist"), {
      recursive: true,
      filter: (file) => !/bytecode|types$/.test(file),
    });
    fs.copyFileSync(path.join(repository, "package.json"), path.join(copy, "package.json"));
    fs.rmSync(path.join(p.home, "bin/agentcc"));
    fs.symlinkSync(path.join(copy, "dist/agentcc.cjs"), path.join(p.home, "bin/agentcc"));
    const { stdout, stderr } = inPowerShell(p, "cc --help");
    expect(stdout, stderr).toContain("Usage: agentcc");
  });

  test("Tab completes agentcc's words, and files for the C compiler", () => {
    const lines = ["cc expl", "cc explain qual", "agentcc eject command db:r", "cc hello"].map((line) => `'${line}'`);
    const script = `${lines} | ForEach-Object { (TabExpansion2 $_ $_.Length).CompletionMatches.CompletionText }`;
    const { stdout, stderr } = inPowerShell(workshop(), script);
    expect(stdout, stderr).toBe("explain\nquality\ndb:reset\n./hello.c\n");
  });
});
