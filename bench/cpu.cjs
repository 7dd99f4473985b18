// Preloaded by `cpuTime`: prints the processor time that the process took, in milliseconds.
process.on("exit", () => {
  const { user, system } = process.cpuUsage();
  require("node:fs").writeSync(2, `\n${Math.round((user + system) / 1000)}`);
});
