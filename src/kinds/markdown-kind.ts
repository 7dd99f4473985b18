// All that a kind needs when each of its sources is one Markdown file that is copied as it is.

import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import type { Locate } from "../diagnostics/position.js";
import { Collector, type Result } from "../diagnostics/result.js";
import { isLiquid } from "../fs/source-file.js";
import type { Workspace } from "../fs/workspace.js";
import type { Artifact } from "../output/artifact.js";
import { cachedArtifact } from "../output/cached-artifact.js";
import { textField } from "../syntax/fields.js";
import { type Markdown, parseMarkdown, readMarkdown } from "../syntax/frontmatter.js";
import { renderedBytes } from "../syntax/liquid/keep-encoding.js";
import { checkCopiedFile } from "./checks/copied-file.js";
import { contentsOf } from "./contents.js";
import { copyTo } from "./copy.js";
import type { Definition } from "./definition.js";
import { checkId } from "./ids.js";
import type { Kind } from "./kind.js";
import { isIgnored, type LayerFolder, listKindFolder, looksLikePrompt } from "./layer.js";
import { withoutPluginRoot } from "./plugin-root.js";
import { asUtf8, placesFor, type RenderContext } from "./render-context.js";

type Check = (markdown: Markdown, options?: { locate: Locate; keepDelimiters: boolean }) => Diagnostic[];

interface Options extends Pick<Kind, "permissionChanges" | "optionalInSources"> {
  name: string;
  folder: string;
  /** The text of a new one. */
  starterText(): string;
  /** Default: the checks of frontmatter and text that hold for any file. */
  check?: Check;
}

export interface MarkdownKind extends Kind {
  folder: string;
  /** The checked file at `path`. A `.md.liquid` source is rendered first. */
  render(definition: Definition, path: string, context: RenderContext): Result<Artifact[]>;
}

const EXTENSION = /\.md(?:\.liquid)?$/;

/** The sources are `FOLDER/[group/]NAME.md`, or `.md.liquid`. One in a group has the id `group:name`. */
export function markdownKind({ name, folder, starterText, check = checkCopiedFile, ...rest }: Options): MarkdownKind {
  return {
    folder,
    ...rest,
    find: (workspace, layer) => findFiles(workspace, layer, name, folder),
    normalizeId: (typed) => typed.replaceAll("/", ":"),
    describe: ({ source }) => textField(readMarkdown(source).fields?.description),
    check: ({ source }) => ({ value: [source.file], diagnostics: isLiquid(source) ? [] : check(readMarkdown(source)) }),
    contents: ({ source }) => contentsOf(source),
    copies: ({ id, source }) => [copyTo(`${markdownPath(folder, id)}${isLiquid(source) ? ".liquid" : ""}`, source)],
    starter(typed) {
      const names = typed.split(/[:/]/);
      const id = names.join(":");
      const path = markdownPath(folder, id);
      return { id, names, path, files: { [path]: starterText() } };
    },
    render({ source, diagnostics }, path, { cache, renderer, shared, stamp }) {
      const liquid = isLiquid(source);
      const make = (): Result<Buffer> => {
        const text = renderer.markdown(source, shared);
        const markdown = parseMarkdown(source.file, text);
        const locate = placesFor(renderer, source, markdown.body, markdown.bodyLine);
        const value = liquid ? renderedBytes(source, text) : asUtf8(source);
        return { value, diagnostics: check(markdown, { locate, keepDelimiters: liquid }) };
      };
      const recipe = { path, origin: source.file, stamp: liquid ? `${source.stamp} ${stamp}` : source.stamp, make };
      const found = new Collector();
      found.add(diagnostics);
      return found.result(found.take(cachedArtifact(cache, recipe)));
    },
  };
}

export function markdownPath(folder: string, id: string): string {
  return `${folder}/${id.replaceAll(":", "/")}.md`;
}

function findFiles(workspace: Workspace, layerFolder: LayerFolder, kind: string, folder: string): Result<Definition[]> {
  const { layer } = layerFolder;
  const { dir, files, diagnostics } = listKindFolder(workspace, layerFolder, folder);
  const definitions: Definition[] = [];
  for (const path of files.filter((file) => !isIgnored(file))) {
    const file = `${dir}/${path}`;
    if (EXTENSION.test(path)) {
      const source = withoutPluginRoot(workspace.disk.open(file), layerFolder);
      const names = path.replace(EXTENSION, "").split("/");
      const problems = names.flatMap((name) => checkId(name, () => source));
      definitions.push({ id: names.join(":"), layer, source, diagnostics: problems });
    } else if (layer.kind === "project" && looksLikePrompt(path)) {
      const help = "Name it NAME.md or NAME.md.liquid.";
      diagnostics.push(
        diagnostic("unused-file", `this file is not ${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind}`, { file }, help),
      );
    }
  }
  return { value: definitions, diagnostics };
}
