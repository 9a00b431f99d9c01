import type { Tasklet } from "../../wasm/js/api.ts";
import { modelName } from "../src/words.ts";
import { h, icon } from "./dom.ts";

/** A tasklet's summary, or nothing when its title has said it all. */
export function gist({ title, summary: { intent, decisions, reasons, model } }: Tasklet): HTMLElement[] {
  const newIntent = !["", title, `${title}.`].includes(intent);
  if (!newIntent && decisions.length + reasons.length === 0) return [];
  return [
    h(
      "section",
      { class: "summary", "aria-label": "Summary" },
      h(
        "h3",
        {},
        icon(model ? "sparkle" : "note"),
        h("strong", {}, "Summary"),
        h(
          "span",
          { class: "dim" },
          model ? `written by the model ${modelName(model)}` : "quoted from the conversation",
        ),
      ),
      newIntent && h("p", {}, ...withCode(intent)),
      ...points("Decisions", decisions),
      ...points("Reasons", reasons),
    ),
  ];
}

function points(heading: string, texts: string[]): HTMLElement[] {
  if (texts.length === 0) return [];
  return [h("h4", { class: "dim" }, heading), h("ul", {}, ...texts.map((text) => h("li", {}, ...withCode(text))))];
}

/** Plain text, with what stands in back quotes as code. */
export function withCode(text: string): (HTMLElement | string)[] {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
}
