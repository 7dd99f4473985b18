import { diagnostic } from "../../diagnostics/diagnostic.js";
import type { Result } from "../../diagnostics/result.js";
import type { Disk } from "../../fs/disk.js";
import { splitPath } from "../../fs/paths.js";
import { isLiquid } from "../../fs/source-file.js";
import { groupByMarker } from "../../fs/tree.js";
import type { Workspace } from "../../fs/workspace.js";
import { textField } from "../../syntax/fields.js";
import { readMarkdown } from "../../syntax/frontmatter.js";
import type { Layer } from "../definition.js";
import { checkId } from "../ids.js";
import { isIgnored, type LayerFolder, listKindFolder, looksLikePrompt } from "../layer.js";
import { withoutPluginRoot } from "../plugin-root.js";
import type { SkillDefinition } from "./definition.js";

export function findSkills(workspace: Workspace, folder: LayerFolder): Result<SkillDefinition[]> {
  const { dir, files, diagnostics } = listKindFolder(workspace, folder, "skills");
  const { disk } = workspace;
  const { layer } = folder;
  const inLayer = (skill: SkillDefinition): SkillDefinition => {
    const source = withoutPluginRoot(skill.source, folder);
    if (source === skill.source || !skill.files.has("SKILL.md")) return skill;
    return { ...skill, source, files: new Map(skill.files).set("SKILL.md", source) };
  };
  if (folder.at !== undefined && files.includes("SKILL.md"))
    return { value: [inLayer(namedByPath(disk, layer, dir, files))], diagnostics };
  const { groups, loose } = groupByMarker(files, /\/SKILL\.md(?:\.liquid)?$/i);
  const definitions = [...groups]
    .filter(([path]) => !isIgnored(path))
    .map(([path, names]) => folderSkill(disk, layer, `${dir}/${path}`, names));

  for (const path of loose) {
    if (isIgnored(path) || !looksLikePrompt(path) || !path.includes(".")) continue;
    const file = `${dir}/${path}`;
    const id = /^([^/]+)\.md(?:\.liquid)?$/.exec(path)?.[1];
    if (id !== undefined && id !== "SKILL" && !(isLiquid({ file }) && loose.includes(`${id}.md`))) {
      const source = disk.open(file);
      definitions.push({
        id,
        layer,
        source,
        files: new Map([["SKILL.md", source]]),
        diagnostics: checkId(id, () => ({ file })),
      });
    } else if (layer.kind === "project") {
      const help = "A skill is skills/NAME.md, or a folder with SKILL.md.";
      diagnostics.push(diagnostic("unused-file", "this file is not part of any skill", { file }, help));
    }
  }
  return { value: definitions.map(inLayer), diagnostics };
}

/** A skill that a plugin names by its own folder, or that is the whole plugin, goes by its `name`. */
function namedByPath(disk: Disk, layer: Layer, dir: string, names: string[]): SkillDefinition {
  const skill = folderSkill(
    disk,
    layer,
    dir,
    names.filter((name) => !name.startsWith(".claude-plugin/")),
  );
  const id = textField(readMarkdown(skill.source).fields?.name) || skill.id;
  return { ...skill, id, diagnostics: checkId(id, () => skill.source) };
}

/** The skill in `dir`, which holds the files `names`. */
export function folderSkill(disk: Disk, layer: Layer, dir: string, names: string[]): SkillDefinition {
  const [, id] = splitPath(dir);
  const files = new Map(names.map((name) => [name, disk.open(`${dir}/${name}`)]));
  const template = files.has("SKILL.md") || layer.kind === "hand-written" ? undefined : files.get("SKILL.md.liquid");
  if (template) files.set("SKILL.md", template).delete("SKILL.md.liquid");
  const main = files.has("SKILL.md")
    ? "SKILL.md"
    : (names.find((name) => /^SKILL\.md(?:\.liquid)?$/i.test(name)) ?? "SKILL.md");
  const source = files.get(main) ?? disk.open(`${dir}/${main}`);
  const diagnostics = checkId(id, () => ({ file: source.file }));
  if (main !== "SKILL.md") {
    diagnostics.push(diagnostic("missing-file", `Claude Code does not load ${main}`, source, "Rename it to SKILL.md."));
  }
  return { id, layer, source, files, diagnostics };
}
