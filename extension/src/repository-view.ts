// What the Tasklets and Review views share: a tree of one repository, which reads nothing while it is out of sight.

import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { Status } from "../../wasm/js/api.ts";
import { failureOf } from "./core.ts";
import { command, type Services, tell } from "./feature.ts";
import type { Target } from "./protocol.ts";
import { fileUri } from "./repositories.ts";
import { Watch } from "./watch.ts";
import { facts, label, oneLine, plural } from "./words.ts";

/** Rows are listed this many at a time. */
const PAGE = 200;
/** While an agent works, the view is read again at most this often. */
const REFRESH_MS = 1500;
const NO_REPOSITORY = "No folder or file of this window is in a git repository.";

export interface Row extends vscode.TreeItem {
  /** Tells it from its siblings. */
  key: string;
  target?: Target;
  children?: () => Row[] | Promise<Row[]>;
  expanded?: boolean;
}

export function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour ? new vscode.ThemeColor(colour) : undefined);
}

export function fileRow(root: string, path: string, note?: string): Row {
  return {
    key: path,
    label: oneLine(basename(path)),
    description: facts(dirname(path) !== "." && oneLine(dirname(path)), note),
    resourceUri: fileUri(root, path),
    iconPath: vscode.ThemeIcon.File,
  };
}

/** What a view shows of a repository. */
export interface Contents {
  rows: Row[];
  /** Follows the repository's name in the view's title, and tells these rows from those of the view's other modes. */
  mode: string;
  message?: string;
  /** Equal for contents that need no redrawing. */
  digest?: string;
}

export class RepositoryView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly view: vscode.TreeView<Row>;
  /** That of the active file, unless another was chosen. */
  root: string | undefined;
  /** Settles once `root` has caught up with the active file. */
  following: Promise<void> = Promise.resolve();

  readonly #watch = new Watch(() => this.refreshSoon());
  /** How many children are on show, by their parent's id. */
  readonly #limits = new Map<string, number>();
  readonly #subscriptions: vscode.Disposable;
  #timer: NodeJS.Timeout | undefined;
  #reading: AbortController | undefined;
  /** The outcome of the last reading to begin. */
  #latest: Promise<Contents> | undefined;
  /** Whether something has changed since the last reading began. */
  #stale = false;
  /** What has been read and waits to be drawn, and the digest of what is drawn. */
  #ready: Contents | undefined;
  #drawn: string | undefined;

  /** While it reads, the context key `ID.reading` is set. */
  constructor(
    private readonly id: string,
    private readonly services: Services,
    private readonly read: (status: Status, signal: AbortSignal) => Promise<Contents>,
  ) {
    this.view = vscode.window.createTreeView(id, { treeDataProvider: this, showCollapseAll: true });
    this.#subscriptions = vscode.Disposable.from(
      this.view,
      command(services, `_${id}.showMore`, (parent) => {
        this.#limits.set(String(parent), (this.#limits.get(String(parent)) ?? PAGE) + PAGE);
        this.refresh();
      }),
      this.view.onDidChangeVisibility(() => this.#followEditor()),
      vscode.window.onDidChangeActiveTextEditor(() => this.#followEditor()),
    );
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    const { rows, mode } = parent ? { rows: (await parent.children?.()) ?? [], mode: "" } : await this.#toDraw();
    const id = parent?.id ?? `${this.root} ${mode}`;
    const shown = rows.slice(0, this.#limits.get(id) ?? PAGE);
    if (shown.length < rows.length) {
      shown.push({
        key: "more",
        label: "Show More",
        description: `${plural(rows.length - shown.length, "row")} left`,
        command: { command: `_${this.id}.showMore`, title: "Show More", arguments: [id] },
      });
    }
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    return shown.map((row) => ({
      ...row,
      id: `${id} ${row.key}`,
      collapsibleState: row.children ? (row.expanded ? Expanded : Collapsed) : None,
    }));
  }

  refresh(): void {
    this.#drawn = undefined;
    void vscode.window.withProgress({ location: { viewId: this.id } }, () => this.#readAhead());
  }

  refreshSoon(): void {
    this.#stale = true;
    this.#timer ??= setTimeout(async () => {
      this.#stale = false;
      await this.#readAhead();
      this.#timer = undefined;
      if (this.#stale) this.refreshSoon();
    }, REFRESH_MS);
  }

  cancel(): void {
    this.#reading?.abort();
  }

  /** Gives up what is being read, since the view is to show something else. */
  restart(): void {
    this.cancel();
    this.refresh();
  }

  async chooseRepository(): Promise<void> {
    const roots = await this.services.repositories.all();
    if (roots.length === 0) return tell(NO_REPOSITORY);
    const items = roots.map((root) => ({ label: label(basename(root)), description: label(root), root }));
    this.#showRoot((await vscode.window.showQuickPick(items, { placeHolder: "Which repository?" }))?.root);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#watch.set([]);
    this.#subscriptions.dispose();
  }

  #showRoot(root: string | undefined): void {
    if (root === undefined || root === this.root) return;
    this.root = root;
    this.restart();
  }

  #followEditor(): void {
    if (!this.view.visible) return;
    // The panel explains a repository that cannot be opened.
    const active = this.services.repositories.active().catch(() => undefined);
    this.following = active.then((root) => this.#showRoot(root));
  }

  /** A row's buttons do nothing while VS Code waits for the new rows, so those are read first. */
  async #readAhead(): Promise<void> {
    this.#ready = undefined;
    if (!this.view.visible) return this.#changed.fire(undefined);
    const own = this.#top();
    this.#latest = own;
    const contents = await own;
    if (own !== this.#latest || (contents.digest !== undefined && contents.digest === this.#drawn)) return;
    this.#ready = contents;
    this.#changed.fire(undefined);
  }

  async #toDraw(): Promise<Contents> {
    this.#latest = this.#ready ? Promise.resolve(this.#ready) : this.#top();
    this.#ready = undefined;
    let awaited: Promise<Contents>;
    let contents: Contents;
    // VS Code may keep this answer through the next change, so it must not be that of a reading that was given up.
    do {
      awaited = this.#latest;
      contents = await awaited;
    } while (awaited !== this.#latest);
    this.#drawn = contents.digest;
    return contents;
  }

  async #top(): Promise<Contents> {
    const { core, repositories } = this.services;
    const setReading = (on: boolean): unknown => vscode.commands.executeCommand("setContext", `${this.id}.reading`, on);
    const nothing = { rows: [], mode: "" };
    this.#reading = new AbortController();
    const { signal } = this.#reading;
    setReading(true);
    try {
      const first = this.root ?? (await repositories.all())[0];
      this.root ??= first;
      const { root } = this;
      if (!root) {
        this.view.message = NO_REPOSITORY;
        return nothing;
      }
      const status = await core.read("status", { dir: root });
      this.#watch.set(status.watch);
      const contents = await this.read(status, signal);
      if (signal !== this.#reading.signal) return contents;
      this.view.description = `${oneLine(basename(root))} ${contents.mode}`;
      this.view.message = contents.message ?? "";
      return contents;
    } catch (error) {
      if (signal !== this.#reading.signal) return nothing;
      const { code, message } = failureOf(error);
      this.view.message = code === "cancelled" ? "Cancelled. Press Refresh to try again." : message;
      return nothing;
    } finally {
      if (signal === this.#reading.signal) setReading(false);
    }
  }
}
