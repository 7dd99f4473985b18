/** Text as every stage expects it: no BOM and LF line ends. Undefined unless it is UTF-8, or UTF-16 with a BOM. */
export function decode(bytes: Buffer): string | undefined {
  const text = decodeExactly(bytes);
  return text?.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Like `decode`, with the line ends as they were saved. */
export function decodeExactly(bytes: Buffer): string | undefined {
  const encoding = markedEncoding(bytes) ?? "utf-8";
  try {
    const text = (encoding === "utf-8" ? utf8 : new TextDecoder(encoding, { fatal: true })).decode(bytes);
    // NUL is valid UTF-8, but in a text file it means UTF-16 without a BOM, or binary data.
    return (encoding === "utf-8" ? bytes.includes(0) : text.includes("\0")) ? undefined : text;
  } catch {
    return undefined;
  }
}

/** What the byte order mark says, if there is one. */
export function markedEncoding(bytes: Buffer): "utf-8" | "utf-16le" | "utf-16be" | undefined {
  if ((bytes[0] ?? 0) < 0xef) return undefined;
  const mark = bytes.toString("hex", 0, 3);
  if (mark === "efbbbf") return "utf-8";
  return mark.startsWith("fffe") ? "utf-16le" : mark.startsWith("feff") ? "utf-16be" : undefined;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

const SLAB_BYTES = 1024 * 1024;
let slab = Buffer.alloc(0);

/** As `Buffer.from`, for long texts by the thousand: that one reads each twice, and allocates for each. */
export function encode(text: string): Buffer {
  const most = text.length * 3;
  if (most > SLAB_BYTES / 4) return Buffer.from(text);
  if (most > slab.length) slab = Buffer.allocUnsafeSlow(SLAB_BYTES);
  const bytes = slab.subarray(0, slab.write(text));
  slab = slab.subarray(bytes.length);
  return bytes;
}

/** Ends with one newline in place of any white space. Slicing spares a copy of the whole text. */
export function withOneLineEnd(text: string): string {
  const trimmed = text.trimEnd();
  return text[trimmed.length] === "\n" ? text.slice(0, trimmed.length + 1) : `${trimmed}\n`;
}
