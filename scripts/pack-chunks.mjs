// Turns ES module chunks into functions, since V8's bytecode can be cached for scripts but not for modules.
import path from "node:path";
import { Script } from "node:vm";
import { init, parse } from "es-module-lexer";
import { transform } from "esbuild";

// As esbuild prints them. Its own conversion to CommonJS would make a getter of every export, which is slower.
const IMPORT = /^import (?:([\w$]+)|\* as ([\w$]+))?(?:, )?(?:\{([^{}]*)\})?(?: from )?("[^"]+")$/;
const LIBRARY = /^var (import_\w+) = (__toESM\(require_\w+\(\)(?:, 1)?\));$/gm;
const LAST_EXPORT = /\nexport \{([^{}]*)\};\n$/;

/** The chunks as one text, and where each starts and ends in it, by the name that the others import. */
export async function packChunks(files) {
  const chunks = {};
  let code = "";
  for (const file of files) {
    const start = code.length;
    code += await asFunction(file.text);
    chunks[`./${path.basename(file.path)}`] = [start, code.length];
  }
  // Throws if an import or export was missed.
  new Script(code);
  return { code, chunks };
}

async function asFunction(module) {
  await init;
  let body = "";
  let from = 0;
  // Found by a lexer, since the text of a generated script holds imports too.
  for (const { ss: start, se: end, d: dynamic, n: name } of parse(module)[0]) {
    if (dynamic > -1 && !name?.startsWith("./")) continue;
    const loading = dynamic > -1 ? `Promise.resolve("${name}").then(require)` : requires(module.slice(start, end));
    body += module.slice(from, start) + loading;
    from = end;
  }
  body += module
    .slice(from)
    .replace(LAST_EXPORT, (_, names) => `\nreturn {${names.replace(/([\w$]+) as ([\w$]+)/g, "$2: $1")}};`);
  const { code } = await transform(withLazyLibraries(body), {
    target: "node20.20",
    minifySyntax: true,
    minifyWhitespace: true,
    supported: { "dynamic-import": false },
    logOverride: { "direct-eval": "silent" },
  });
  // It is read as Latin-1, the fastest way, so what esbuild left beyond ASCII in regular expressions is escaped.
  const ascii = code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `(function (require, __url) {"use strict";${ascii}});\n`;
}

/** Starts each CommonJS library where it is first used, since a run needs few of them. */
function withLazyLibraries(body) {
  let lazy = body;
  for (const [statement, name, start] of body.matchAll(LIBRARY)) {
    lazy = lazy.replace(statement, "").replace(new RegExp(`\\b${name}\\b`, "g"), `(${name} ??= ${start})`);
    lazy = `var ${name};\n${lazy}`;
  }
  return lazy;
}

function requires(statement) {
  const [, main, all, named, from] = IMPORT.exec(statement);
  const names = [main ?? all, named && `{${named.replaceAll(" as ", ": ")}}`].filter(Boolean);
  return names.map((name) => `const ${name} = require(${from})`).join(";") || `require(${from})`;
}
