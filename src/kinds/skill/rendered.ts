import { attempt } from "../../diagnostics/result.js";
import { cached } from "../../fs/cache.js";
import { splitPath } from "../../fs/paths.js";
import type { SourceFile } from "../../fs/source-file.js";
import { isLiquid } from "../../fs/source-file.js";
import type { RenderContext } from "../render-context.js";
import { renderedFile } from "../render-context.js";
import type { SkillDefinition } from "./definition.js";

/** Whether any of a skill's files may have to be rendered. */
export function hasTemplates({ source, files, layer, plugin }: SkillDefinition): boolean {
  if (plugin || layer.kind === "hand-written") return false;
  if (isLiquid(source)) return true;
  for (const name of files.keys()) if (name.endsWith(".md.liquid")) return true;
  return false;
}

/** The skill with each of its `.md.liquid` files as the Markdown that it renders to. */
export function renderedSkill(skill: SkillDefinition, context: RenderContext): SkillDefinition {
  const originals = [...skill.files].map(([name, file]) => [name, file.rendered?.template ?? file] as const);
  const stamp = originals.map(([name, file]) => `${name} ${file.stamp}`).join();
  const assets = cached(context.cache, `assets ${skill.source.file}`, stamp, () => findAssets(originals));
  const files = new Map(
    originals.map(([name, file]) => {
      const isTemplate = isLiquid(file) && /\.md(?:\.liquid)?$/.test(name) && !assets.includes(name);
      return isTemplate ? [name.replace(/\.liquid$/, ""), renderedFile(file, context)] : [name, file];
    }),
  );
  return { ...skill, files, source: files.get("SKILL.md") ?? skill.source };
}

/** What only a template for agentcc would hold. */
const OURS = /\{[{%][^}]*(?:\bvars\b|\bproject\.|\bclient\b|\brender ["']|keep_encoding)/;

/**
 * A skill may hold a template for its own use: one that another of its files names in full, or that has a plain twin.
 * So is one that nothing shows to be a source: neither SKILL.md's ending, nor a mention as `.md`, nor its text.
 */
function findAssets(files: (readonly [string, SourceFile])[]): string[] {
  const names = new Set(files.map(([name]) => name));
  const candidates = files.filter(([name]) => name.endsWith(".md.liquid"));
  const textOf = (file: SourceFile): string => attempt(() => file.text()).value ?? "";
  const texts = (candidates.length > 0 ? files : []).flatMap(([name, file]) =>
    name.includes("node_modules/") ? [] : { name, text: textOf(file) },
  );
  const isTemplated = files.some(([name, file]) => name === "SKILL.md" && isLiquid(file));
  return candidates.flatMap(([name, file]) => {
    const plain = name.replace(/\.liquid$/, "");
    const isNamed = (path: string): boolean =>
      texts.some((other) => other.name !== name && other.text.includes(splitPath(path)[1]));
    const isSource = !names.has(plain) && !isNamed(name) && (isTemplated || isNamed(plain) || OURS.test(textOf(file)));
    return isSource ? [] : name;
  });
}

/** A skill's files as their author wrote them, by their names in its folder. */
export function writtenFiles({ files }: SkillDefinition): [string, SourceFile][] {
  return [...files].map(([name, file]) =>
    isLiquid(file) && !isLiquid({ file: name }) ? [`${name}.liquid`, file.rendered?.template ?? file] : [name, file],
  );
}
