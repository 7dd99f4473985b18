import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import type { Node } from "../create.js";

type Article = Record<"title" | "content" | "byline" | "siteName" | "excerpt", string | null>;

/** Readability cannot be interrupted, and its time grows steeply with these. Past them, all the text is taken. */
const MOST_ELEMENTS = 20_000;
const DEEPEST = 100;

const BLOCK =
  /^(?:P|DIV|H[1-6]|UL|OL|DL|TABLE|PRE|BLOCKQUOTE|SECTION|ARTICLE|HEADER|FOOTER|MAIN|NAV|ASIDE|FIGURE|HR)$/i;
const LINE = /^(?:BR|LI|TR|DT|DD)$/i;
const UNSEEN = /^(?:HEAD|TITLE|SCRIPT|STYLE|NOSCRIPT|TEMPLATE|SVG)$/i;

/** The main text of a page, with a blank line between paragraphs. */
export function extractArticle(html: string): Article {
  // linkedom does not add the elements that a page may leave out, and Readability needs them.
  const { document } = parseHTML(/<html[\s>]/i.test(html) && /<body[\s>]/i.test(html) ? html : wrap(html));
  const title = document.querySelector("title")?.textContent;
  // Taken first, because Readability takes the document apart.
  const whole = textOf(document.documentElement);
  const tractable = whole.elements <= MOST_ELEMENTS && whole.depth <= DEEPEST;
  const article = tractable ? readable(document) : null;
  const tidy = (text: string | null | undefined): string | null => text?.replace(/\s+/g, " ").trim() || null;
  return {
    title: tidy(article?.title) ?? tidy(title),
    content: (article?.content && textOf(article.content).text) || whole.text || null,
    byline: tidy(article?.byline),
    siteName: tidy(article?.siteName),
    excerpt: tidy(article?.excerpt),
  };
}

function wrap(fragment: string): string {
  return `<html><head></head><body>${fragment.replace(/<!doctype[^<>]*>|<\/?(?:html|head|body)(?:\s[^<>]*)?>/gi, "")}</body></html>`;
}

function readable(document: Document): ReturnType<Readability<Node>["parse"]> {
  try {
    return new Readability<Node>(document, { serializer: (node) => node }).parse();
  } catch {
    // It throws on some broken pages, whose text is still worth having.
    return null;
  }
}

/** Walks without recursion, since a page can nest as deeply as it likes. */
function textOf(root: Node): { text: string; elements: number; depth: number } {
  const parts: string[] = [];
  const stack: (string | { node: Node; level: number; pre: boolean })[] = [{ node: root, level: 0, pre: false }];
  let [elements, depth] = [0, 0];
  for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
    if (typeof next === "string") {
      parts.push(next);
      continue;
    }
    const { node, level, pre } = next;
    if (node.nodeType === node.TEXT_NODE) {
      const text = node.textContent ?? "";
      // NUL holds the spaces of preformatted text while the others are collapsed.
      parts.push(pre ? text.replaceAll(" ", "\0") : text.replace(/\s+/g, " "));
    }
    if (node.nodeType !== node.ELEMENT_NODE || UNSEEN.test(node.nodeName)) continue;
    elements++;
    depth = Math.max(depth, level);
    const gap = BLOCK.test(node.nodeName) ? "\n\n" : /^T[DH]$/i.test(node.nodeName) ? " " : "";
    parts.push(LINE.test(node.nodeName) ? "\n" : gap);
    stack.push(gap);
    const verbatim = pre || /^PRE$/i.test(node.nodeName);
    for (let child = node.lastChild; child; child = child.previousSibling)
      stack.push({ node: child, level: level + 1, pre: verbatim });
  }
  const text = parts
    .join("")
    .replace(/ +/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .replace(/\n{3,}/g, "\n\n");
  return { text: text.trim().replaceAll("\0", " "), elements, depth };
}
