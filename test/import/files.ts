/** A single-file agent. `fields` are further lines of its frontmatter. */
export function agentFile(name: string, fields = "", body = `You are ${name}.\n`) {
  return `---\nname: ${name}\ndescription: Does the work of ${name}\n${fields && `${fields}\n`}---\n${body}`;
}

export function skillFile(fields = "description: A skill", body = "Do it well.\n") {
  return `---\n${fields}\n---\n${body}`;
}

export function pluginJson(fields: object = {}) {
  const base = { name: "kit", version: "1.0.0", description: "A kit", author: { name: "Acme" } };
  return JSON.stringify({ ...base, ...fields }, null, 2);
}

export const PLUGIN_ROOT = ["$", "{CLAUDE_PLUGIN_ROOT}"].join("");

/** One entry of a hook's event. */
export function hook(command: string, matcher?: string) {
  return { ...(matcher && { matcher }), hooks: [{ type: "command", command }] };
}

export function json(data: unknown, indent: number | string = 2) {
  return `${JSON.stringify(data, null, indent)}\n`;
}
