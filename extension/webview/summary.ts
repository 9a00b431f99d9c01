import type { Survival, Tasklet } from "../../wasm/js/api.ts";
import type { Ask, Verb } from "../src/protocol.ts";
import { dollars, facts, oneLine, plural, remaining } from "../src/words.ts";
import { button, h, icon, iconButton } from "./dom.ts";

/** A code generator or formatter can touch thousands. */
const MOST_FILES = 20;

/** What can be done with a whole tasklet. */
export function toolbar(ask: Ask): HTMLElement {
  const tool = (name: string, label: string, verb: Verb): HTMLElement => {
    const element = button(label, () => ask(verb), "link");
    element.prepend(icon(name));
    return element;
  };
  return h(
    "div",
    { class: "tools", role: "group", "aria-label": "Actions" },
    tool("diff-multiple", "All changes", "openAllChanges"),
    tool("filter", "Only this session", "blameSession"),
    tool("markdown", "Copy as Markdown", "copyMarkdown"),
    tool("package", "Context pack", "packTasklet"),
    tool("edit", "Retitle…", "retitle"),
    tool("discard", "Revert…", "revertTasklet"),
    tool("trash", "Forget…", "forgetTasklet"),
  );
}

/** How much of a tasklet is left, with a link to each file that has some of it. */
export function survivalOf(survival: Survival, ask: Ask): Node[] {
  const { places } = survival;
  const links = places.slice(0, MOST_FILES).map(({ path, lines }) => {
    const link = button(oneLine(path), () => ask("goToCode", { path, current: true }), "link");
    return h("li", {}, `${lines.toLocaleString("en")} in `, link);
  });
  return [
    h("span", { class: "survival" }, remaining(survival)),
    h("ul", { class: "places" }, ...links, others(places)),
  ];
}

/** What a tasklet touched and cost. Its survival takes longer to learn, so the caller fills that in. */
export function summary(tasklet: Tasklet, survival: HTMLElement, ask: Ask): HTMLElement {
  const { id, model, cost, tokens, files, commits = [] } = tasklet;
  const used = tokens.input + tokens.output + tokens.reasoning + tokens.cache_read + tokens.cache_write;
  const changes = files
    .slice(0, MOST_FILES)
    .map((path) => (tasklet.no_before?.includes(path) ? untold(path) : change(path, ask)));
  const labels = Object.entries(tasklet.vars ?? {}).map(([name, value]) => h("li", {}, oneLine(`${name}: ${value}`)));
  const rows: [string, string | HTMLElement][] = [
    ["Changed", h("ul", { class: "files" }, ...changes, others(files))],
    ["Now", survival],
    ["Commits", commits.map((commit) => commit.slice(0, 7)).join(", ") || "None on this branch"],
    ["Variables", labels.length > 0 ? h("ul", { class: "files" }, ...labels) : ""],
    ["Agent", oneLine(tasklet.tool ?? "")],
    ["Model", model ?? ""],
    ["Source", tasklet.source ? facts("A git-ai note", tasklet.absent && "it holds no messages") : ""],
    ["Source", tasklet.imported ? "Imported from a past session" : ""],
    ["Cost", facts(cost > 0 && dollars(cost), used > 0 && plural(used, "token"))],
    ["Tasklet", id.slice(0, 12)],
  ];
  const cells = rows.filter(([, value]) => value).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]);
  return h("dl", {}, ...cells);
}

function change(path: string, ask: Ask): HTMLElement {
  const name = oneLine(path);
  const link = button(name, () => ask("openChanges", { path }), "link");
  link.title = `Compare ${name} before and after`;
  return h(
    "li",
    { class: "change" },
    link,
    iconButton("history", `Open the previous version of ${name}`, () => ask("openPrevious", { path })),
    iconButton("git-compare", `Compare the previous ${name} with now`, () => ask("compareWithCurrent", { path })),
  );
}

/** A file of an imported tasklet that has nothing to be compared with. */
function untold(path: string): HTMLElement {
  const title = "The session's transcript does not hold the whole file";
  return h("li", { class: "untold", title }, oneLine(path), h("span", { class: "dim" }, ' · no "before" is known'));
}

function others(all: unknown[]): HTMLElement | false {
  return all.length > MOST_FILES && h("li", { class: "dim" }, `and ${plural(all.length - MOST_FILES, "other")}`);
}
