import type { Result } from "../diagnostics/result.js";
import type { Definition, Index } from "./definition.js";

/** An index that is found when it is first used. What was wrong in its folders is then its `unread`. */
export function lazyIndex<D extends Definition>(find: () => Result<Index<D>>): Index<D> {
  let index: Index<D> | undefined;
  return new Proxy(new Map(), {
    get(_, key) {
      if (!index) {
        const { value, diagnostics } = find();
        index = Object.assign(value, { unread: diagnostics });
      }
      const member: unknown = Reflect.get(index, key);
      return typeof member === "function" ? member.bind(index) : member;
    },
  });
}
