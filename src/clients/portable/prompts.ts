import { orFail, resultOf } from "../../diagnostics/result.js";
import type { Cache } from "../../fs/cache.js";
import { cached, lazy } from "../../fs/cache.js";
import { sha256 } from "../../fs/hash.js";
import { placeOfTextIn, type SourceFile } from "../../fs/source-file.js";
import { decode } from "../../fs/text.js";
import type { ClientFields, ClientId } from "../../kinds/client-fields.js";
import { mergeClientFields } from "../../kinds/client-fields.js";
import type { Artifact } from "../../output/artifact.js";
import type { Content } from "../../output/cached-artifact.js";
import { cachedArtifact } from "../../output/cached-artifact.js";
import type { Fields } from "../../syntax/fields.js";
import { textField } from "../../syntax/fields.js";
import { formatFrontmatter } from "../../syntax/format-frontmatter.js";
import { parseMarkdown, placesIn } from "../../syntax/frontmatter.js";
import type { Prompt } from "../other-client.js";
import { tidyBody, type Wrapping, wrapBody } from "./body.js";

/** The rendered file that a prompt is read from. */
interface Rendered {
  id: string;
  artifact: Artifact;
  source: SourceFile;
}

/** A prompt, less what depends on the client. It is parsed once, however many clients share it. */
export type SharedPrompt = Omit<Prompt, "native" | "file" | "wrapped" | "inClaudes"> & {
  /** Changes whenever its fields or its body do. */
  hash: string;
  clients: ClientFields;
  mover: Mover;
  /** The files that were wrapped around it, by their stamps. Most clients want the very same one of a skill. */
  files: Map<string, Artifact>;
  bodyBytes(): Buffer;
};

export interface WrappedArtifact extends Artifact {
  /** What an edit of the body needs, to make this file again. */
  wrapped?: { wrapping: Wrapping; prompt: SharedPrompt };
}

/** `move` points paths at where the client has its skills, and changes whenever `stamp` does. */
export interface Mover {
  stamp: string;
  /** The folder that holds `skills/ID/`, for each skill that paths are moved to. */
  dirs: Map<string, string>;
  move(text: string): string;
}

export function readPrompt({ id, artifact, source }: Rendered, cache: Cache, mover: Mover): SharedPrompt {
  const { path, origin, hash } = artifact;
  const parsed = lazy(() => parseMarkdown(origin, decode(artifact.content()) ?? ""));
  const fields = cached(cache, `fields ${path} ${origin}`, hash, () => parsed().fields ?? {});
  const body = lazy(() => tidyBody(mover.move(parsed().body)));
  return {
    id,
    fields,
    origin,
    hash: `${hash} ${mover.stamp}`,
    clients: mergeClientFields(fields.clients),
    mover,
    files: new Map(),
    body,
    bodyBytes: lazy(() => Buffer.from(body())),
    placeOf: (key) => placesIn(source)([key], "key"),
    placeOfText: (text) => placeOfTextIn([source], text) ?? { file: origin, line: 1 },
  };
}

export function promptFor(client: ClientId, shared: SharedPrompt, cache: Cache, withClaude: boolean): Prompt {
  const { id, fields, origin, hash, clients, body, bodyBytes, placeOf, placeOfText } = shared;
  const native = clients[client] || {};
  const artifact = (path: string, stamp: string, make: () => Content): Artifact => {
    const { value, diagnostics } = cachedArtifact(cache, { path, origin, stamp, client, make: () => resultOf(make()) });
    return orFail({ value: value[0], diagnostics });
  };
  return {
    id,
    fields,
    origin,
    body,
    placeOf,
    placeOfText,
    native,
    inClaudes: withClaude && clients.claude !== false,
    file: (path, make, dependsOn) =>
      artifact(path, hash + JSON.stringify([native, withClaude, dependsOn]), () => Buffer.from(make())),
    wrapped(path, fileWith, { escapeAs, skillFolder } = {}) {
      // No field can hold the prompt's own hash.
      const standIn = `${hash}\n`;
      const [before = "", after = ""] = fileWith(standIn).split(standIn);
      const wrapping: Wrapping = { before, after, escapeAs, skillFolder };
      const stamp = sha256(`${path} ${before}${standIn}${after} ${escapeAs} ${skillFolder}`);
      const file: WrappedArtifact =
        shared.files.get(stamp) ?? artifact(path, stamp, () => wrapBody(wrapping, bodyBytes()));
      file.wrapped ??= { wrapping, prompt: shared };
      shared.files.set(stamp, file);
      return file;
    },
  };
}

/** A skill's or a command's. Without a `description`, Claude Code takes the first line, and most clients drop the file. */
export function descriptionOf({ id, fields, body }: Pick<Prompt, "id" | "fields" | "body">): string {
  const given = [textField(fields.description), textField(fields.when_to_use)].filter(Boolean).join(" ");
  return given || (/[^#\s].{0,199}/u.exec(body())?.[0].trim() ?? id);
}

/** A Markdown file with frontmatter. A field that is undefined or null is left out. */
export function markdownFile(fields: Fields, body: string): string {
  const given = Object.entries(fields).filter(([, value]) => value != null);
  return `---\n${formatFrontmatter(Object.fromEntries(given))}\n---\n\n${body}`;
}
