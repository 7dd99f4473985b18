import { isDeepStrictEqual } from "node:util";
import { scanContent } from "../../clients/claude/check/scan-text.js";
import { TEMPLATE_VARIABLE } from "../../clients/gemini/template-variables.js";
import { tidyBody, withSkillsIn } from "../../clients/portable/body.js";
import { lostPlaceholders } from "../../clients/portable/placeholder-losses.js";
import { descriptionOf } from "../../clients/portable/prompts.js";
import { attempt } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import type { SourceFile } from "../../fs/source-file.js";
import { checkSkillFile } from "../../kinds/checks/copied-file.js";
import { isExecutable } from "../../kinds/contents.js";
import { asUtf8 } from "../../kinds/render-context.js";
import { findLinks } from "../../kinds/skill/linked-files.js";
import { describeSkill } from "../../kinds/skill/read.js";
import { parseMarkdown, readMarkdown } from "../../syntax/frontmatter.js";
import type { EditedFile } from "../job.js";
import { editedFile } from "./edited-file.js";
import type { SavedRendering, SavedSkillFile } from "./saved.js";

/** The copies of a skill's file, if the build sees the same in it as in the copy that it last wrote. */
export function redoSkillFile(
  disk: Disk,
  renderings: SavedRendering[],
  saved: SavedSkillFile,
): EditedFile[] | undefined {
  const { isMain, files } = saved;
  const source = disk.open(saved.source);
  const copy = disk.open(`${files[0]?.dir}/${files[0]?.path}`);
  const [before, after] = [copy, source].map((file) => attempt(() => seenIn(file, saved)).value);
  if (!after || after.scan?.hasRawProblems || !isDeepStrictEqual(before, after)) return undefined;

  const markdown = isMain ? readMarkdown(source) : undefined;
  if (markdown && checkSkillFile(markdown).length > 0) return undefined;
  const bytes = isMain ? asUtf8(source) : source.bytes();
  return files.map((file) => {
    if (!file.wrapping) return editedFile(file, bytes, source.file, source.mode);
    const body = tidyBody(withSkillsIn(markdown?.body ?? "", new Map(renderings[file.rendering]?.skillDirs)));
    return editedFile(file, Buffer.from(body), source.file);
  });
}

/** All that a build makes of the file, other than its copies and the agents that embed it. */
function seenIn(
  file: SourceFile,
  { isMain, files }: SavedSkillFile,
): { scan: ReturnType<typeof scanContent>; rest: unknown[] } {
  const text = file.text();
  const rest: unknown[] = [isExecutable(file), findLinks(text, false).map(([link]) => link)];
  const hasOthers = files.length > 1;
  if (isMain) {
    const markdown = parseMarkdown("SKILL.md", text);
    const { fields = {}, body, yaml } = markdown;
    const prompt = { id: "", fields, body: () => body, placeOfText: () => ({}) };
    rest.push(yaml, describeSkill(markdown));
    if (hasOthers)
      rest.push(
        descriptionOf(prompt),
        lostPlaceholders(prompt).map(({ lost }) => lost),
        body.match(TEMPLATE_VARIABLE),
      );
  } else if (hasOthers) rest.push(text.includes(".claude/skills/") && text);
  return { scan: scanContent("file.md", Buffer.from(text)), rest };
}
