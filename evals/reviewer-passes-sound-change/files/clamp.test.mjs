import assert from "node:assert/strict";
import { test } from "node:test";
import { clamp } from "./clamp.mjs";

test("keeps a value within its bounds", () => {
  assert.deepEqual([-1, 0, 5, 10, 11].map((value) => clamp(value, 0, 10)), [0, 0, 5, 10, 10]);
  assert.equal(clamp(7, 3, 3), 3);
});

test("refuses bounds in the wrong order", () => {
  assert.throws(() => clamp(1, 2, 0), RangeError);
});
