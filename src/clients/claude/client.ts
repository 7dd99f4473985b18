import { noValues } from "../../kinds/catalogue.js";
import type { Client } from "../client.js";
import { checkInstalled } from "./check/installed.js";
import { checkInstalledTexts } from "./check/installed-texts.js";
import { checkPlanned } from "./check/planned.js";
import { projectEmitters } from "./emit.js";
import { CLAUDE_FOLDER } from "./facts.js";
import { pluginEmitters } from "./plugin/emit.js";
import { isUserFolder } from "./plugin/installed.js";
import { readClaudeFolder } from "./read.js";
import { withRootBlock } from "./root-block.js";
import { userWideEmitters } from "./user-wide.js";

export const claudeClient: Client = {
  name: "Claude Code",
  folder: CLAUDE_FOLDER,
  emitters(context) {
    const { disk, scope } = context;
    if (scope.type === "plugin") return pluginEmitters(context, scope.name);
    if (isUserFolder(disk, scope.dir)) return userWideEmitters(context, scope.dir);
    const emitters = projectEmitters(context);
    return { ...emitters, instructions: withRootBlock(emitters.instructions, context) };
  },
  checkPlanned,
  read: readClaudeFolder,
  checkInstalled(workspace, folder, planned = noValues()) {
    const { value, diagnostics } = checkInstalled(workspace, folder, planned);
    return { value, diagnostics: [...diagnostics, ...checkInstalledTexts(workspace, folder, planned)] };
  },
};
