// The commands that an agent ran, and how its tests went.

import type { Command, Tests, Turn } from "../../wasm/js/api.ts";
import { facts, oneLine, plural } from "../src/words.ts";
import { button, disclosure, h, icon } from "./dom.ts";

const ICONS: Record<Tests["outcome"], string> = {
  passed: "pass-filled",
  failed: "error",
  stale: "warning",
  unknown: "question",
  none: "circle-slash",
};

export function testsOf({ outcome, text, command }: Tests): HTMLElement {
  return h(
    "div",
    { class: `tests ${outcome}` },
    icon(ICONS[outcome]),
    h("span", {}, h("strong", {}, "Tests: "), text),
    !!command && h("code", { class: "clipped", title: command }, oneLine(command)),
  );
}

/** A turn's commands as one line, which opens on the notable ones. */
export function commandsOf({ commands = [], notable = commands }: Turn): HTMLElement | false {
  if (commands.length === 0) return false;
  const failed = commands.filter(({ exit_code }) => exit_code).length;
  const heading = facts(plural(commands.length, "command"), failed > 0 && `${failed} failed`);
  return disclosure("commands", [heading], () => {
    const list = h("ol", { tabindex: "-1" }, ...rows(notable));
    if (notable.length === commands.length) return [list];
    const showAll = (): void => {
      list.replaceChildren(...rows(commands));
      all.remove();
      list.focus({ preventScroll: true });
    };
    const all = button(`Show all ${commands.length}`, showAll, "link");
    return [list, all];
  });
}

function rows(commands: Command[]): HTMLElement[] {
  const edit = commands.map(({ stale }) => stale).lastIndexOf(true);
  return commands.flatMap((command, index) => [
    row(command),
    ...(index === edit ? [h("li", { class: "edit dim" }, "last edit")] : []),
  ]);
}

function row({ text, exit_code }: Command): HTMLElement {
  const outcome = exit_code ? `exit ${exit_code}` : exit_code === 0 ? "ok" : "ran";
  return h("li", {}, h("span", { class: exit_code ? "outcome failed" : "outcome dim" }, outcome), h("code", {}, text));
}
