import { checkSkillFile } from "./checks/copied-file.js";
import { markdownKind } from "./markdown-kind.js";
import { skillPermissionChanges } from "./permission-changes.js";
import { fillIn, markdownText } from "./starter.js";

export const commandKind = markdownKind({
  name: "command",
  folder: "commands",
  starterText: () =>
    markdownText(
      { description: fillIn("what this command does.") },
      `${fillIn("what to do with these arguments.")} $ARGUMENTS`,
    ),
  check: checkSkillFile,
  permissionChanges: skillPermissionChanges,
});
