// The rows of the Review view.

import { basename } from "node:path";
import * as vscode from "vscode";
import type { ChangedFile, Review, Reviewed, TestOutcome, Unexplained } from "../../wasm/js/api.ts";
import { fileUri } from "./repositories.ts";
import { fileRow, icon, type Row } from "./repository-view.ts";
import { versionUri } from "./versions.ts";
import { age, facts, fromTo, modelName, oneLine, plural } from "./words.ts";

/** With more tasklets than this, they start folded. */
const MOST_EXPANDED = 8;

const OUTCOMES: Record<TestOutcome, [icon: string, colour?: string]> = {
  passed: ["pass", "testing.iconPassed"],
  failed: ["error", "testing.iconFailed"],
  stale: ["warning", "list.warningForeground"],
  unknown: ["question"],
  none: ["terminal"],
};

export function reviewRows(root: string, review: Review): Row[] {
  const expanded = review.tasklets.length <= MOST_EXPANDED;
  const rows = review.tasklets.map((each, i) => ({ ...taskletRow(root, each, i + 1), expanded }));
  return review.unexplained.length > 0 ? [...rows, { ...unexplainedRow(root, review), expanded }] : rows;
}

function taskletRow(root: string, { tasklet, reason, files, outcome }: Reviewed, number: number): Row {
  const { id, title, author, timestamp, model } = tasklet;
  const target = { root, id };
  const about = facts(oneLine(author ?? ""), age(timestamp), oneLine(modelName(model)));
  const ending = outcome && oneLine(facts(outcome.text, outcome.command));
  const note = (key: string, text: string, iconPath: vscode.ThemeIcon): Row => ({
    key,
    label: text,
    tooltip: text,
    iconPath,
  });
  const children = [
    ...(reason ? [note("reason", oneLine(reason), icon("comment"))] : []),
    ...(outcome && ending ? [note("outcome", ending, icon(...OUTCOMES[outcome.outcome]))] : []),
    ...folded(files, (file) => {
      const change = { target: { ...target, path: file.path } };
      const gone = !file.now && file.status !== "deleted";
      const since = gone ? "gone since" : file.now && file.now !== file.path && `now ${oneLine(file.now)}`;
      const command = { command: "tracelet.openChanges", title: "Open Changes", arguments: [change] };
      return { ...changeRow(root, file, since), ...change, command, contextValue: "change" };
    }),
  ];
  return {
    key: id,
    label: `${number}. ${oneLine(title)}`,
    description: facts(plural(files.length, "file"), about),
    tooltip: [oneLine(title), oneLine(reason), ending, about].filter(Boolean).join("\n"),
    iconPath: outcome?.outcome === "failed" ? icon(...OUTCOMES.failed) : icon("sparkle"),
    contextValue: "prompt tasklet",
    command: { command: "tracelet.openAllChanges", title: "Open All Changes", arguments: [{ target }] },
    target,
    children: () => children,
  };
}

function unexplainedRow(root: string, { unexplained, commit, base }: Review): Row {
  // The diff has the tasklets' changes to the file too.
  const sides = ({ path, from, status }: Unexplained): (vscode.Uri | undefined)[] => [
    commit && status !== "added"
      ? versionUri({ dir: root, id: "", side: "", rev: commit, path: from ?? path })
      : undefined,
    status === "deleted" ? undefined : fileUri(root, path),
  ];
  const open = (file: Unexplained): vscode.Command => {
    const [before, now] = sides(file);
    const options = { selection: new vscode.Range((file.line ?? 1) - 1, 0, (file.line ?? 1) - 1, 0) };
    const title = `${oneLine(basename(file.path))} (${oneLine(base)}${now ? " ↔ now" : ", deleted since"})`;
    if (before && now) return { command: "vscode.diff", title, arguments: [before, now, title, options] };
    return { command: "vscode.open", title, arguments: [before ?? now, options, before && title] };
  };
  const all = unexplained.map((file) => [fileUri(root, file.path), ...sides(file)]);
  const title = "Changes that no tasklet explains";
  return {
    key: "unexplained",
    label: title,
    description: plural(unexplained.length, "file"),
    tooltip: "A person made these, or an agent did while nothing was recording.",
    iconPath: icon("person"),
    command: { command: "vscode.changes", title, arguments: [`Files with ${title.toLowerCase()}`, all] },
    children: () => folded(unexplained, (file) => ({ ...changeRow(root, file), command: open(file) })),
  };
}

function changeRow(root: string, file: ChangedFile, note?: string | false): Row {
  const { path, from, status, added, removed, binary } = file;
  const size = binary ? "binary" : [added > 0 && `+${added}`, removed > 0 && `−${removed}`].filter(Boolean).join(" ");
  const what = { added: "new", deleted: "deleted", modified: "", renamed: `was ${oneLine(from ?? "")}` }[status];
  return {
    ...fileRow(root, path, facts(size, what, file.mode && `mode ${file.mode}`, note)),
    tooltip: facts(oneLine(fromTo(from, path)), size, note),
  };
}

/** Lock files and generated files go into one closed row. */
function folded<F extends ChangedFile>(files: F[], rowOf: (file: F) => Row): Row[] {
  const generated = files.filter((file) => file.generated);
  const rows = files.filter((file) => !file.generated).map((file) => ({ ...rowOf(file), key: `/${file.path}` }));
  if (generated.length === 0) return rows;
  const label = plural(generated.length, "lock or generated file");
  return [...rows, { key: "generated", label, iconPath: icon("package"), children: () => generated.map(rowOf) }];
}
