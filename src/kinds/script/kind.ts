import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import type { Cache } from "../../fs/cache.js";
import type { Artifact } from "../../output/artifact.js";
import { cachedArtifact } from "../../output/cached-artifact.js";
import { contentsOf } from "../contents.js";
import type { Kind } from "../kind.js";
import type { Script } from "./layer-scripts.js";
import { LayerScripts } from "./layer-scripts.js";

/** Every file of the project's hooks/. Those of other layers come only with what runs them. */
export const scriptKind: Kind<Script> = {
  find: (workspace, folder) =>
    folder.layer.kind === "project" ? new LayerScripts(workspace, folder).at("hooks") : { value: [], diagnostics: [] },
  check: ({ source }) => ({ value: [source.file], diagnostics: [] }),
  contents: ({ source }) => contentsOf(source),
  permissionChanges: (before) => [{ code: "update-script", says: before ? "has changed" : "is new" }],
};

/** A script byte for byte, with its mode. */
export function copyScript({ id, source }: Script, cache: Cache): Result<Artifact[]> {
  const make = (): Result<Buffer> => {
    const bytes = source.bytes();
    if (!/^#!.*(?:sh|python3?|node)\r\n/.test(bytes.toString("latin1", 0, 200)))
      return { value: bytes, diagnostics: [] };
    const message = "this script has CRLF line ends, with which Linux and macOS cannot start it";
    const help = "Save it with LF, and keep it so with `text eol=lf` in .gitattributes.";
    return {
      value: bytes,
      diagnostics: [diagnostic("script-cannot-run", message, { file: source.file, line: 1 }, help)],
    };
  };
  return cachedArtifact(cache, { path: id, origin: source.file, mode: source.mode, stamp: source.stamp, make });
}
