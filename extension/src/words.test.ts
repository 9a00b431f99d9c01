import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { age, escapeMarkdown, oneLine } from "./words.ts";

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
