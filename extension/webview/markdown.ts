import hljs from "highlight.js/lib/common";
import MarkdownIt from "markdown-it";

/** Longer code is left plain, since some grammars take quadratic time. */
const MOST_HIGHLIGHTED = 10_000;

const markdown = new MarkdownIt({
  html: false,
  highlight: (code: string, language: string): string =>
    code.length <= MOST_HIGHLIGHTED && hljs.getLanguage(language)
      ? hljs.highlight(code, { language, ignoreIllegals: true }).value
      : "",
});
const { escapeHtml } = markdown.utils;

// A `command:`, `vscode:` or `file:` address stays text.
markdown.validateLink = (url: string): boolean => /^https?:\/\//i.test(url);

// Loading an image would tell its host who is reading, so only its description and address are shown.
markdown.renderer.rules.image = (tokens, index): string => {
  const image = tokens[index];
  return escapeHtml(`[image: ${image?.content} (${image?.attrGet("src")})]`);
};

markdown.core.ruler.push("fit_panel", ({ tokens }): void => {
  for (const token of tokens) {
    // The panel's own headings go down to level 3.
    if (token.type.startsWith("heading_")) token.tag = `h${Math.min(6, Number(token.tag.slice(1)) + 3)}`;
    // Table cells are aligned by inline styles, which the content security policy forbids.
    const style = token.attrGet("style");
    if (style) token.attrs = [["class", String(style).replace("text-align:", "align-")]];
  }
});

/** Turns untrusted Markdown into HTML that loads nothing and runs nothing. */
export function renderMarkdown(text: string): string {
  return markdown.render(text);
}
