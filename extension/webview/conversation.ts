import type { Prompt, Question, Tasklet } from "../../wasm/js/api.ts";
import { dollars, facts, plural } from "../src/words.ts";
import { h, icon } from "./dom.ts";
import { drawSummary } from "./summary.ts";
import { markdownText, plainText } from "./text.ts";

/** A code generator or formatter can touch thousands. */
const MOST_FILES = 20;

const dateAndTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The body of an open tasklet: its summary, its prompts in order, then what it touched and cost. */
export function conversation(tasklet: Tasklet): HTMLElement[] {
  return [
    ...drawSummary(tasklet),
    h("ol", { class: "prompts", "aria-label": "Prompts" }, ...tasklet.prompts.map(drawPrompt)),
    summary(tasklet),
  ];
}

function drawPrompt(prompt: Prompt): HTMLElement {
  const plan = prompt.type === "plan";
  const time = Date.parse(prompt.timestamp);
  return h(
    "li",
    { class: "prompt" },
    h(
      "h3",
      {},
      icon(plan ? "checklist" : "tools"),
      h("span", { class: "type" }, plan ? "Plan" : "Build"),
      !!prompt.agent && prompt.agent !== prompt.type && h("span", { class: "dim" }, prompt.agent),
      !Number.isNaN(time) && h("time", { class: "dim", datetime: prompt.timestamp }, dateAndTime.format(time)),
    ),
    h("div", { class: "input", role: "group", "aria-label": "Prompt" }, plainText(prompt.text)),
    ...prompt.questions.map(drawQuestion),
    !!prompt.reply && h("div", { class: "reply", role: "group", "aria-label": "Reply" }, markdownText(prompt.reply)),
  );
}

function drawQuestion({ text, options, answers }: Question): HTMLElement {
  // An answer that the user typed is among no options.
  const choices = [...new Set([...options, ...answers])].map((choice) =>
    answers.includes(choice)
      ? h("li", { class: "chosen" }, icon("pass-filled"), h("span", { class: "unseen" }, "Answer: "), plainText(choice))
      : h("li", { class: "dim" }, icon("circle-large-outline"), plainText(choice)),
  );
  return h(
    "div",
    { class: "question", role: "group", "aria-label": "Question" },
    h("div", { class: "asked" }, icon("question"), plainText(text)),
    h("ul", {}, ...choices),
    answers.length === 0 && h("p", { class: "dim" }, "Dismissed without an answer"),
  );
}

function summary({ id, model, cost, tokens, files, commits = [] }: Tasklet): HTMLElement {
  const used = tokens.input + tokens.output + tokens.reasoning + tokens.cache_read + tokens.cache_write;
  const hidden = files.length - MOST_FILES;
  const rows: [string, string][] = [
    ["Model", model ?? ""],
    ["Cost", facts(cost > 0 && dollars(cost), used > 0 && plural(used, "token"))],
    ["Files", files.slice(0, MOST_FILES).join("\n") + (hidden > 0 ? `\nand ${plural(hidden, "other")}` : "")],
    ["Commits", commits.map((commit) => commit.slice(0, 7)).join(", ") || "None on this branch"],
    ["Tasklet", id.slice(0, 12)],
  ];
  const cells = rows.filter(([, value]) => value).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
  return h("dl", {}, ...cells);
}
