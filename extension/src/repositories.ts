import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import * as vscode from "vscode";
import { type Core, failureOf } from "./core.ts";
import { label } from "./words.ts";

/** Finds the work trees of the window. It asks the core each time, since repositories come and go. */
export class Repositories {
  /** The work tree that the Tasklets view shows, while that is in sight. */
  shown: () => string | undefined = () => undefined;

  constructor(private readonly core: Core) {}

  /** The work tree that holds the active file. */
  async active(): Promise<string | undefined> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    if (uri?.scheme !== "file") return undefined;
    return (await this.core.read("status", { dir: dirname(uri.fsPath) }).catch(unlessOutside))?.root;
  }

  /** The active file's work tree, then those of the workspace's folders and their submodules. */
  async all(): Promise<string[]> {
    const active = await this.active();
    const roots = active ? [active] : [];
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      roots.push(...((await this.core.read("roots", { dir: uri.fsPath }).catch(unlessOutside))?.roots ?? []));
    }
    return [...new Set(roots)];
  }

  /** The active file's work tree, or the only one, or the one that the user picks. */
  async choose(placeHolder: string): Promise<string | undefined> {
    const active = await this.active();
    const roots = active ? [active] : await this.all();
    if (roots.length === 0)
      void vscode.window.showInformationMessage("No folder of this window is in a git repository.");
    if (roots.length < 2) return roots[0];
    const items = roots.map((root) => ({ label: label(basename(root)), description: label(root), root }));
    return (await vscode.window.showQuickPick(items, { placeHolder }))?.root;
  }
}

function unlessOutside(error: unknown): undefined {
  if (failureOf(error).code !== "no-repository") throw error;
}

/** A file of a work tree as the workspace spells it. The core resolves symbolic links, and VS Code does not. */
export function fileUri(root: string, path: string): vscode.Uri {
  const file = join(root, path);
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    try {
      const inside = relative(realpathSync(uri.fsPath), file);
      if (inside.split(sep)[0] !== ".." && !isAbsolute(inside)) return vscode.Uri.file(join(uri.fsPath, inside));
    } catch {
      // A folder that is gone holds nothing.
    }
  }
  return vscode.Uri.file(file);
}
