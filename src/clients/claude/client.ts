import { noValues } from "../../kinds/catalogue.js";
import type { Client } from "../client.js";
import { checkInstalled } from "./check/installed.js";
import { checkInstalledTexts } from "./check/installed-texts.js";
import { checkPlanned } from "./check/planned.js";
import { projectEmitters } from "./emit.js";
import { CLAUDE_FOLDER } from "./facts.js";
import { inheritFromRoot, withoutRootParts } from "./package/inherit.js";
import { pluginEmitters } from "./plugin/emit.js";
import { userFolder } from "./plugin/installed.js";
import { readClaudeFolder } from "./read.js";
import { withRootBlock } from "./root-block.js";
import { userWideEmitters } from "./user-wide.js";

export const claudeClient: Client = {
  name: "Claude Code",
  folder: CLAUDE_FOLDER,
  userFolder,
  emitters(context) {
    const { scope } = context;
    if (scope.type === "plugin") return pluginEmitters(context, scope.name);
    if (scope.type === "user") return userWideEmitters(context, scope);
    const emitters = projectEmitters(context);
    return { ...emitters, instructions: withoutRootParts(withRootBlock(emitters.instructions, context), context) };
  },
  inherit: inheritFromRoot,
  checkPlanned,
  read: readClaudeFolder,
  checkInstalled(workspace, folder, planned = noValues()) {
    const { value, diagnostics } = checkInstalled(workspace, folder, planned);
    return { value, diagnostics: [...diagnostics, ...checkInstalledTexts(workspace, folder, planned)] };
  },
};
