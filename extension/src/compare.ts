// A tasklet's files before and after it, in VS Code's own editors.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import type { File, FileParams, Tasklet } from "../../wasm/js/api.ts";
import { type Core, failureOf, withProgress } from "./core.ts";
import { type Feature, taskletCommand, tell } from "./feature.ts";
import type { Target } from "./protocol.ts";
import { fileUri } from "./repositories.ts";
import { label, noBefore, oneLine, plural } from "./words.ts";

const SCHEME = "tracelet";
const UNTOLD = "The tasklet was imported, and its transcript does not hold the whole text.";

/** The path gives the editor a name and a language, and the query says what to read. */
function versionUri({ root, id }: Target, path: string, side: "before" | "after"): vscode.Uri {
  const params: FileParams = { dir: root, id, path, side, fallback: true };
  const query = Buffer.from(JSON.stringify(params)).toString("base64url");
  return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
}

/** Serves versions as bytes, so that encodings and pictures work as for any file. One that does not exist is empty. */
class Versions implements vscode.FileSystemProvider {
  readonly onDidChangeFile = new vscode.EventEmitter<vscode.FileChangeEvent[]>().event;

  constructor(private readonly core: Core) {}

  async read(uri: vscode.Uri, signal?: AbortSignal): Promise<File> {
    if (!uri.query) throw vscode.FileSystemError.FileNotFound(uri);
    return this.core.read("file", JSON.parse(Buffer.from(uri.query, "base64url").toString()), signal);
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from((await this.read(uri)).content, "base64");
  }

  /** A tasklet that is still under way has a new "after" each time, so no version is ever called unchanged. */
  stat(): vscode.FileStat {
    return { type: vscode.FileType.File, ctime: 0, mtime: Date.now(), size: 0 };
  }

  watch = (): vscode.Disposable => vscode.Disposable.from();
  readDirectory = (): [] => [];
  createDirectory = refuse;
  writeFile = refuse;
  delete = refuse;
  rename = refuse;
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}

/** One file of a tasklet, and what to call its two sides. */
interface Subject {
  tasklet: Tasklet;
  path: string;
  before: vscode.Uri;
  existed: boolean;
  /** Whether commits stand in for its checkpoints. */
  fromCommits: boolean;
  names: { before: string; after: string };
}

export const compare: Feature = (services) => {
  const { core, panel } = services;
  const versions = new Versions(core);
  const { executeCommand } = vscode.commands;

  async function subjectOf(target: Target, choose: (tasklet: Tasklet) => Promise<string | undefined>) {
    const title = "Reading the tasklet…";
    const tasklet = await withProgress(title, (signal) =>
      core.read("show", { dir: target.root, id: target.id }, signal),
    );
    const path = target.path && tasklet.files.includes(target.path) ? target.path : await choose(tasklet);
    if (path === undefined) return undefined;
    if (tasklet.no_before?.includes(path)) {
      tell(`${noBefore([path])} ${UNTOLD}`);
      return undefined;
    }
    const before = versionUri(target, path, "before");
    const { commit, exists } = await withProgress(title, (signal) => versions.read(before, signal));
    const names = { before: "before", after: "after" };
    if (commit) {
      names.before = `parent of ${commit.slice(0, 7)}`;
      names.after = (tasklet.commits?.[0] ?? commit).slice(0, 7);
      tell(
        `This machine has no checkpoint of the tasklet, so "before" is the ${names.before}. The commit may hold other changes too.`,
      );
    }
    panel.keep(target.root, tasklet);
    return { tasklet, path, before, existed: exists, fromCommits: Boolean(commit), names } satisfies Subject;
  }

  /** Those of the files that have both sides. A transcript can tell what a file was, and only part of what it became. */
  function comparable({ tasklet, fromCommits }: Subject, { root, id }: Target, files: string[]): Promise<string[]> {
    return withProgress("Reading the tasklet…", async (signal) => {
      if (!tasklet.imported || fromCommits) return files;
      const whole: string[] = [];
      for (const path of files.filter((each) => !tasklet.no_before?.includes(each))) {
        try {
          await core.read("file", { dir: root, id, path, side: "after" }, signal);
          whole.push(path);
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

  /** The file itself or, once that is gone, the one that has most of the tasklet's lines and is not its own. */
  async function currentFile({ path, tasklet }: Subject, { root, id }: Target): Promise<string | undefined> {
    if (existsSync(join(root, path))) return path;
    const { tasklets } = await withProgress("Looking for the file…", (signal) =>
      core.read("survival", { dir: root, ids: [id] }, signal),
    );
    const moved = tasklets[0]?.places.filter((place) => !tasklet.files.includes(place.path)) ?? [];
    const cameFrom = moved.find(({ ranges }) => ranges.some(({ via }) => via.some((step) => step.path === path)));
    return (cameFrom ?? moved[0])?.path;
  }

  const tab = ({ path, tasklet }: Subject, sides: string): string =>
    `${oneLine(basename(path))} (${sides}) · ${oneLine(tasklet.title)}`;

  return vscode.Disposable.from(
    vscode.workspace.registerFileSystemProvider(SCHEME, versions, { isReadonly: true, isCaseSensitive: true }),
    onFile("tracelet.openPrevious", (subject) =>
      subject.existed
        ? executeCommand("vscode.open", subject.before, {}, tab(subject, subject.names.before))
        : tell(`${subject.path} has no previous version: the tasklet created it.`),
    ),
    onFile("tracelet.compareWithCurrent", async (subject, target) => {
      const current = await currentFile(subject, target);
      if (current === undefined) return tell(`${subject.path} is no longer in the work tree.`);
      const title = tab(subject, `${subject.names.before} ↔ now`);
      await executeCommand("vscode.diff", subject.before, fileUri(target.root, current), title);
    }),
    onFile("tracelet.openChanges", async (subject, target) => {
      const [path] = await comparable(subject, target, [subject.path]);
      if (path === undefined) return tell(`No "after" is known for ${subject.path}. ${UNTOLD}`);
      const title = tab(subject, `${subject.names.before} ↔ ${subject.names.after}`);
      return executeCommand("vscode.diff", subject.before, versionUri(target, subject.path, "after"), title);
    }),
    taskletCommand(services, "tracelet.openAllChanges", async (target) => {
      const subject = await subjectOf(
        { ...target, path: undefined },
        async ({ files, no_before = [] }) => files.find((path) => !no_before.includes(path)) ?? files[0],
      );
      if (!subject) return;
      const { tasklet, names } = subject;
      const files = await comparable(subject, target, tasklet.files);
      const missing = tasklet.files.length - files.length;
      if (missing > 0) tell(`Left out ${plural(missing, "file")} with no known "before" or "after". ${UNTOLD}`);
      if (files.length === 0) return;
      const rows = files.map((path) => [
        fileUri(target.root, path),
        versionUri(target, path, "before"),
        versionUri(target, path, "after"),
      ]);
      await executeCommand("vscode.changes", `${oneLine(tasklet.title)} (${names.before} ↔ ${names.after})`, rows);
    }),
  );
};

async function pickFile({ files }: Tasklet): Promise<string | undefined> {
  if (files.length === 1) return files[0];
  const items = files.map((path) => ({ label: label(path), path }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which of the tasklet's files?" }))?.path;
}
