import { expect, test } from "vitest";
import { columnWidth, widthOf, widthsOf } from "./room.ts";

test("widths come from the levels that lie side by side", () => {
  const stacked = { size: 500, groups: [{ size: 400 }, { size: 300 }] };
  expect(widthsOf({ orientation: 0, groups: [{ size: 700 }, stacked] })).toEqual([700, 500, 500]);
  expect(widthsOf({ orientation: 1, groups: [{ size: 700 }, stacked] })).toEqual([undefined, 400, 300]);
});

test("tabs reach the next stop, and wide characters count twice", () => {
  expect([widthOf("a\tb", 4), widthOf("é値", 4)]).toEqual([5, 3]);
});

test("the column narrows before it goes", () => {
  expect([60, 90, 102, 103].map((longest) => columnWidth(120, longest))).toEqual([30, 28, 16, 0]);
  expect(columnWidth(50, 10)).toBe(0);
});
