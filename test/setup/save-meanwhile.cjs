// Preloaded into the command. It saves settings.json as the client might, just after the compile has staged its own.
const fs = require("node:fs");

const { writeFileSync } = fs;
fs.writeFileSync = (file, ...rest) => {
  writeFileSync(file, ...rest);
  if (String(file).endsWith(".settings.json.agentcc~")) writeFileSync(".claude/settings.json", '{"model": "saved"}');
};
require("node:module").syncBuiltinESMExports();
