import type { Liquid } from "liquidjs";
import { isLiquid, type SourceFile } from "../../fs/source-file.js";
import { parseMarkdown } from "../../syntax/frontmatter.js";
import { escapeLiquid } from "../../syntax/liquid/escape.js";
import { liquidHead } from "../../syntax/liquid/frontmatter.js";
import { outlineLiquid } from "../../syntax/liquid/outline.js";
import { type Block, cutIntoBlocks } from "./blocks.js";

/** A source as Liquid, so that plain files, templates and fragments can be compared. Its lines keep their numbers. */
export interface Document {
  source: SourceFile;
  /** Always ends with a newline. */
  text: string;
  /** Set when that newline is not in the source. */
  isUnterminated: boolean;
  /** What may move into a fragment. The frontmatter may not. */
  blocks: Block[];
}

/** Undefined for a template that is not valid Liquid. Throws a Failure for a file that is not text. */
export function readDocument(source: SourceFile, engine: Liquid, isTemplate = isLiquid(source)): Document | undefined {
  const written = source.text();
  const isUnterminated = !written.endsWith("\n");
  const text = isUnterminated ? `${written}\n` : written;
  const bodyStart = (isTemplate ? liquidHead(text)?.length : undefined) ?? frontmatterLength(text);
  if (!isTemplate) return { source, isUnterminated, ...escaped(text, bodyStart) };
  const outline = outlineLiquid(engine, text);
  return (
    outline && { source, text, isUnterminated, blocks: cutIntoBlocks(text, bodyStart, outline.movable, outline.fixed) }
  );
}

function frontmatterLength(text: string): number {
  return text.length - parseMarkdown("", text, (yaml) => ({ yaml, fields: {}, diagnostics: [] })).body.length;
}

/** Each block, and each line of the frontmatter, is escaped by itself, so that it reads the same wherever it stands. */
function escaped(text: string, bodyStart: number): Pick<Document, "text" | "blocks"> {
  let result = text.slice(0, bodyStart).split("\n").map(escapeLiquid).join("\n");
  let from = bodyStart;
  const blocks = cutIntoBlocks(text, bodyStart).map((block): Block => {
    result += text.slice(from, block.start);
    const start = result.length;
    result += escapeLiquid(text.slice(block.start, block.end));
    from = block.end;
    return { ...block, start, end: result.length };
  });
  return { text: result + text.slice(from), blocks };
}
