import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { lazy } from "../../fs/cache.js";
import type { Setting } from "./entries.js";
import { isRestriction, pathRule } from "./entries.js";

// An exception such as `Read(!.env.example)` lifts the rules before it in its list.

import ignore from "ignore";

/** Settings that are written together, and so mean their own exceptions. */
export interface RuleGroup {
  /** An exception may lift the rules of its own layer. */
  layer: unknown;
  settings: Setting[];
  /** How to keep one of its rules from being lifted. */
  help?: string;
}

/** Refuses each exception that lifts a rule of an earlier group in another layer. */
export function checkExceptions(groups: RuleGroup[]): Diagnostic[] {
  const rules = groups.flatMap((group) => {
    const restrictions = group.settings.filter(isRestriction);
    const lastPlaces = new Map(restrictions.map((setting, index) => [textOf(setting), index]));
    return restrictions.map((setting, index) => {
      const rule = pathRule(setting);
      return {
        ...rule,
        setting,
        group,
        matcher: lazy(() => ignore({ allowRelativePaths: true }).add(rule.pattern)),
        sample: rule.pattern.replace(/^\/+|\*\*\//g, "") || "*",
        isLiftedAlready: (exception: Setting): boolean => (lastPlaces.get(textOf(exception)) ?? -1) > index,
      };
    });
  });
  return rules.flatMap((exception, index) => {
    if (!exception.isException) return [];
    const { setting, group, tool } = exception;
    const lifted = rules
      .slice(0, index)
      .find(
        (rule) =>
          rule.group.layer !== group.layer &&
          !rule.isException &&
          rule.tool === tool &&
          rule.setting.keys[1] === setting.keys[1] &&
          !rule.isLiftedAlready(setting) &&
          (rule.matcher().ignores(exception.sample) || exception.matcher().ignores(rule.sample)),
      );
    if (!lifted) return [];
    const message = `this exception lifts the rule ${lifted.setting.value} of ${lifted.setting.origin}`;
    const help = lifted.group.help ?? "Remove it, or take that piece out under `exclude`.";
    return diagnostic("deny-lifted", message, setting.place(), help);
  });
}

function textOf({ keys, value }: Setting): string {
  return `${keys[1]} ${value}`;
}
