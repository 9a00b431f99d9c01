// A tasklet's files before and after it, in VS Code's own editors. The core says what each was called, and where it is now.

import { basename } from "node:path";
import * as vscode from "vscode";
import type { Located, Tasklet, TaskletFile } from "../../wasm/js/api.ts";
import { failureOf, withProgress } from "./core.ts";
import { type Feature, taskletCommand, tell } from "./feature.ts";
import type { Target } from "./protocol.ts";
import { fileUri } from "./repositories.ts";
import { SCHEME, serve, versionIn, versionUri } from "./versions.ts";
import { fromTo, label, noBefore, oneLine, plural } from "./words.ts";

const UNTOLD = "The tasklet was imported, and its transcript does not hold the whole text.";
const READING = "Reading the tasklet…";

type Side = "before" | "after";

function sideOf({ root, id }: Target, { path, from }: TaskletFile, side: Side): vscode.Uri {
  return versionUri({ dir: root, id, path: side === "before" ? (from ?? path) : path, side, fallback: true });
}

/** One file of a tasklet, and what to call its two sides. */
interface Subject {
  tasklet: Tasklet;
  files: TaskletFile[];
  file: TaskletFile;
  /** Whether commits stand in for its checkpoints. */
  fromCommits: boolean;
  names: Record<Side, string>;
}

export const compare: Feature = (services) => {
  const { core, panel } = services;
  const { executeCommand } = vscode.commands;

  async function subjectOf(
    target: Target,
    choose: (located: Located, untold: (file: TaskletFile) => boolean) => Promise<TaskletFile | undefined>,
  ): Promise<Subject | undefined> {
    const { root: dir, id, path, current } = target;
    const [{ tasklet }, located] = await withProgress(READING, async (signal) => [
      await core.read("story", { dir, id, commits: true }, signal),
      await core.read("locate", { dir, id, path, current }, signal),
    ]);
    if (located.files.length === 0) {
      const none = "The tasklet has no checkpoint on this machine, and no commit on this branch.";
      tell(tasklet.before ? "The tasklet's edits cancel out." : none);
      return undefined;
    }
    const untold = (file: TaskletFile): boolean => tasklet.no_before?.includes(file.from ?? file.path) === true;
    const file = await choose(located, untold);
    if (!file) return undefined;
    if (untold(file)) {
      tell(`${noBefore([file.path])} ${UNTOLD}`);
      return undefined;
    }
    const before = versionIn(sideOf(target, file, "before"));
    const { commit } = await withProgress(READING, (signal) => core.read("file", before, signal));
    const names = { before: "before", after: "after" };
    if (commit) {
      names.before = `parent of ${commit.slice(0, 7)}`;
      names.after = (tasklet.commits?.[0] ?? commit).slice(0, 7);
      tell(
        `This machine has no checkpoint of the tasklet, so "before" is the ${names.before}. The commit may hold other changes too.`,
      );
    }
    panel.keep(dir, tasklet);
    return { tasklet, files: located.files, file, fromCommits: Boolean(commit), names };
  }

  /** Those of the files that have both sides. A transcript can tell what a file was, and only part of what it became. */
  function comparable(
    { tasklet, fromCommits }: Subject,
    { root, id }: Target,
    files: TaskletFile[],
  ): Promise<TaskletFile[]> {
    return withProgress(READING, async (signal) => {
      if (!tasklet.imported || fromCommits) return files;
      const whole: TaskletFile[] = [];
      for (const file of files.filter(({ path, from }) => !tasklet.no_before?.includes(from ?? path))) {
        try {
          await core.read("file", { dir: root, id, path: file.path, side: "after" }, signal);
          whole.push(file);
        } catch (error) {
          if (failureOf(error).code !== "not-found") throw error;
        }
      }
      return whole;
    });
  }

  function onFile(id: string, open: (subject: Subject, target: Target) => unknown): vscode.Disposable {
    return taskletCommand(services, id, async (target) => {
      const subject = await subjectOf(target, pickFile);
      if (subject) await open(subject, target);
    });
  }

  const tab = ({ tasklet }: Subject, name: string, sides: string): string =>
    `${oneLine(name)} (${sides}) · ${oneLine(tasklet.title)}`;
  const former = ({ from, path }: TaskletFile): string => basename(from ?? path);

  async function openChanges(subject: Subject, target: Target): Promise<unknown> {
    const { file, names } = subject;
    if ((await comparable(subject, target, [file])).length === 0) {
      return tell(`No "after" is known for ${file.path}. ${UNTOLD}`);
    }
    const title = tab(subject, fromTo(former(file), basename(file.path)), `${names.before} ↔ ${names.after}`);
    return executeCommand("vscode.diff", sideOf(target, file, "before"), sideOf(target, file, "after"), title);
  }

  async function openAllChanges(target: Target): Promise<unknown> {
    const subject = await subjectOf(
      target,
      async ({ files }, untold) => files.find((file) => !untold(file)) ?? files[0],
    );
    if (!subject) return;
    const { tasklet, names, files: all } = subject;
    if (all.length === 1) return openChanges(subject, target);
    const files = await comparable(subject, target, all);
    const missing = all.length - files.length;
    if (missing > 0) tell(`Left out ${plural(missing, "file")} with no known "before" or "after". ${UNTOLD}`);
    if (files.length === 0) return;
    const rows = files
      .toSorted((a, b) => Number(a.generated ?? false) - Number(b.generated ?? false))
      .map((file) => [
        fileUri(target.root, file.now ?? file.path),
        file.status === "added" ? undefined : sideOf(target, file, "before"),
        file.status === "deleted" ? undefined : sideOf(target, file, "after"),
      ]);
    return executeCommand("vscode.changes", `${oneLine(tasklet.title)} (${names.before} ↔ ${names.after})`, rows);
  }

  return vscode.Disposable.from(
    serve(SCHEME, async (uri) => (await core.read("file", versionIn(uri))).content),
    onFile("tracelet.openPrevious", (subject, target) => {
      const { file, names } = subject;
      if (file.status === "added") return tell(`${file.path} has no previous version: the tasklet created it.`);
      return executeCommand(
        "vscode.open",
        sideOf(target, file, "before"),
        {},
        tab(subject, former(file), names.before),
      );
    }),
    onFile("tracelet.compareWithCurrent", (subject, target) => {
      const { file, names } = subject;
      if (!file.now) return tell(`${file.path} is no longer in the work tree.`);
      const title = tab(subject, fromTo(former(file), basename(file.now)), `${names.before} ↔ now`);
      return executeCommand("vscode.diff", sideOf(target, file, "before"), fileUri(target.root, file.now), title);
    }),
    onFile("tracelet.openChanges", openChanges),
    taskletCommand(services, "tracelet.openAllChanges", openAllChanges),
  );
};

async function pickFile({ files, asked }: Located): Promise<TaskletFile | undefined> {
  if (asked || files.length === 1) return asked ?? files[0];
  const items = files.map((file) => ({ label: label(fromTo(file.from, file.now ?? file.path)), file }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which of the tasklet's files?" }))?.file;
}
