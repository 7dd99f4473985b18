import { getNodeValue, type Node } from "jsonc-parser";
import { parseJsonTree } from "./json.js";
import { JsonContainer } from "./json-container.js";
import type { KeyPath } from "./yaml-place.js";

/** A JSON text less the values at `paths`, and the lists and objects that this empties. Every other byte is kept. */
export function removeFromJson(text: string, paths: KeyPath[]): string {
  const { root } = parseJsonTree(text, true);
  if (!root) return text;
  const layout = { eol: /\r\n?|\n/.exec(text)?.[0] ?? "\n", step: "  ", indent: "" };
  const without = (node: Node, inner: KeyPath[]): string | undefined => {
    if (inner.some((path) => path.length === 0)) return undefined;
    if (inner.length === 0 || (node.type !== "object" && node.type !== "array"))
      return text.slice(node.offset, node.offset + node.length);
    const container = new JsonContainer(node.type, layout, text, node);
    const kept = container.items.filter((item, index) => {
      const [name, value] = node.type === "object" ? (item.node?.children ?? []) : [undefined, item.node];
      if (!item.node || !value) return true;
      const key = String(name ? getNodeValue(name) : index);
      const rest = without(
        value,
        inner.flatMap(([first, ...more]) => (String(first) === key ? [more] : [])),
      );
      item.text = text.slice(item.node.offset, value.offset) + rest;
      return rest !== undefined;
    });
    const result = container.format(kept);
    return node !== root && container.items.length > 0 && /^.\s*.$/.test(result) ? undefined : result;
  };
  return text.slice(0, root.offset) + (without(root, paths) ?? "{}") + text.slice(root.offset + root.length);
}
