// The Review view: the uncommitted changes, or the branch's, by the tasklets that made them.

import { basename } from "node:path";
import * as vscode from "vscode";
import type { ReviewParams } from "../../wasm/js/api.ts";
import { command, type Feature } from "./feature.ts";
import { fileUri } from "./repositories.ts";
import { RepositoryView } from "./repository-view.ts";
import { reviewRows } from "./review-rows.ts";
import { oneLine } from "./words.ts";

const VIEW_ID = "tracelet.review";

type Scope = Omit<ReviewParams, "dir">;

export const review: Feature = (services) => {
  const { core, context } = services;
  const { executeCommand } = vscode.commands;
  const keyOf = (root: string | undefined): string => `review ${root}`;
  /** Chosen before the view knew its repository. */
  let pending: Scope | undefined;
  let watched: { root: string; watcher: vscode.Disposable } | undefined;

  const changes = new RepositoryView(VIEW_ID, services, async ({ root }, signal) => {
    if (pending) void context.workspaceState.update(keyOf(root), pending);
    pending = undefined;
    watch(root);
    const scope = context.workspaceState.get<Scope>(keyOf(root), {});
    const ofBranch = Boolean(scope.branch);
    void executeCommand("setContext", `${VIEW_ID}.branch`, ofBranch);
    const result = await core.read("review", { ...scope, dir: root }, signal);
    const [rows, base] = [reviewRows(root, result), oneLine(result.base)];
    const empty = ofBranch
      ? `Nothing has changed since ${base}.`
      : "Nothing is uncommitted. The branch button above reviews this branch.";
    const message = `${oneLine(basename(root))}: ${ofBranch ? `this branch against ${base}` : "uncommitted changes"}`;
    return {
      digest: JSON.stringify([root, ofBranch, result]),
      rows,
      mode: ofBranch ? `since ${base}` : "uncommitted",
      message: rows.length > 0 ? message : empty,
    };
  });

  /** A person's edits leave no record to watch, so the files themselves are. */
  function watch(root: string): void {
    if (watched?.root === root) return;
    watched?.watcher.dispose();
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(fileUri(root, ""), "**"));
    for (const on of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) {
      on(({ path }) => /\/\.git(\/|$)/.test(path) || changes.refreshSoon());
    }
    watched = { root, watcher };
  }

  async function show(scope: Scope): Promise<void> {
    await changes.following;
    if (!changes.view.visible) changes.root = (await services.repositories.active()) ?? changes.root;
    if (changes.root) void context.workspaceState.update(keyOf(changes.root), scope);
    else pending = scope;
    changes.restart();
    await executeCommand(`${VIEW_ID}.focus`);
  }

  async function chooseBase(): Promise<void> {
    const base = await vscode.window.showInputBox({
      title: "Review This Branch Against…",
      prompt:
        "A branch, a tag or a commit. Leave it empty for the nearest of main, master and the remote's default branch.",
      value: context.workspaceState.get<Scope>(keyOf(changes.root))?.base,
    });
    if (base !== undefined) await show({ branch: true, base: base.trim() });
  }

  return vscode.Disposable.from(
    changes,
    { dispose: () => watched?.watcher.dispose() },
    command(services, "tracelet.reviewUncommitted", () => show({})),
    command(services, "tracelet.reviewBranch", () => show({ branch: true })),
    command(services, "tracelet.reviewAgainst", chooseBase),
    command(services, "tracelet.refreshReview", () => changes.refresh()),
    command(services, "_tracelet.cancelReview", () => changes.cancel()),
    command(services, "_tracelet.chooseReviewRepository", () => changes.chooseRepository()),
  );
};
