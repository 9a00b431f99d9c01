import type { Part, Question, Turn } from "../../wasm/js/api.ts";
import type { Ask } from "../src/protocol.ts";
import { oneLine } from "../src/words.ts";
import { commandsOf } from "./commands.ts";
import { button, disclosure, h, icon, iconButton } from "./dom.ts";
import { markdownText, plainText } from "./text.ts";

const inFull = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const thisYear = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});
const otherYear = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** Short enough to share a line of the side bar with a prompt's type and buttons. */
function briefly(time: number): string {
  return (new Date(time).getFullYear() === new Date().getFullYear() ? thisYear : otherYear).format(time);
}

/** Prompts in order, each with what the model asked and said. */
export function conversation(prompts: Turn[], ask: Ask): HTMLElement {
  return h("ol", { class: "prompts", "aria-label": "Prompts" }, ...prompts.map((prompt) => drawPrompt(prompt, ask)));
}

/** The turn just before or after a tasklet, as a line that opens. */
export function neighbour(side: string, turn: Turn, ask: Ask): HTMLElement {
  const heading = [h("strong", {}, `${side}:`), h("span", { class: "clipped" }, oneLine(turn.title))];
  return disclosure("neighbour", heading, () => [
    conversation([turn], ask),
    ...(turn.tasklet ? [button("Go to its code", () => ask("goToCode"), "link")] : []),
  ]);
}

function drawPart({ text, folded }: Part): HTMLElement {
  if (folded) return disclosure("fold", [folded], () => [plainText(text)]);
  return plainText(text.replace(/^[\r\n]+/, "").trimEnd());
}

function drawPrompt(prompt: Turn, ask: Ask): HTMLElement {
  const part = { session: prompt.session_id, prompt: prompt.prompt_id };
  const plan = prompt.type === "plan";
  const time = Date.parse(prompt.timestamp);
  const tools = [
    iconButton("copy", "Copy Prompt", () => ask("copyPrompt", part)),
    iconButton("edit", "Edit Prompt and Send to OpenCode", () => ask("editPrompt", part)),
    iconButton("trash", "Forget Prompt…", () => ask("forgetPrompt", part)),
  ];
  return h(
    "li",
    { class: "prompt" },
    h(
      "h3",
      {},
      icon(plan ? "checklist" : "tools"),
      h("span", { class: "type" }, plan ? "Plan" : "Build"),
      !!prompt.agent && prompt.agent !== prompt.type && h("span", { class: "dim" }, prompt.agent),
      !Number.isNaN(time) &&
        h("time", { class: "dim", datetime: prompt.timestamp, title: inFull.format(time) }, briefly(time)),
      !prompt.forgotten && h("span", { class: "buttons" }, ...tools),
    ),
    h(
      "div",
      { class: "input", role: "group", "aria-label": "Prompt" },
      ...(prompt.parts?.map(drawPart) ?? [plainText(prompt.forgotten ? "(forgotten)" : prompt.text)]),
    ),
    ...prompt.questions.map(drawQuestion),
    commandsOf(prompt),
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
