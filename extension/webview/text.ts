import { plural } from "../src/words.ts";
import { button, h } from "./dom.ts";
import { renderMarkdown } from "./markdown.ts";

/** Text is laid out this many characters at a time, so that a pasted log cannot freeze the panel. */
const PIECE = 20_000;

/** What a person typed, exactly as typed. */
export function plainText(text: string): HTMLElement {
  return clipped(text, (head) => h("div", { class: "plain" }, head));
}

export function markdownText(text: string): HTMLElement {
  return clipped(text, (head) => {
    const element = h("div", { class: "markdown" });
    element.innerHTML = renderMarkdown(head);
    return element;
  });
}

/** Draws the first piece, and the others as plain text on request. */
function clipped(text: string, draw: (head: string) => HTMLElement): HTMLElement {
  const [head = "", ...rest] = pieces(text);
  const element = h("div", {}, draw(head));
  if (rest.length === 0) return element;
  const showRest = (): void => {
    const remainder = h("div", { tabindex: "-1" }, ...rest.map((piece) => h("div", { class: "plain piece" }, piece)));
    more.replaceWith(remainder);
    remainder.focus({ preventScroll: true });
  };
  const more = button(`Show ${plural(text.length - head.length, "more character")}`, showRest, "link");
  element.append(more);
  return element;
}

/** Cuts text after a line where one ends nearby, and never inside a character. */
export function pieces(text: string): string[] {
  const result: string[] = [];
  for (let start = 0; start < text.length; ) {
    let piece = text.slice(start, start + PIECE);
    if (start + PIECE < text.length) {
      const lineEnd = piece.lastIndexOf("\n") + 1;
      piece = lineEnd > PIECE / 2 ? piece.slice(0, lineEnd) : piece.replace(/[\ud800-\udbff]$/, "");
    }
    result.push(piece);
    start += piece.length;
  }
  return result;
}
