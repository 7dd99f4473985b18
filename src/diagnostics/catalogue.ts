import { adoptionCodes } from "./codes/adoption.js";
import { authoringCodes } from "./codes/authoring.js";
import type { CodeEntry } from "./codes/entry.js";
import { generalCodes } from "./codes/general.js";
import { outputCodes } from "./codes/output.js";
import { pluginCodes } from "./codes/plugins.js";
import { promptCodes } from "./codes/prompts.js";
import { runCodes } from "./codes/runs.js";
import { scaffoldCodes } from "./codes/scaffolds.js";
import { scopeCodes } from "./codes/scopes.js";
import { serverCodes } from "./codes/server.js";
import { sourceCodes } from "./codes/sources.js";
import { specCodes } from "./codes/specs.js";
import { testCodes } from "./codes/tests.js";

/** The codes under the headings of the reference page. A code is permanent once released. */
export const codeGroups: Record<string, Record<string, CodeEntry>> = {
  General: generalCodes,
  Compiling: promptCodes,
  "Writing the output": outputCodes,
  Sources: sourceCodes,
  Monorepos: scopeCodes,
  "Importing and validating": adoptionCodes,
  Editing: authoringCodes,
  "Scaffolding and ejecting": scaffoldCodes,
  Plugins: pluginCodes,
  "Testing prompts": testCodes,
  "Workflow specs": specCodes,
  "Workflow runs": runCodes,
  "The workflow page": serverCodes,
};

export const catalogue = {
  ...generalCodes,
  ...promptCodes,
  ...outputCodes,
  ...sourceCodes,
  ...scopeCodes,
  ...adoptionCodes,
  ...authoringCodes,
  ...scaffoldCodes,
  ...pluginCodes,
  ...testCodes,
  ...specCodes,
  ...runCodes,
  ...serverCodes,
};

export type Code = keyof typeof catalogue;
