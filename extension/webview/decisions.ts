// The page of the Decisions view. A predicate arrives with a clone, so all of its text is untrusted.

import type { Predicate, Relationship } from "../../wasm/js/api.ts";
import type { FromPage, Shown } from "../src/decisions/protocol.ts";
import { age, facts, plural } from "../src/words.ts";
import { button, h, icon } from "./dom.ts";
import { withCode } from "./gist.ts";
import { sanitise } from "./sanitise.ts";
import { markdownText, plainText } from "./text.ts";

const LEVELS = ["One-liner", "Short", "Long"] as const;
type Level = (typeof LEVELS)[number];

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): Level | undefined;
  setState(level: Level): void;
};

const vscode = acquireVsCodeApi();
const main = document.body.appendChild(h("main", { class: "decisions" }));
let level: Level = vscode.getState() ?? "Short";
/** What is on show, as JSON. Drawing it again would lose the focus and the selection. */
let drawn = "";

function action(label: string, type: "generate" | "open", kind: "primary" | "link"): HTMLElement {
  return button(label, () => vscode.postMessage({ type }), kind);
}

function draw(shown: Shown): HTMLElement[] {
  switch (shown.kind) {
    case "no-file":
      return [h("p", {}, "Open a file to see the decisions behind it.")];
    case "failed":
      return [h("p", { role: "alert" }, shown.message)];
    case "none":
      return [
        h("h1", {}, `${shown.name} has no predicate`),
        h(
          "p",
          { class: "dim" },
          "A predicate records the decisions behind a file. It lies beside it, to be committed.",
        ),
        action("Generate Predicate", "generate", "primary"),
      ];
    case "predicate":
      return drawPredicate(shown.name, shown.predicate, shown.stale);
  }
}

function drawPredicate(name: string, predicate: Predicate, stale: string | undefined): HTMLElement[] {
  const body = h("div", {}, ...detail(predicate));
  const switches = LEVELS.map((label) => {
    const element = h("button", { type: "button", "aria-pressed": String(label === level) }, label);
    element.addEventListener("click", () => {
      level = label;
      vscode.setState(level);
      for (const other of switches) other.setAttribute("aria-pressed", String(other === element));
      body.replaceChildren(...detail(predicate));
    });
    return element;
  });
  const errors = predicate.problems.filter(({ severity }) => severity === "error").length;
  const { author, last_modified: modified } = predicate;
  return [
    h("h1", {}, name),
    h("p", { class: "dim byline" }, facts(author, !!modified && age(modified))),
    errors > 0 && notice("error", `The predicate has ${plural(errors, "error")}.`, action("Open It", "open", "link")),
    !!stale && notice("warning", `May be out of date: ${stale}.`, action("Refresh It", "generate", "link")),
    h("div", { class: "levels", role: "group", "aria-label": "Level of detail" }, ...switches),
    body,
    ...section("Relationships", predicate.relationships.map(relationship), "relationships"),
    h("p", { class: "tags" }, ...predicate.tags.map((tag) => h("span", { class: "badge" }, tag))),
  ].filter((element) => element !== false);
}

function notice(kind: "error" | "warning", text: string, mend: HTMLElement): HTMLElement {
  return h("p", { class: `notice ${kind}` }, icon(kind), h("span", {}, `${text} `, mend));
}

/** Each level adds to the one before. */
function detail(predicate: Predicate): HTMLElement[] {
  const parts: HTMLElement[] = [h("p", { class: "one-liner" }, ...withCode(predicate.one_liner))];
  if (level === "One-liner") return parts;
  if (predicate.short !== predicate.one_liner) parts.push(h("p", { class: "short" }, ...withCode(predicate.short)));
  if (level === "Short") return parts;
  const lists = {
    "Alternatives considered": predicate.alternatives,
    "Trade-offs": predicate.tradeoffs,
    Patterns: predicate.patterns,
    Frameworks: predicate.frameworks,
    Dependencies: predicate.dependencies,
  };
  const items = (texts: string[]): HTMLElement[] => texts.map((text) => h("li", {}, ...withCode(text)));
  const context = Object.entries(lists).flatMap(([heading, texts]) => section(heading, items(texts)));
  return [...parts, h("div", { class: "long" }, long(predicate)), ...context];
}

function long({ long: text, format }: Predicate): HTMLElement {
  if (format === "html") return h("div", { class: "markdown" }, sanitise(text));
  return format === "markdown" ? markdownText(text) : plainText(text);
}

function section(heading: string, items: HTMLElement[], kind = "context"): HTMLElement[] {
  return items.length > 0 ? [h("h2", {}, heading), h("ul", { class: kind }, ...items)] : [];
}

function relationship({ type, target, path, description }: Relationship, index: number): HTMLElement {
  return h(
    "li",
    {},
    h("span", { class: "dim" }, `${type.replaceAll("_", " ")} `),
    path ? button(target, () => vscode.postMessage({ type: "follow", index }), "link") : `${target} (not found)`,
    !!description && h("div", { class: "dim description" }, description),
  );
}

window.addEventListener("message", ({ data }: MessageEvent<Shown>) => {
  const json = JSON.stringify(data);
  if (json !== drawn) main.replaceChildren(...draw(data));
  drawn = json;
});
vscode.postMessage({ type: "ready" });
