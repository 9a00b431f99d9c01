import { expect, test } from "vitest";
import { renderMarkdown } from "./markdown.ts";

test("highlights code in a known language and escapes the rest", () => {
  expect(renderMarkdown("```py\nreturn 1\n```")).toContain('<span class="hljs-keyword">return</span>');
  expect(renderMarkdown("```unknown\n<b>\n```")).toContain("&lt;b&gt;");
});

test.each([
  "<script>alert(1)</script>",
  '<img src="a.png">',
  "![a](https://example.invalid/a.png)",
  "![<b>](data:image/png;base64,AAAA)",
  "[a](command:workbench.action.reloadWindow)",
  "[a](COMMAND:x)",
  "[a](vscode://file/a)",
  "[a](javascript:alert(1))",
  "[a](file:///a)",
  "[a][b]\n\n[b]: command:x",
  "<command:x>",
])("%j makes no element but a paragraph", (text) => {
  expect(renderMarkdown(text).replace(/<\/?p>/g, "")).not.toContain("<");
});

test("keeps web links", () => {
  expect(renderMarkdown("[a](https://example.invalid/)")).toBe('<p><a href="https://example.invalid/">a</a></p>\n');
});

test("puts headings below the panel's own", () => {
  expect(renderMarkdown("# a\n##### b")).toBe("<h4>a</h4>\n<h6>b</h6>\n");
});

test("aligns table cells without inline styles", () => {
  expect(renderMarkdown("|a|\n|-:|\n|1|")).toContain('<td class="align-right">1</td>');
});
