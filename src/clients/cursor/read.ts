import type { ClientReader } from "../native-setup.js";

export const cursorReader: ClientReader = {
  skillFolders: [],
  instructionFiles: [],
  read: () => ({ value: { prompts: [], entries: [], left: [], files: [] }, diagnostics: [] }),
  checkSkill: () => [],
};
