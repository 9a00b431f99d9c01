// Decides what the panel shows. It is pure, so that it can be tested without an editor.

import type { Range } from "../../wasm/js/api.ts";
import type { Annotation } from "./annotation.ts";
import type { Failure } from "./core.ts";
import type { Span } from "./lines.ts";
import type { Entry, Notice, View } from "./protocol.ts";
import { plural } from "./words.ts";

function notice(heading: string, detail: string, more?: Partial<Notice>): Notice {
  return { kind: "notice", heading, detail, ...more };
}

export const NO_FILE = notice(
  "No file to blame",
  "Open a file that is saved in a git repository, then press AI Blame.",
);

export const OFF = notice("AI Blame is off for this file", "Turn it on to see which prompt wrote each line, and why.", {
  actions: ["show"],
});

export function viewOf(
  annotation: Pick<Annotation, "state" | "colour" | "revision">,
  selection: Span,
  picked: string | undefined,
): View {
  const { state } = annotation;
  if (state.kind === "loading") return notice("Tracing this file…", "", { busy: true });
  if (state.kind === "failed") return explain(state.failure);
  const { blame, lines, status } = state;
  if (blame.binary) return notice("This file is binary", "Git does not read it as text, so it has no lines to trace.");
  if (lines.blocks.length === 0) {
    if (status.traced) {
      return notice(
        "No line here is traced",
        "People wrote this file, or an agent wrote it while Tracelet was not recording.",
      );
    }
    return notice(
      "Nothing is recorded in this repository yet",
      "Run `tracelet install`, restart OpenCode and have it change a file. Its lines are marked as it writes them. `tracelet doctor` checks the set-up.",
    );
  }

  const selected = lines.within(selection);
  const untraced = selected.length === 0;
  const ranges = untraced ? lines.within({ start: 0, end: lines.length }) : selected;
  const current = new Set(ranges.map((range) => range.tasklets[0]));
  const tally = lines.tally();
  const entries = [...new Set(ranges.flatMap((range) => range.tasklets))]
    .flatMap((id) => blame.tasklets[id] ?? [])
    .map(
      ({ id, title, model, timestamp }): Entry => ({
        id,
        title,
        model,
        timestamp,
        colour: annotation.colour(id),
        overwritten: !current.has(id),
        lines: tally.get(id) ?? 0,
      }),
    );
  // One range is already in the order of its story, which clocks can contradict.
  if (ranges.length > 1) entries.sort((a, b) => Date.parse(b.timestamp) - Date.parse(a.timestamp));

  const single = selection.start === selection.end;
  return {
    kind: "listing",
    place: single ? `Line ${selection.start + 1}` : `Lines ${selection.start + 1}–${selection.end + 1}`,
    count: untraced ? "untraced" : plural(entries.length, "tasklet"),
    note: noteOn(selected, single, entries.length),
    entries,
    picked,
    revision: `${blame.root} ${blame.path} ${annotation.revision}`,
  };
}

function noteOn(selected: Range[], single: boolean, listed: number): string | undefined {
  if (selected.length === 0) {
    return `No recorded prompt wrote ${single ? "this line" : "these lines"}. The rest of the file has ${plural(listed, "tasklet")}.`;
  }
  if (!selected.some((range) => range.origin === "mixed")) return undefined;
  return single ? "An agent wrote this line, and a person edited it." : "A person edited some of the agent's lines.";
}

function explain({ code, message }: Failure): Notice {
  switch (code) {
    case "no-repository":
      return notice(
        "This file is not in a git repository",
        "Tracelet records only inside one. Run `git init` in the project's folder before the agent starts.",
        { actions: ["retry"] },
      );
    case "no-git":
      return notice("Git was not found", "Install git, put it on PATH and restart VS Code.");
    default:
      return notice("This file could not be traced", message, { actions: ["retry", "log"] });
  }
}
