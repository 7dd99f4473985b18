import { CONFIG } from "../support/agents.js";
import type { Files } from "../support/project.js";

const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const hook = (command: string, matcher = "Bash") => [{ matcher, hooks: [{ type: "command", command }] }];

export const SECRETS = ["s3cr3t-value", "plain-header", "argument-99", "eu-west-1"];

/** A source in acme/ with one of each kind, and a stack that lists some of them. */
export const ACME: Files = {
  "acme/rules/api/errors.md": '---\npaths: ["src/api/**"]\n---\nReturn problem details.\n',
  "acme/rules/tone.md": "Be brief.\n",
  "acme/output-styles/terse.md": "---\nname: Terse\ndescription: Few words\n---\nUse few words.\n",
  "acme/settings.json": json({ model: "sonnet", permissions: { allow: ["Bash(npm test)"], deny: ["Read(.env)"] } }),
  "acme/settings/cloud.yaml": "description: For the cloud\nenv:\n  REGION: eu-west-1\n",
  "acme/hooks/hooks.json": json({ hooks: { PreToolUse: hook('sh "${CLAUDE_PLUGIN_ROOT}"/hooks/guard.sh') } }),
  "acme/hooks/guard.sh": "exit 0\n",
  "acme/.mcp.json": json({
    mcpServers: {
      db: { command: "db-server", args: ["--token", "argument-99"], env: { DB_URL: "s3cr3t-value" } },
      tracker: { type: "http", url: "https://tracker.example/mcp", headers: { "X-Team": "plain-header" } },
    },
  }),
  "acme/skills/money/SKILL.md": "---\ndescription: About money\n---\nCount in cents.\n",
  "acme/stacks/company/stack.yaml":
    "extends: general\nrules: [tone]\noutputStyles: [terse]\nsettings: [settings, hooks]\nmcp: [tracker]\n",
  "acme/stacks/company/CLAUDE.md": "We sell anvils.\n",
};

export const WITH_SOURCE: Files = { ...ACME, [CONFIG]: "sources: [acme]\n" };
export const WITH_STACK: Files = { ...ACME, [CONFIG]: "sources: [acme]\nextends: company\n" };
