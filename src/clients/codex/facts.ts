// What Codex asks of its files, as of client 0.177.3.

import * as z from "zod";
import { keys } from "../../syntax/schema.js";

export const CONFIG_FILE = "config.toml";
export const HOOKS_FILE = "hooks.json";

/** It cuts a project's instructions here, counting every AGENTS.md from the root down. */
export const INSTRUCTION_BYTES = 32_768;

/** The events that it shares with Claude Code. */
export const EVENTS = `PreToolUse PermissionRequest PostToolUse UserPromptSubmit SessionStart SessionEnd Stop Interrupt
  SubagentStart SubagentStop PreCompact PostCompact`.split(/\s+/);
export const OWN_EVENTS = ["PreModelRequest", "PostModelRequest"];
export const TOOL_EVENTS = ["PreToolUse", "PermissionRequest", "PostToolUse"];

/** The efforts that it shares with Claude Code. */
export const EFFORTS = ["low", "medium", "high", "xhigh"];

export const DECISIONS = { allow: "allow", ask: "prompt", deny: "forbidden" } as const;

/** An agent's file may hold any key of config.toml. These are those whose values are not checked here. */
const CONFIG_KEYS =
  `agents allow_login_shell allow_symlinked_codex_home analytics approval_policy approvals_reviewer apps
  apps_mcp_product_sku audio auto_review background_terminal_max_timeout browser_use chatgpt_base_url
  check_for_update_on_startup cli_auth_credentials_store cloud code_mode compact_prompt computer_use daybreak
  default_permissions desktop disable_paste_burst experimental_compact_prompt_file experimental_use_unified_exec_tool
  feedback file_opener forced_chatgpt_workspace_id forced_login_method ghost_snapshot goals hide_agent_reasoning history
  hooks include_apps_instructions include_collaboration_mode_instructions include_environment_context
  include_environment_context_time include_permissions_instructions instructions js_repl_node_module_dirs
  js_repl_node_path log_dir marketplaces mcp_oauth_callback_port mcp_oauth_callback_url mcp_oauth_credentials_store
  mcp_optional_startup_grace_ms memories model_auto_compact_token_limit model_auto_compact_token_limit_scope
  model_catalog_json model_context_window model_instructions_file model_post_turn_compact_threshold_percent
  model_provider model_providers model_reasoning_summary model_verbosity notice notify openai_base_url orchestrator
  oss_provider otel permissions personality plan_mode_reasoning_effort plugins profile profiles
  project_doc_fallback_filenames project_doc_max_bytes project_root_markers projects realtime responses review_model
  sandbox_workspace_write service_tier shell_environment_policy show_raw_agent_reasoning sqlite_home
  suppress_unstable_features_warning tool_output_token_limit tool_suggest tui web_search windows`.split(/\s+/);

const text = z.string().trim().min(1);
const table = z.record(z.string(), z.unknown());

/** Codex drops an agent that does not fit. */
export const agentSchema = keys({
  ...Object.fromEntries(CONFIG_KEYS.map((key) => [key, z.unknown().optional()])),
  name: text,
  description: text,
  developer_instructions: text,
  nickname_candidates: z.array(text).min(1).optional(),
  model: text.optional(),
  model_reasoning_effort: text.optional(),
  sandbox_mode: z.enum(["read-only", "workspace-write", "danger-full-access"]).optional(),
  features: table.optional(),
  mcp_servers: table.optional(),
  skills: table.optional(),
  tools: table.optional(),
});
