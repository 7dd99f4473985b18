import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { parseMapping, type YamlText } from "./yaml.js";

export interface MendedYaml {
  /** Valid YAML, with as many lines as before. */
  text: string;
  /** A warning for each line that was invalid. */
  diagnostics: Diagnostic[];
}

/**
 * Frontmatter that is invalid YAML, as Claude Code still reads it: it lets the last of two equal keys win, takes
 * tabs for spaces, and tries again with values in quotes. Undefined when it gives up, and sees no field at all.
 */
export function mendAsClient({ file, text, firstLine = 1 }: YamlText): MendedYaml | undefined {
  const lines = text.split("\n");
  const diagnostics: Diagnostic[] = [];
  const lastOf = new Map(lines.map((line, index) => [keyOf(line), index]));
  let overruled = false;
  const mended = lines.map((line, index) => {
    const place = { file, line: firstLine + index };
    const key = keyOf(line);
    if (key !== undefined) overruled = lastOf.get(key) !== index;
    if (overruled) {
      const message = `\`${key}\` is given again below, and Claude Code reads only the last`;
      if (key !== undefined) diagnostics.push(diagnostic("frontmatter-ignored", message, place, "Keep one of them."));
      return `# ${line}`;
    }
    if (line.startsWith("\t")) {
      const message = "YAML allows no tab here, though Claude Code takes it for spaces";
      diagnostics.push(diagnostic("yaml-needs-quotes", message, place, "Indent with spaces."));
      return line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length));
    }
    const value = /^[A-Za-z_-]+:[ \t]+(\S.*?)[ \t]*$/.exec(line)?.[1];
    if (value === undefined || !/[{}[\]*&#!|>%@`]|: /.test(value) || /^(["']).*\1$/.test(value)) return line;
    if (parseMapping({ file, text: line }).data) return line;
    const message = `${key} is not valid YAML without quotes, and was read as one string`;
    const at = { ...place, column: line.indexOf(value, key?.length) + 1, length: value.length };
    diagnostics.push(diagnostic("yaml-needs-quotes", message, at, "Put the value in double quotes."));
    return `${key}: ${JSON.stringify(value)}`;
  });
  const result = mended.join("\n");
  return parseMapping({ file, text: result }).data && { text: result, diagnostics };
}

function keyOf(line: string): string | undefined {
  return /^([\w-]+):(?:\s|$)/.exec(line)?.[1];
}
