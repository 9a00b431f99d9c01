import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { failureOf } from "../core.ts";
import { reporting, type Services } from "../feature.ts";
import { page } from "../panel.ts";
import { fileUri } from "../repositories.ts";
import type { FromPage, Shown } from "./protocol.ts";

/** The extension's half of the Decisions view. It follows the active file, and asks the core only while it is visible. */
export class DecisionsView implements vscode.WebviewViewProvider, vscode.Disposable {
  #host: vscode.WebviewView | undefined;
  #current: { shown: Shown; file?: vscode.Uri; root?: string } = { shown: { kind: "no-file" } };
  /** Counts refreshes, so that a late answer cannot replace a newer one. */
  #turn = 0;
  readonly #subscriptions: vscode.Disposable;

  constructor(private readonly services: Services) {
    this.#subscriptions = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider("tracelet.decisions", this),
      vscode.window.onDidChangeActiveTextEditor(() => this.refresh()),
      vscode.workspace.onDidSaveTextDocument(() => this.refresh()),
    );
  }

  resolveWebviewView(host: vscode.WebviewView): void {
    const assets = vscode.Uri.joinPath(this.services.context.extensionUri, "webview");
    this.#host = host;
    host.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
    host.webview.html = page(host.webview, assets, "Decisions", "decisions");
    host.webview.onDidReceiveMessage((message: FromPage) => reporting(this.services, () => this.#receive(message)));
    host.onDidChangeVisibility(() => this.refresh());
    host.onDidDispose(() => {
      this.#host = undefined;
    });
  }

  refresh(): void {
    if (this.#host?.visible) void this.#draw(++this.#turn);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #draw(turn: number): Promise<void> {
    const file = vscode.window.activeTextEditor?.document.uri;
    let shown: Shown = { kind: "no-file" };
    let root: string | undefined;
    try {
      if (file?.scheme === "file") {
        const read = await this.services.core.read("predicate_read", { dir: dirname(file.fsPath), path: file.fsPath });
        const [{ predicate, stale }, name] = [read, basename(read.source)];
        shown = predicate ? { kind: "predicate", name, predicate, stale } : { kind: "none", name };
        root = read.root;
      }
    } catch (error) {
      const { code, message } = failureOf(error);
      shown = { kind: "failed", message: code === "no-repository" ? "This file is not in a git repository." : message };
    }
    if (turn !== this.#turn) return;
    this.#current = { shown, file, root };
    void this.#host?.webview.postMessage(shown);
  }

  async #receive(message: FromPage): Promise<void> {
    const { shown, file, root } = this.#current;
    const { executeCommand } = vscode.commands;
    switch (message.type) {
      case "ready":
        return this.refresh();
      case "generate":
        return executeCommand("tracelet.generatePredicate", file);
      case "open":
        return executeCommand("tracelet.openPredicate", file);
      case "follow": {
        const path = shown.kind === "predicate" && shown.predicate.relationships[message.index]?.path;
        if (!path || !root) return;
        const target = fileUri(root, path);
        const isFolder = (await vscode.workspace.fs.stat(target)).type & vscode.FileType.Directory;
        return executeCommand(isFolder ? "revealInExplorer" : "vscode.open", target);
      }
    }
  }
}
