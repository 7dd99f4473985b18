import { claudeDriver } from "../claude/driver.js";
import { codexDriver } from "../codex/driver.js";
import { copilotDriver } from "../copilot/driver.js";
import { geminiDriver } from "../gemini/driver.js";
import { opencodeDriver } from "../opencode/driver.js";

/** The clients that can be run without a screen. */
export const DRIVERS = {
  claude: claudeDriver,
  codex: codexDriver,
  copilot: copilotDriver,
  gemini: geminiDriver,
  opencode: opencodeDriver,
};

export type DriverName = keyof typeof DRIVERS;
