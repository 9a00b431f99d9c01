// Decides what the panel shows. It is pure, so that it can be tested without an editor.

import type { Diagnosis, Range, Status, Tasklet, Turn } from "../../wasm/js/api.ts";
import type { Annotation } from "./annotation.ts";
import type { Failure } from "./core.ts";
import { placeOf, type Span } from "./lines.ts";
import type { Action, Entry, Notice, View } from "./protocol.ts";
import { plural } from "./words.ts";

function notice(heading: string, detail: string, more?: Partial<Notice>): Notice {
  return { kind: "notice", heading, detail, ...more };
}

export const NO_FILE = notice(
  "No file to blame",
  "Open a file that is saved in a git repository, or a diff of one, then press AI Blame.",
);

export const OFF = notice("AI Blame is off for this file", "Turn it on to see which prompt wrote each line, and why.", {
  actions: ["show"],
});

const MAY_FETCH = "Teammates may have shared traces on the remote. Fetching them sends none of yours.";

export function viewOf(
  annotation: Pick<Annotation, "state" | "colour" | "revision" | "only">,
  selection: Span,
  picked: string | undefined,
  diagnose: (root: string) => Diagnosis | undefined,
  countPast: (status: Status) => number,
): View {
  const { state, only } = annotation;
  if (state.kind === "loading") return notice("Tracing this file…", "", { busy: true, actions: ["cancel"] });
  if (state.kind === "failed") return explain(state.failure);
  const { blame, lines, status } = state;
  if (blame.binary) return notice("This file is binary", "Git does not read it as text, so it has no lines to trace.");
  if (lines.blocks.length === 0) {
    if (only && blame.ranges.length > 0) {
      return notice(`Nothing to mark for ${only}`, "Other lines of this file are traced.", { actions: ["show"] });
    }
    return { ...nothingTraced(status, diagnose(status.root)), offer: offerOf(countPast(status)) };
  }

  const selected = lines.within(selection);
  const untraced = selected.length === 0;
  const ranges = untraced ? lines.within({ start: 0, end: lines.length }) : selected;
  const current = new Set(ranges.map((range) => range.tasklets[0]));
  const tally = lines.tally();
  const entries = [...new Set(ranges.flatMap((range) => range.tasklets))]
    .flatMap((id) => blame.tasklets[id] ?? [])
    .map(
      ({ id, title, model, author, imported, retitled, timestamp }): Entry => ({
        id,
        title,
        model,
        author,
        imported,
        retitled,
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
    place: placeOf(selection),
    count: untraced ? (only ? "not marked" : "untraced") : plural(entries.length, "tasklet"),
    note: only && untraced ? `AI Blame is shown only for ${only}.` : noteOn(selected, single, entries.length),
    actions: only ? ["show"] : [],
    entries,
    picked,
    revision: `${blame.root} ${blame.path} ${annotation.revision}`,
  };
}

/** The diagnosis is absent until the agents have answered. */
function nothingTraced({ traced, unsynced }: Status, diagnosis: Diagnosis | undefined): Notice {
  let heading = unsynced ? "This clone has no traces yet" : "Nothing is recorded in this repository yet";
  const detail = unsynced ? [MAY_FETCH] : [];
  if (traced) {
    heading = "No line here is traced";
    detail.unshift("People wrote this file, or an agent wrote it while Tracelet was not recording.");
  }
  const actions: Action[] = unsynced ? ["fetch"] : [];
  if (diagnosis && diagnosis.status !== "ok") {
    // The extension carries the plugin, so for OpenCode it can do what the command would.
    if (diagnosis.tool === "opencode" && diagnosis.next?.includes("tracelet install")) actions.push("install");
    actions.push("check");
  }
  const said = diagnosis ? [diagnosis.summary, diagnosis.next ?? []].flat() : ["Checking your agents…"];
  return notice(heading, detail.join(" "), { diagnosis: said, actions });
}

function offerOf(sessions: number): Notice["offer"] {
  if (sessions === 0) return undefined;
  const them = sessions === 1 ? "it" : "them";
  return {
    heading: `Found ${plural(sessions, "past session")}`,
    detail: `Import ${them} to see which prompts wrote this repository's lines. Nothing is shared until you agree, and you can undo it.`,
  };
}

const NO_LINE_LEFT = {
  place: "No line in the work tree",
  note: "Its lines were replaced or removed, or are on another branch.",
};

/** A tasklet apart from the cursor: by default, because it has no line left to put the cursor on. */
export function taskletView(
  { id, title, model, author, imported, retitled, timestamp }: Tasklet,
  heading: { place: string; note?: string } = NO_LINE_LEFT,
): View {
  return {
    kind: "listing",
    ...heading,
    count: "1 tasklet",
    entries: [
      {
        id,
        title,
        model,
        author,
        imported,
        retitled,
        timestamp,
        colour: "descriptionForeground",
        overwritten: false,
        lines: 0,
      },
    ],
    picked: id,
    revision: id,
  };
}

export function turnView(turns: Turn[], prompt: string | undefined): View {
  const index = turns.findIndex(({ prompt_id }) => prompt_id === prompt);
  const turn = turns[index];
  if (!turn) return notice("This prompt is gone", "Its session no longer holds it.");
  let note = turn.undone ? "It was undone." : "It changed no file.";
  if (turn.tasklet) note = turn.changed ? "It changed files." : "It led up to a later prompt's change.";
  return { kind: "turn", place: `Prompt ${index + 1} of ${turns.length}`, note, turn };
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
        "Tracelet records only inside one. Run `git init` in the project's folder.",
        { actions: ["retry"] },
      );
    case "no-git":
      return notice("Git was not found", "Install git, and put it on PATH or name it in the setting `git.path`.", {
        actions: ["retry"],
      });
    default:
      return notice("This file could not be traced", message, { actions: ["retry", "log"] });
  }
}
