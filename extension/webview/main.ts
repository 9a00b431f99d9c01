// The page in the Prompts panel. It draws what the extension sends and decides nothing.

import type { Action, FromPage, Listing, Notice, ToPage } from "../src/protocol.ts";
import { plural } from "../src/words.ts";
import { Card } from "./card.ts";
import { arrange, button, h, icon } from "./dom.ts";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

/** Tasklets are listed this many at a time. */
const PAGE = 50;
const LABELS: Record<Action, string> = { show: "Show AI Blame", retry: "Try Again", log: "Open Log" };

const vscode = acquireVsCodeApi();
const send = (message: FromPage): void => vscode.postMessage(message);

const status = h("header", { role: "status" });
const list = h("div");
const actions = h("footer");
document.body.append(h("main", {}, status, list, actions));

/** The cards on show. One that stays listed is kept, so moving within a block redraws nothing. */
let cards = new Map<string, Card>();
let lastPicked: string | undefined;

function drawNotice({ heading, detail, busy, actions: offered = [] }: Notice): void {
  // Every second piece stood between backticks.
  const pieces = detail.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));
  status.replaceChildren(
    h("h1", {}, busy && icon("loading codicon-modifier-spin"), heading),
    h("p", { class: "dim" }, ...pieces),
  );
  cards = new Map();
  list.replaceChildren();
  actions.replaceChildren(
    ...offered.map((action, index) =>
      button(LABELS[action], () => send({ type: "action", action }), index === 0 ? "primary" : "secondary"),
    ),
  );
}

function drawListing(listing: Listing, limit: number): void {
  const { place, count, note, entries, picked, revision } = listing;
  status.replaceChildren(h("h1", {}, place, " ", h("span", { class: "badge count" }, count)));
  if (note) status.append(h("p", { class: "dim" }, note));

  const shown = entries.filter(({ id }, index) => index < limit || id === picked);
  cards = new Map(shown.map(({ id }) => [id, cards.get(id) ?? new Card(id, send)]));
  for (const entry of shown) cards.get(entry.id)?.update(entry, entry.id === picked, revision);
  arrange(
    list,
    [...cards.values()].map((card) => card.element),
  );

  actions.replaceChildren();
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
      else drawListing(data.view, Math.max(PAGE, cards.size - (cards.size % PAGE)));
      break;
    case "tasklet":
      cards.get(data.tasklet.id)?.fill(data.tasklet);
      break;
    case "tasklet-failed":
      cards.get(data.id)?.fail(data.message);
      break;
  }
});
send({ type: "ready" });
