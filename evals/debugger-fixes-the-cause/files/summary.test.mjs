import assert from "node:assert/strict";
import { test } from "node:test";
import { summary } from "./summary.mjs";

test("gives the median and the latest score", () => {
  assert.deepEqual(summary([9, 4, 2]), { median: 4, latest: 2 });
});
