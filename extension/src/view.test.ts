import { expect, test } from "vitest";
import { Lines } from "./lines.ts";
import { viewOf } from "./view.ts";

const tasklet = (id, timestamp) => [id, { id, title: id, timestamp }];
const blame = {
  lines: 5,
  ranges: [
    { start: 2, end: 3, origin: "agent", tasklets: ["old"] },
    { start: 4, end: 4, origin: "mixed", tasklets: ["new", "old"] },
    { start: 5, end: 5, origin: "agent", tasklets: ["slow clock", "new"] },
  ],
  tasklets: Object.fromEntries([
    tasklet("old", "2026-01-02T12:00:00+09:00"),
    tasklet("new", "2026-01-02T06:00:00Z"),
    tasklet("slow clock", "2020-01-01T00:00:00Z"),
  ]),
};
const ready = (blame, traced = true) => ({ kind: "ready", blame, lines: new Lines(blame), status: { traced } });
const view = (state, start = 0, end = start, diagnosis = undefined, past = 0) =>
  viewOf(
    { state, colour: String, revision: 1 },
    { start, end },
    undefined,
    () => diagnosis,
    () => past,
  );
const listed = ({ entries }) => entries.map(({ id, overwritten }) => (overwritten ? `(${id})` : id));

test("a line lists its tasklets, overwritten ones too", () => {
  const shown = view(ready(blame), 3);
  expect(shown).toMatchObject({
    place: "Line 4",
    count: "2 tasklets",
    note: expect.stringContaining("a person edited"),
  });
  expect(listed(shown)).toEqual(["new", "(old)"]);
});

test("a tasklet with a line left in the selection is not overwritten", () => {
  const shown = view(ready(blame), 0, 3);
  expect(shown.place).toBe("Lines 1–4");
  expect(listed(shown)).toEqual(["new", "old"]);
});

test("a line's story outranks the clock", () => {
  expect(listed(view(ready(blame), 4))).toEqual(["slow clock", "(new)"]);
});

test("an untraced line says so, and offers the file's tasklets", () => {
  const shown = view(ready(blame));
  expect(shown.count).toBe("untraced");
  expect(shown.entries.map(({ lines }) => lines)).toEqual([1, 2, 1]);
});

const empty = { lines: 2, ranges: [], tasklets: {} };
const failed = (code) => ({ kind: "failed", failure: { code, message: "the cause" } });

test.each([
  [{ kind: "loading" }, { busy: true }],
  [ready(empty), { heading: "No line here is traced" }],
  [ready(empty, false), { diagnosis: ["Checking your agents…"] }],
  [ready({ ...empty, binary: true }), { heading: "This file is binary" }],
  [failed("no-repository"), { detail: expect.stringContaining("git init") }],
  [failed("no-git"), { heading: "Git was not found" }],
  [failed("unsupported"), { detail: "the cause", actions: ["retry", "log"] }],
])("empty state %# says why", (state, expected) => {
  expect(view(state)).toMatchObject({ kind: "notice", ...expected });
});

test.each([
  [{ status: "ok", tool: "opencode" }, []],
  [{ status: "broken", tool: "opencode", next: "Run: tracelet install" }, ["install", "check"]],
  [{ status: "broken", tool: "codex", next: "Run: tracelet install" }, ["check"]],
])("an empty state passes on the diagnosis %j, and offers %j", (fields, actions) => {
  const diagnosis = ["The summary.", fields.next ?? []].flat();
  expect(view(ready(empty), 0, 0, { summary: "The summary.", ...fields })).toMatchObject({ diagnosis, actions });
});

test.each([
  [0, undefined],
  [1, "Found 1 past session"],
  [84, "Found 84 past sessions"],
])("an empty state with %i past sessions offers %s", (past, heading) => {
  expect(view(ready(empty, false), 0, 0, undefined, past).offer?.heading).toBe(heading);
});
