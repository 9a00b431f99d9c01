import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import type { Predicate } from "../../../wasm/js/api.ts";
import { failureOf } from "../core.ts";
import type { Services } from "../feature.ts";
import { fileUri } from "../repositories.ts";
import { facts, oneLine, plural } from "../words.ts";

/** A repository, a folder, or with `source` a file that has a predicate. */
export interface Row extends vscode.TreeItem {
  source?: vscode.Uri;
  children?: Row[];
}

/** The window's predicates, by folder. VS Code asks for rows only while the tree is visible. */
export class PredicateTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly #view: vscode.TreeView<Row>;

  constructor(private readonly services: Services) {
    this.#view = vscode.window.createTreeView("tracelet.predicates", { treeDataProvider: this, showCollapseAll: true });
  }

  refresh(): void {
    this.#changed.fire(undefined);
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  async getChildren(parent?: Row): Promise<Row[]> {
    if (parent) return parent.children ?? [];
    try {
      const groups: Row[] = [];
      for (const root of (await this.services.repositories.all()).sort()) {
        const { predicates } = await this.services.core.read("predicate_list", { dir: root });
        if (predicates.length > 0) groups.push(group(root, basename(root), "repo", byFolder(root, predicates)));
      }
      this.#view.message = groups.length > 0 ? "" : 'No file has a predicate. "Generate Predicate" drafts one.';
      return groups.length === 1 ? (groups[0]?.children ?? []) : groups;
    } catch (error) {
      this.#view.message = failureOf(error).message;
      return [];
    }
  }

  dispose(): void {
    this.#view.dispose();
    this.#changed.dispose();
  }
}

function group(id: string, label: string, icon: string, children: Row[]): Row {
  const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  return { id, label, children, collapsibleState, iconPath: new vscode.ThemeIcon(icon) };
}

function byFolder(root: string, predicates: Predicate[]): Row[] {
  const folders = new Map<string, Row[]>();
  for (const predicate of predicates) {
    const rows = folders.get(dirname(predicate.source)) ?? [];
    rows.push(leaf(root, predicate));
    folders.set(dirname(predicate.source), rows);
  }
  const nested = [...folders].filter(([folder]) => folder !== ".");
  const groups = nested.map(([folder, rows]) => group(`${root}\n${folder}`, folder, "folder", rows));
  return [...groups, ...(folders.get(".") ?? [])];
}

function leaf(root: string, { path, source, one_liner, short, tags, problems }: Predicate): Row {
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const uri = fileUri(root, source);
  const description = facts(errors > 0 && plural(errors, "error"), oneLine(one_liner));
  return {
    id: `${root}\n${path}`,
    source: uri,
    resourceUri: uri,
    iconPath:
      errors > 0 ? new vscode.ThemeIcon("error", new vscode.ThemeColor("errorForeground")) : vscode.ThemeIcon.File,
    description,
    // Without this, a screen reader would say the tooltip and never the file.
    accessibilityInformation: { label: `${basename(source)}, ${description}` },
    // A string, unlike Markdown, is shown as it is.
    tooltip: [one_liner, short, tags.join(", ")].filter(Boolean).join("\n\n"),
    contextValue: "predicate",
    // What is to be done about a broken predicate is done in its own file.
    command: { command: "vscode.open", title: "Open", arguments: [errors > 0 ? fileUri(root, path) : uri] },
  };
}
