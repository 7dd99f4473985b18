// Preloaded into the command. It can log each file that is read, or kill the process at its nth change to the disk.
const fs = require("node:fs");

const { TRACE_READS, TRACE_KILL_AT } = process.env;
const { openSync, writeSync } = fs;

function before(name, action) {
  const original = fs[name];
  fs[name] = (...args) => {
    action(...args);
    return original(...args);
  };
}

if (TRACE_READS) {
  const log = openSync(TRACE_READS, "w");
  for (const name of ["readFileSync", "openSync"]) before(name, (file) => writeSync(log, `${file}\n`));
}

if (TRACE_KILL_AT) {
  let changes = 0;
  const count = () => {
    if (++changes === Number(TRACE_KILL_AT)) process.kill(process.pid, "SIGKILL");
  };
  for (const name of ["mkdir", "rename", "rm", "rmdir", "unlink", "chmod", "copyFile", "writeFile"])
    before(`${name}Sync`, count);
  // A second point for each write: the file exists, and is still empty.
  before("writeFileSync", (file) => {
    if (changes + 1 === Number(TRACE_KILL_AT)) fs.closeSync(openSync(file, "w"));
    count();
  });
  process.on("exit", () => writeSync(2, `changes: ${changes}`));
}

require("node:module").syncBuiltinESMExports();
