import type { ClientReader } from "../native-setup.js";

export const opencodeReader: ClientReader = {
  skillFolders: [],
  instructionFiles: [],
  read: () => ({ value: { prompts: [], entries: [], left: [], files: [] }, diagnostics: [] }),
  checkSkill: () => [],
};
