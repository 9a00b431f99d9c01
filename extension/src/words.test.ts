import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { age, escapeMarkdown, imported, oneLine } from "./words.ts";

test.each([
  ["2026-03-10T11:59:30Z", "just now"],
  ["2026-03-11T12:00:00Z", "just now"],
  ["2026-03-10T12:59:00+01:00", "1 minute ago"],
  ["2026-03-07T11:00:00Z", "3 days ago"],
  ["2024-03-01T00:00:00Z", "2 years ago"],
  ["", ""],
])("the age of %j is %j", (timestamp, expected) => {
  expect(age(timestamp, Date.parse("2026-03-10T12:00:00Z"))).toBe(expected);
});

test("a title stays on one line and in its own order", () => {
  expect(oneLine(" a\r\n\tb\u001bc\u202ed\u2028e ")).toBe("a b c d e");
});

test.each(["**a** _b_ `c` ~~d~~", "[a](command:b)", "![a](b.png)", "<b>a</b> &amp;", "# a", "1. a", "a\\"])(
  "%j means itself once escaped",
  (text) => {
    const markdown = new MarkdownIt({ html: true });
    expect(markdown.render(escapeMarkdown(text))).toBe(`<p>${markdown.utils.escapeHtml(text)}</p>\n`);
  },
);

test.each([
  [{ sessions: 0 }, "Found no past session of shop."],
  [{ sessions: 0, known: 2 }, "Nothing is new in shop."],
  [{ answered: { lines: 0 } }, "Imported 1 session into shop. No imported line is in the work tree today."],
  [{ answered: { lines: 0, partial: true } }, "Imported 1 session into shop."],
  [
    { answered: { lines: 1, files: 1, try: "a.py" } },
    "Imported 1 session into shop. Now 1 line in 1 file has an answer. Try a.py.",
  ],
  [
    { answered: { lines: 1200, files: 2, partial: true } },
    "Imported 1 session into shop. Now at least 1,200 lines in 2 files have an answer.",
  ],
  [
    { skipped: [{ transcript: "a" }, { transcript: "a" }], warnings: ["x", "y"] },
    "Imported 1 session into shop. The log lists 1 transcript with skipped records, and 2 warnings.",
  ],
])("an import that gave %j is summed up", (fields, said) => {
  expect(imported("shop", { sessions: 1, known: 0, skipped: [], ...fields })).toBe(said);
});
