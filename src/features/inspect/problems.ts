// Diagnostics about settings and servers, for commands that promise to show no secret.

import { hideSecrets } from "../../diagnostics/credentials.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { kindNamed } from "../../kinds/catalogue.js";
import type { KindName } from "../../kinds/registry.js";
import { findIndex } from "../../project/find-definitions.js";
import type { Project } from "../../project/load.js";

/** A report quotes the line that a diagnostic points at, and a line of settings may hold a secret of no known form. */
export function unquoted({ line, column: _column, length: _length, ...rest }: Diagnostic): Diagnostic {
  return { ...rest, message: hideSecrets(line === undefined ? rest.message : `${rest.message} (line ${line})`) };
}

/** Why some servers are missing from a list. Their ids are in their file, so one that does not parse shows none. */
export function unreadFiles(project: Project, name: KindName): Diagnostic[] {
  if (name !== "mcp") return [];
  const { value, diagnostics } = findIndex(project, name, kindNamed(project.kinds, name), project.sources);
  return [...diagnostics, ...(value.unread ?? [])].map((entry) => ({ ...unquoted(entry), severity: "warning" }));
}
