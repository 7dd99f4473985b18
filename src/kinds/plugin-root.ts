// Claude Code fills in CLAUDE_PLUGIN_ROOT only in the prompts of an installed plugin. When the plugin is a source, its
// files land in `.claude/`, so that is written in its place.

import { lazy } from "../fs/cache.js";
import type { SourceFile } from "../fs/source-file.js";
import type { LayerFolder } from "./layer.js";
import { stampOfText } from "./render-context.js";

/** Only at the start of a path. The whole plugin is nowhere in a project, and a prompt may just speak of the variable. */
const ROOT = /\$(?:\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT)(?="?\/[\p{L}\p{N}_.@+-])/gu;

/** An agent, a command or a SKILL.md of `folder`, as it must read in a project. */
export function withoutPluginRoot(source: SourceFile, folder: LayerFolder): SourceFile {
  if (!folder.pluginPaths) return source;
  const text = lazy(() => {
    const original = source.text();
    const head = /^---\n.*?\n---/s.exec(original)?.[0] ?? "";
    // A hook runs in whichever folder the session is in by then.
    const inHooks = head.replace(/^[ \t-]+command:.*/gm, (line) =>
      line.replace(ROOT, `\${CLAUDE_PROJECT_DIR}/.claude`),
    );
    return (inHooks + original.slice(head.length)).replace(ROOT, ".claude");
  });
  const bytes = (): Buffer => (text() === source.text() ? source.bytes() : Buffer.from(text()));
  return { file: source.file, mode: source.mode, stamp: stampOfText(`${source.stamp} in a plugin`), text, bytes };
}
