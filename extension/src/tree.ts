// The Tasklets view.

import * as vscode from "vscode";
import { command, type Feature } from "./feature.ts";
import { RepositoryView } from "./repository-view.ts";
import { type Grouping, rowsOf } from "./tree-rows.ts";

const VIEW_ID = "tracelet.tasklets";
const GROUPING = "grouping";
const UNSYNCED = "This clone has no traces yet. Teammates may have shared some: run Tracelet: Fetch Traces.";
const UNRECORDED = "Nothing is recorded here yet. Have an agent change a file, or press AI Blame to see why.";

export const tree: Feature = (services) => {
  const { core, context, repositories } = services;
  const tasklets = new RepositoryView(VIEW_ID, services, async ({ root, unsynced }, signal) => {
    const grouping = context.workspaceState.get<Grouping>(GROUPING, "file");
    const rows = await rowsOf(core, root, grouping, signal);
    const empty = unsynced ? UNSYNCED : UNRECORDED;
    return { rows, mode: `by ${grouping}`, message: rows.length === 0 ? empty : undefined };
  });
  repositories.shown = () => (tasklets.view.visible ? tasklets.root : undefined);

  const groupBy = (id: string, grouping: Grouping): vscode.Disposable =>
    command(services, id, () => {
      void context.workspaceState.update(GROUPING, grouping);
      tasklets.restart();
      return vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    });

  return vscode.Disposable.from(
    tasklets,
    groupBy("tracelet.groupByFile", "file"),
    groupBy("tracelet.groupByCommit", "commit"),
    groupBy("tracelet.groupBySession", "session"),
    command(services, "tracelet.chooseRepository", () => tasklets.chooseRepository()),
    command(services, "tracelet.refreshTasklets", () => tasklets.refresh()),
    command(services, "_tracelet.cancelReading", () => tasklets.cancel()),
  );
};
