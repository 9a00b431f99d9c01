import type { Story, Survival } from "../../wasm/js/api.ts";
import type { Ask, Entry, FromPage } from "../src/protocol.ts";
import { age, facts, modelName, oneLine, plural } from "../src/words.ts";
import { testsOf } from "./commands.ts";
import { conversation, neighbour } from "./conversation.ts";
import { button, h, icon } from "./dom.ts";
import { gist } from "./gist.ts";
import { summary, survivalOf, toolbar } from "./summary.ts";

/** One tasklet in the list. It asks for its conversation only while it is open. */
export class Card {
  readonly #title = h("span", { class: "title" });
  readonly #facts = h("span", { class: "facts dim" });
  readonly #badge = h("span", { class: "badge" }, "overwritten");
  readonly #header = h(
    "button",
    { type: "button", "aria-expanded": "false" },
    icon("chevron-right"),
    this.#title,
    this.#badge,
    this.#facts,
  );
  readonly #body = h("div", { class: "body", hidden: "" }, h("p", { class: "dim" }, "Loading…"));
  readonly element = h("article", { class: "tasklet" }, h("h2", {}, this.#header), this.#body);

  readonly #survival = h("div", {}, h("span", { class: "dim" }, "Counting…"));
  readonly #ask: Ask = (verb, part) => this.send({ type: "verb", verb, target: { ...part, id: this.id } });

  #revision = "";
  /** The survival on show, as JSON. */
  #counted = "";
  #fetched: string | undefined;
  /** The conversation on show, as JSON. */
  #drawn = "";
  /** Whether the reader opened or closed it, which the selection then does not undo. */
  #chosen = false;
  #picked = false;

  constructor(
    private readonly id: string,
    private readonly send: (message: FromPage) => void,
  ) {
    this.#header.addEventListener("click", () => {
      const open = this.#body.hidden !== false;
      this.#chosen = true;
      this.#setOpen(open);
      if (open) send({ type: "pick", id });
    });
  }

  update(entry: Entry, picked: boolean, revision: string): void {
    this.element.style.setProperty("--tasklet", `var(--vscode-${entry.colour.replace(".", "-")})`);
    this.#title.textContent = oneLine(entry.title);
    this.#badge.hidden = !entry.overwritten;
    this.#facts.textContent = facts(
      oneLine(entry.author ?? ""),
      age(entry.timestamp),
      modelName(entry.model),
      entry.imported && "imported",
      entry.retitled && "retitled",
      entry.lines > 0 && `${plural(entry.lines, "line")} in this file`,
    );
    this.#header.setAttribute("aria-current", String(picked));
    this.#revision = revision;
    const newlyPicked = picked && !this.#picked;
    this.#picked = picked;
    this.#setOpen(newlyPicked || (this.#chosen ? !this.#body.hidden : picked));
  }

  fill(story: Story): void {
    const json = JSON.stringify(story);
    if (json === this.#drawn) return;
    this.#drawn = json;
    const { tasklet, turns, previous, next, tests } = story;
    const ask = this.#ask;
    const askOf =
      (id = ""): Ask =>
      (verb, part) =>
        this.send({ type: "verb", verb, target: { ...part, id } });
    this.#body.replaceChildren(
      ...gist(tasklet),
      ...(tests ? [testsOf(tests)] : []),
      ...(previous ? [neighbour("Earlier", previous, askOf(previous.tasklet))] : []),
      conversation(turns, ask),
      ...(next ? [neighbour("Later", next, askOf(next.tasklet))] : []),
      summary(tasklet, this.#survival, ask),
      toolbar(ask),
    );
  }

  /** Shows how much is left, or why that is not known. */
  count(survival: Survival | string): void {
    const json = JSON.stringify(survival);
    if (json === this.#counted) return;
    this.#counted = json;
    this.#survival.replaceChildren(...(typeof survival === "string" ? [survival] : survivalOf(survival, this.#ask)));
  }

  fail(message: string): void {
    const retry = button("Try Again", () => this.send({ type: "fetch", id: this.id }), "link");
    this.#drawn = "";
    this.#body.replaceChildren(h("p", { role: "alert" }, message), retry);
  }

  #setOpen(open: boolean): void {
    this.#body.hidden = !open;
    this.#header.setAttribute("aria-expanded", String(open));
    if (!open || this.#fetched === this.#revision) return;
    this.#fetched = this.#revision;
    this.send({ type: "fetch", id: this.id });
  }
}
