// The Tasklets view. It shows one repository, that of the active file, and reads nothing while it is out of sight.

import { basename } from "node:path";
import * as vscode from "vscode";
import { failureOf } from "./core.ts";
import { command, type Feature, type Services, tell } from "./feature.ts";
import { type Grouping, type Row, rowsOf } from "./tree-rows.ts";
import { Watch } from "./watch.ts";
import { label, oneLine, plural } from "./words.ts";

const VIEW_ID = "tracelet.tasklets";
const SHOW_MORE = "_tracelet.showMore";
const GROUPING = "grouping";
/** Rows are listed this many at a time. */
const PAGE = 200;
/** While an agent works, the view is read again at most this often. */
const REFRESH_MS = 1500;
const UNSYNCED = "This clone has no traces yet. Teammates may have shared some: run Tracelet: Fetch Traces.";

class Tree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly view: vscode.TreeView<Row> = vscode.window.createTreeView(VIEW_ID, {
    treeDataProvider: this,
    showCollapseAll: true,
  });

  readonly #watch = new Watch(() => {
    this.#timer ??= setTimeout(() => this.refresh(), REFRESH_MS);
  });
  /** How many children are on show, by their parent's id. */
  readonly #limits = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;
  #reading: AbortController | undefined;
  #root: string | undefined;
  #grouping: Grouping = "file";

  constructor(private readonly services: Services) {
    this.group(services.context.workspaceState.get(GROUPING, this.#grouping));
    services.repositories.shown = () => (this.view.visible ? this.#root : undefined);
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    const rows = parent ? ((await parent.children?.()) ?? []) : await this.#top();
    const id = parent?.id ?? `${this.#root} ${this.#grouping}`;
    const shown = rows.slice(0, this.#limits.get(id) ?? PAGE);
    if (shown.length < rows.length) {
      shown.push({
        key: "more",
        label: "Show More",
        description: `${plural(rows.length - shown.length, "row")} left`,
        command: { command: SHOW_MORE, title: "Show More", arguments: [id] },
      });
    }
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    return shown.map((row) => ({ ...row, id: `${id} ${row.key}`, collapsibleState: row.children ? Collapsed : None }));
  }

  refresh(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#changed.fire(undefined);
  }

  cancel(): void {
    this.#reading?.abort();
  }

  group(grouping: Grouping): void {
    this.#grouping = grouping;
    void this.services.context.workspaceState.update(GROUPING, grouping);
    this.cancel();
    this.refresh();
  }

  showMore(id: string): void {
    this.#limits.set(id, (this.#limits.get(id) ?? PAGE) + PAGE);
    this.refresh();
  }

  showRoot(root: string | undefined): void {
    if (root === undefined || root === this.#root) return;
    this.#root = root;
    this.cancel();
    this.refresh();
  }

  async followEditor(): Promise<void> {
    // The panel explains a repository that cannot be opened.
    if (this.view.visible) this.showRoot(await this.services.repositories.active().catch(() => undefined));
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#watch.set([]);
    this.view.dispose();
  }

  async #top(): Promise<Row[]> {
    const { core, repositories } = this.services;
    const setReading = (on: boolean): unknown => vscode.commands.executeCommand("setContext", "tracelet.reading", on);
    this.#reading = new AbortController();
    const { signal } = this.#reading;
    setReading(true);
    try {
      const first = this.#root ?? (await repositories.all())[0];
      this.#root ??= first;
      const root = this.#root;
      this.view.message = root ? "" : "No folder or file of this window is in a git repository.";
      if (!root) return [];
      this.view.description = `${oneLine(basename(root))} by ${this.#grouping}`;
      const { watch, unsynced } = await core.read("status", { dir: root });
      this.#watch.set(watch);
      const rows = await rowsOf(core, root, this.#grouping, signal);
      if (rows.length === 0)
        this.view.message = unsynced
          ? UNSYNCED
          : "Nothing is recorded here yet. Have an agent change a file, or press AI Blame to see why.";
      return rows;
    } catch (error) {
      if (signal !== this.#reading.signal) return [];
      const { code, message } = failureOf(error);
      this.view.message = code === "cancelled" ? "Cancelled. Press Refresh to try again." : message;
      return [];
    } finally {
      if (signal === this.#reading.signal) setReading(false);
    }
  }
}

export const tree: Feature = (services) => {
  const provider = new Tree(services);

  async function chooseRepository(): Promise<void> {
    const roots = await services.repositories.all();
    if (roots.length === 0) return tell("No folder or file of this window is in a git repository.");
    const items = roots.map((root) => ({ label: label(basename(root)), description: label(root), root }));
    provider.showRoot((await vscode.window.showQuickPick(items, { placeHolder: "Which repository?" }))?.root);
  }

  const groupBy = (id: string, grouping: Grouping): vscode.Disposable =>
    command(services, id, () => {
      provider.group(grouping);
      return vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    });

  return vscode.Disposable.from(
    provider,
    groupBy("tracelet.groupByFile", "file"),
    groupBy("tracelet.groupByCommit", "commit"),
    groupBy("tracelet.groupBySession", "session"),
    command(services, "tracelet.chooseRepository", chooseRepository),
    command(services, "tracelet.refreshTasklets", () => provider.refresh()),
    command(services, "_tracelet.cancelReading", () => provider.cancel()),
    command(services, SHOW_MORE, (id) => provider.showMore(String(id))),
    provider.view.onDidChangeVisibility(() => provider.followEditor()),
    vscode.window.onDidChangeActiveTextEditor(() => provider.followEditor()),
  );
};
