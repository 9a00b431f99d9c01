// The page in the Prompts panel. It draws what the extension sends and decides nothing.

import type { Action, Ask, FromPage, Listing, Notice, Single, ToPage } from "../src/protocol.ts";
import { plural } from "../src/words.ts";
import { Card } from "./card.ts";
import { conversation } from "./conversation.ts";
import { arrange, button, h, icon } from "./dom.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

/** Tasklets are listed this many at a time. */
const PAGE = 50;
const LABELS: Record<Action, string> = {
  show: "Show AI Blame",
  retry: "Try Again",
  log: "Open Log",
  cancel: "Cancel",
  install: "Install OpenCode Plugin",
  fetch: "Fetch Traces",
  check: "Check Again",
  import: "Import Past Sessions",
};

const vscode = acquireVsCodeApi();
const send = (message: FromPage): void => vscode.postMessage(message);

const header = h("header");
const list = h("div");
const actions = h("footer");
const spoken = h("div", { role: "status", class: "unseen" });
document.body.append(h("main", {}, header, list, actions), spoken);

/** The cards on show. One that stays listed is kept, so moving within a block redraws nothing. */
let cards = new Map<string, Card>();
let lastPicked: string | undefined;

/** Tells a screen reader, but only of news: it stays quiet while the cursor moves within a block. */
function announce(text: string): void {
  if (spoken.textContent !== text) spoken.textContent = text;
}

function drawNotice({ heading, detail, diagnosis = [], offer, busy, actions: offered = [] }: Notice): void {
  // Every second piece stood between backticks.
  const pieces = detail.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
  header.replaceChildren(
    h("h1", {}, busy && icon("loading codicon-modifier-spin"), heading),
    h("p", { class: "dim" }, ...pieces),
    ...diagnosis.map((text) => h("p", { class: "diagnosis" }, text)),
  );
  if (offer) {
    header.prepend(
      h(
        "section",
        { class: "offer" },
        h("h1", {}, icon("history"), offer.heading),
        h("p", {}, offer.detail),
        button(LABELS.import, () => send({ type: "action", action: "import" }), "primary"),
      ),
    );
  }
  announce(offer ? `${heading}. ${offer.heading}` : heading);
  cards = new Map();
  list.replaceChildren();
  actions.replaceChildren(
    ...offered.map((action, index) =>
      button(LABELS[action], () => send({ type: "action", action }), index === 0 && !offer ? "primary" : "secondary"),
    ),
  );
}

function drawTurn({ place, note, turn }: Single): void {
  const ask: Ask = (verb, part) => send({ type: "verb", verb, target: { ...part, id: turn.tasklet ?? "" } });
  header.replaceChildren(h("h1", {}, place), h("p", { class: "dim" }, note));
  announce(`${place}. ${turn.title}`);
  cards = new Map();
  list.replaceChildren(h("div", { class: "body" }, conversation([turn], ask)));
  actions.replaceChildren(...(turn.tasklet ? [button("Go to Code", () => ask("goToCode"), "secondary")] : []));
}

function drawListing(listing: Listing, limit: number): void {
  const { place, count, note, entries, picked, revision } = listing;
  header.replaceChildren(h("h1", {}, place, " ", h("span", { class: "badge count" }, count)));
  if (note) header.append(h("p", { class: "dim" }, note));
  announce([entries.find(({ id }) => id === picked)?.title, count, note].filter(Boolean).join(". "));

  const shown = entries.filter(({ id }, index) => index < limit || id === picked);
  cards = new Map(shown.map(({ id }) => [id, cards.get(id) ?? new Card(id, send)]));
  for (const entry of shown) cards.get(entry.id)?.update(entry, entry.id === picked, revision);
  arrange(
    list,
    [...cards.values()].map((card) => card.element),
  );

  actions.replaceChildren();
  if (listing.actions?.includes("show")) {
    header.append(button("Show the whole file", () => send({ type: "action", action: "show" }), "link"));
  }
  if (shown.length < entries.length) {
    const showMore = (): void => {
      drawListing(listing, limit + PAGE);
      list.children[limit]?.querySelector("button")?.focus();
    };
    actions.append(
      button(`Show More (${plural(entries.length - shown.length, "tasklet")} left)`, showMore, "secondary"),
    );
  }
  if (picked && picked !== lastPicked) {
    cards.get(picked)?.element.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
  lastPicked = picked;
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  switch (data.type) {
    case "view":
      if (data.view.kind === "notice") drawNotice(data.view);
      else if (data.view.kind === "turn") drawTurn(data.view);
      else drawListing(data.view, Math.max(PAGE, cards.size - (cards.size % PAGE)));
      break;
    case "story":
      cards.get(data.story.tasklet.id)?.fill(data.story);
      break;
    case "survival":
      cards.get(data.id)?.count(data.survival);
      break;
    case "tasklet-failed":
      cards.get(data.id)?.fail(data.message);
      break;
  }
});
send({ type: "ready" });
