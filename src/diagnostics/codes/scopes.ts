import { error, fatal } from "./entry.js";

export const scopeCodes = {
  "no-package": error("An entry of `packages` matches no folder that has a `.claude-src/`."),
  "bad-package": fatal("A package is not a folder below its root in the same repository, or has packages itself."),
  "package-lock": error("A package has a `lock.yaml` of its own, which nothing reads."),
  "scope-damaged": fatal("`.agentcc-scope.json` cannot be read."),
};
