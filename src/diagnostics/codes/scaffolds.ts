import { fatal, warning } from "./entry.js";

export const scaffoldCodes = {
  "already-exists": fatal("`new` or `eject` would replace something that the project has."),
  "scaffold-shadows": warning("A new definition hides one of a source or the library."),
  "ambiguous-id": fatal("`explain` was given an id that more than one kind has."),
  "unknown-template": fatal("No template root has a template of this name."),
  "eject-changes-output": fatal("A copy in the project would change the output, so none was made."),
};
