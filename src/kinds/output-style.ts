import { splitPath } from "../fs/paths.js";
import type { SourceFile } from "../fs/source-file.js";
import { textField } from "../syntax/fields.js";
import { readMarkdown } from "../syntax/frontmatter.js";
import { markdownKind } from "./markdown-kind.js";
import { fillIn, markdownText } from "./starter.js";

export const outputStyleKind = markdownKind({
  name: "output style",
  folder: "output-styles",
  starterText: () =>
    markdownText(
      { description: fillIn("when to choose this style."), "keep-coding-instructions": true },
      fillIn("how the replies should read."),
    ),
  optionalInSources: true,
});

/** What `outputStyle` must say in order to choose a style: its `name`, or else its file's. */
export function styleName(source: SourceFile): string {
  return textField(readMarkdown(source).fields?.name) || splitPath(source.file)[1].replace(/\.md(?:\.liquid)?$/, "");
}
