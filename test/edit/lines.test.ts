import { expect, test } from "vitest";
import { clip } from "../../src/diagnostics/terminal-line.js";
import { ListState } from "../../src/features/edit/flow/list-state.js";
import { listLines } from "../../src/features/edit/flow/list-view.js";

test("a clipped line fits, wherever its symbols stand", () => {
  expect(clip("↑↓ move · enter choose", 10)).toBe("↑↓ move ·…");
});

test.each([
  [80, 24],
  [50, 12],
])("a long list fits %i by %i, and keeps its notes in view", (columns, rows) => {
  const items = Array.from({ length: 500 }, (_, value) => ({
    value,
    label: `a-name-that-runs-on-and-on-and-on-and-on-and-on-and-on-and-on-${value}`,
    group: `group ${Math.floor(value / 100)}`,
    about: "Words \x1b[2J ".repeat(50),
  }));
  const look = { title: "Skills", keys: "↑↓ move · ".repeat(10), note: () => "its note", status: () => ["Tokens"] };
  const lines = listLines(new ListState(items, 250), look, { columns, rows, paint: (_, text) => text });
  expect(lines.length).toBeLessThan(rows);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThan(columns);
  expect(lines.join("\n")).toMatch(/group 2\n(.*\n)*.*a-name.*….*-250 +its note\n/);
  expect(lines.join("")).not.toContain("\x1b");
});
