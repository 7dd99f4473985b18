/** How often a property or a fault is tried: `full` times in CI, and a fifth of that by default. */
export function repeats(full: number) {
  return process.env.AGENTCC_TEST_FULL ? full : Math.ceil(full / 5);
}
