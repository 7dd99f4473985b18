import type { Place } from "../../diagnostics/diagnostic.js";
import { locator } from "../../diagnostics/position.js";
import { attempt, orFail } from "../../diagnostics/result.js";
import type { Cache } from "../../fs/cache.js";
import { cached, lazy } from "../../fs/cache.js";
import type { SourceFile } from "../../fs/source-file.js";
import { decode } from "../../fs/text.js";
import type { ClientFields, ClientId } from "../../kinds/client-fields.js";
import { mergeClientFields } from "../../kinds/client-fields.js";
import type { Artifact } from "../../output/artifact.js";
import { cachedArtifact } from "../../output/cached-artifact.js";
import type { Fields } from "../../syntax/fields.js";
import { textField } from "../../syntax/fields.js";
import { formatFrontmatter } from "../../syntax/format-frontmatter.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import type { Prompt } from "../other-client.js";

/** The rendered file that a prompt is read from. */
interface Rendered {
  id: string;
  artifact: Artifact;
  placeOf(key: string): Place;
  /** Where its text comes from. */
  sources(): SourceFile[];
}

/** A prompt, less what depends on the client. It is parsed once, however many clients share it. */
export type SharedPrompt = Omit<Prompt, "native" | "file" | "inClaudes"> & { clients: ClientFields };

/** `move` points paths at where the client has its skills, and changes whenever `stamp` does. */
export interface Mover {
  stamp: string;
  move(text: string): string;
}

export function readPrompt({ id, artifact, placeOf, sources }: Rendered, cache: Cache, mover: Mover): SharedPrompt {
  const { path, origin, hash } = artifact;
  const parsed = lazy(() => parseMarkdown(origin, decode(artifact.content()) ?? ""));
  const fields = cached(cache, `fields ${path} ${origin}`, hash, () => parsed().fields ?? {});
  const body = lazy(
    () =>
      `${mover
        .move(parsed().body)
        .replace(/^\s*\n/, "")
        .trimEnd()}\n`,
  );
  return {
    id,
    fields,
    origin,
    hash: `${hash} ${mover.stamp}`,
    clients: mergeClientFields(fields.clients),
    body,
    bodyBytes: lazy(() => Buffer.from(body())),
    placeOf,
    placeOfText(text) {
      for (const source of sources()) {
        const whole = attempt(() => source.text()).value ?? "";
        if (whole.includes(text)) return locator(source.file, whole)(whole.indexOf(text), text.length);
      }
      return { file: origin, line: 1 };
    },
  };
}

export function promptFor(client: ClientId, shared: SharedPrompt, cache: Cache, withClaude: boolean): Prompt {
  const { origin, hash, clients } = shared;
  const native = clients[client] || {};
  return {
    ...shared,
    native,
    inClaudes: withClaude && clients.claude !== false,
    file(path, make, dependsOn) {
      const stamp = hash + JSON.stringify([native, withClaude, dependsOn]);
      const recipe = { path, origin, stamp, client, make: () => ({ value: asBytes(make()), diagnostics: [] }) };
      const { value, diagnostics } = cachedArtifact(cache, recipe);
      return orFail({ value: value[0], diagnostics });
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

/** The same with a prompt's own body, which is encoded once for all clients. */
export function withBodyOf(prompt: Prompt, fields: Fields): Buffer {
  return Buffer.concat([Buffer.from(markdownFile(fields, "")), prompt.bodyBytes()]);
}

function asBytes(content: string | Buffer): Buffer {
  return typeof content === "string" ? Buffer.from(content) : content;
}
