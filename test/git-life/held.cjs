// Preloaded into the command. The first HELD_TIMES renames to each path fail with HELD_CODE, as when Windows holds a file.
const fs = require("node:fs");

const { HELD_CODE: code, HELD_TIMES, HELD_PATH = "" } = process.env;
const { renameSync } = fs;
const tries = new Map();

fs.renameSync = (from, to) => {
  tries.set(to, (tries.get(to) ?? 0) + 1);
  if (to.includes(HELD_PATH) && tries.get(to) <= Number(HELD_TIMES))
    throw Object.assign(new Error(code), { code, syscall: "rename", path: from, dest: to });
  return renameSync(from, to);
};

require("node:module").syncBuiltinESMExports();
