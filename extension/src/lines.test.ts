import { describe, expect, test } from "vitest";
import { followSpan, Lines, selectedLines } from "./lines.ts";

const range = (start, end, tasklets, origin = "agent") => ({ start, end, tasklets, origin, via: [] });
const span = (startLine, startCharacter, endLine, endCharacter) => ({
  start: { line: startLine, character: startCharacter },
  end: { line: endLine, character: endCharacter },
});
const sample = () =>
  new Lines({ lines: 6, ranges: [range(2, 2, ["a"]), range(3, 3, ["a"], "mixed"), range(5, 6, ["b", "a"])] });
const picture = (lines) => Array.from({ length: lines.length }, (_, i) => lines.at(i)?.tasklets[0] ?? ".").join("");

test("a block is a tasklet's run of lines, whoever has edited them since", () => {
  expect(sample().blocks).toEqual([
    { start: 1, end: 2, tasklet: "a" },
    { start: 4, end: 5, tasklet: "b" },
  ]);
});

test("a line counts for the tasklet that wrote it last", () => {
  expect(Object.fromEntries(sample().tally())).toEqual({ a: 2, b: 2 });
  expect(sample().traced).toBe(4);
});

test("a span gives each range that it touches once", () => {
  expect(sample().within({ start: 2, end: 99 })).toEqual([range(3, 3, ["a"], "mixed"), range(5, 6, ["b", "a"])]);
});

describe("until the core answers, markers move with their lines", () => {
  test.each([
    ["typing within a line", span(1, 2, 1, 2), "x", ".aa.bb"],
    ["Enter at the end of a line", span(1, 9, 1, 9), "\n", ".a.a.bb"],
    ["Enter at the start of a line", span(1, 0, 1, 0), "\n", "..aa.bb"],
    ["pasting CRLF lines", span(4, 0, 4, 0), "x\r\ny\r\n", ".aa...bb"],
    ["deleting whole lines", span(1, 0, 4, 0), "", ".bb"],
    ["joining two lines", span(2, 9, 3, 0), "", ".aabb"],
  ])("%s", (_, at, text, expected) => {
    const lines = sample();
    expect(lines.blocks).toHaveLength(2);
    lines.follow({ range: at, text });
    expect(picture(lines)).toBe(expected);
    expect(lines.blocks.at(-1).end).toBe(expected.length - 1);
  });

  test("pasting more lines than a call has arguments", () => {
    const lines = sample();
    lines.follow({ range: span(0, 0, 0, 0), text: "\n".repeat(500_000) });
    expect(lines.blocks[0].start).toBe(500_001);
  });
});

test("a click on a line number selects one line", () => {
  expect(selectedLines(span(3, 0, 4, 0))).toEqual({ start: 3, end: 3 });
  expect(selectedLines(span(3, 0, 3, 0))).toEqual({ start: 3, end: 3 });
  expect(selectedLines(span(3, 0, 4, 1))).toEqual({ start: 3, end: 4 });
});

test.each([
  ["a line added above", [2, 0, 2, 0], "a\n", [3, 5]],
  ["a line added among them", [3, 4, 3, 4], "\n", [2, 5]],
  ["a line added below", [5, 0, 5, 0], "a\n", [2, 4]],
  ["their last line removed", [4, 0, 5, 0], "", [2, 3]],
  ["a removal that reaches into them", [0, 0, 3, 0], "", [0, 1]],
])("lines 2 to 4 follow %s", (_, [a, b, c, d], text, [start, end]) => {
  const range = { start: { line: a, character: b }, end: { line: c, character: d } };
  expect(followSpan({ start: 2, end: 4 }, { range, text })).toEqual({ start, end });
});
