import { error, fatal, warning } from "./entry.js";

export const scopeCodes = {
  "no-package": error("An entry of `packages` matches no folder that has a `.claude-src/`."),
  "bad-package": fatal("A package is not a folder below its root in the same repository, or has packages itself."),
  "package-lock": error("A package has a `lock.yaml` of its own, which nothing reads."),
  "root-lifted": warning("A package's own agent or setting takes the place of a stricter one of its root."),
  "root-only": warning("A package overrides or excludes something that the client gets from the root."),
  "scope-damaged": fatal("`.agentcc-scope.json` cannot be read."),
};
