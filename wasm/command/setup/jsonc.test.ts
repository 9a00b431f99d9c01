import { expect, test } from "vitest";
import { append, parse, remove } from "./jsonc.ts";

test.each([
  ["[]", "[0]"],
  ["[1]", "[1, 0]"],
  ["[ 1, 2 ]", "[ 1, 2, 0 ]"],
  ["[1,]", "[1, 0,]"],
  ["[1 /* one */]", "[1, 0 /* one */]"],
  ["[\n]", "[\n  0\n]"],
  ["[\n\t1\n]", "[\n\t1,\n\t0\n]"],
  ["[\r\n  1,\r\n]", "[\r\n  1,\r\n  0,\r\n]"],
  ["[\n  1 // one, alone\n  // 2,\n]", "[\n  1, // one, alone\n  // 2,\n  0\n]"],
  ["[\n  1 /* , */ ,\n]", "[\n  1 /* , */ ,\n  0,\n]"],
  ["[\n  1] // end", "[\n  1, 0] // end"],
  ["[ // none yet\n]", "[ // none yet\n  0\n]"],
])("an item joins %j in its layout, and leaves no trace", (before, after) => {
  expect(append(before, parse(before), "0")).toBe(after);
  expect(remove(after, parse(after).children.at(-1))).toBe(before);
});

test.each([
  ["[0, 1]", "[1]"],
  ["[1, 0, 2]", "[1, 2]"],
  ["[1,0,2]", "[1,2]"],
  ["[0,]", "[]"],
  ["[\n  0,\n  1\n]", "[\n  1\n]"],
  ["[\n  0, // mine\n  1\n]", "[\n  // mine\n  1\n]"],
  ["[\n  1, // one\n  0]", "[\n  1 // one\n  ]"],
  ["[0 /* mine */, 1]", "[/* mine */ 1]"],
])("removing from %j keeps the rest and its comments", (before, after) => {
  const item = parse(before).children.find((child) => child.value === 0);
  expect(remove(before, item)).toBe(after);
});

test("a fault is given with its line, column and cause", () => {
  expect(() => parse('{\r\n  "a": 1\r\n  "b": 2\r\n}')).toThrow("line 3, column 3: comma expected");
});
