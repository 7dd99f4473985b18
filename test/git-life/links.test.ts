import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { shop } from "../plugin/support.js";
import { places } from "../support/project.js";

const MONEY = ".claude-src/skills/money";

function linked(link: string, target: string, script: string) {
  const p = shop("", { [`${MONEY}/lib/t.js`]: `#!/usr/bin/env node\n${script}\n`, [`${MONEY}/lib/sum.js`]: "" });
  fs.mkdirSync(path.dirname(p.path(`${MONEY}/${link}`)), { recursive: true });
  fs.symlinkSync(target, p.path(`${MONEY}/${link}`));
  return p;
}

test.each([["compile"], ["plugin", "build"]])("%s warns of a link whose copy would not run", (...command) => {
  const p = linked("bin/t", "../lib/t.js", 'require("./sum.js");');
  expect(places(p.json(...command))).toEqual([`link-flattened ${MONEY}/bin/t`]);
});

test.each([
  ["needs no other file", "bin/t", "../lib/t.js", "console.log(1);"],
  ["stays in its folder", "lib/t", "t.js", 'require("./sum.js");'],
  ["is copied with its folder", "bin", "lib", 'require("./sum.js");'],
])("a linked script that %s raises nothing", (_, link, target, script) => {
  expect(linked(link, target, script).json("compile")).toMatchObject({ status: 0, diagnostics: [] });
});

test.each([
  ["t.js", 'require("./sum.js");'],
  ["t.py", "import helper"],
])("a link to %s needs no shebang or extension to be warned of", (name, script) => {
  const p = linked("bin/t", `../lib/${name}`, "");
  p.write({ [`${MONEY}/lib/${name}`]: script, [`${MONEY}/lib/helper.py`]: "" });
  expect(places(p.json("compile"))).toEqual([`link-flattened ${MONEY}/bin/t`]);
});
