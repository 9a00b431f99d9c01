import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Tasklet } from "../../wasm/js/api.ts";
import type { Annotations } from "./annotations.ts";
import { type Core, failureOf } from "./core.ts";
import type { Diagnoses } from "./diagnoses.ts";
import type { Forms } from "./forms.ts";
import { selectedLines } from "./lines.ts";
import type { PastSessions } from "./past-sessions.ts";
import { type Action, type FromPage, type ToPage, VERBS, type View } from "./protocol.ts";
import { canBlame } from "./source.ts";
import { NO_FILE, OFF, taskletView, viewOf } from "./view.ts";

const VIEW_ID = "tracelet.prompts";

/** The extension's half of the Prompts panel, which follows the selection. The page is in ../webview. */
export class Panel implements vscode.WebviewViewProvider, vscode.Disposable {
  #host: vscode.WebviewView | undefined;
  /** The last view sent, as JSON. */
  #sent = "";
  /** The work tree of the tasklets on show. */
  #root: string | undefined;
  /** What is on show in place of the selection's tasklets, until the selection moves. */
  #pinned: { root: string; view: View } | undefined;
  readonly #subscriptions: vscode.Disposable;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly annotations: Annotations,
    private readonly forms: Forms,
    private readonly core: Core,
    private readonly diagnoses: Diagnoses,
    private readonly pastSessions: PastSessions,
  ) {
    this.#subscriptions = vscode.Disposable.from(
      vscode.window.registerWebviewViewProvider(VIEW_ID, this),
      annotations.onDidChange(() => this.#draw()),
      diagnoses.onDidChange(() => this.#draw()),
      pastSessions.onDidChange(() => this.#draw()),
      annotations.onDidMove(() => this.#draw()),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor?.document.uri.scheme === "file") this.#unpin(editor);
      }),
      vscode.window.onDidChangeTextEditorSelection((event) => {
        if (event.kind !== undefined) this.#unpin(event.textEditor);
        if (this.#isMarkerClick(event)) void this.reveal();
      }),
    );
  }

  /** Brings the panel into view and leaves the focus where it is. */
  async reveal(): Promise<void> {
    await this.#open(undefined);
  }

  async pin(root: string, view: View): Promise<void> {
    await this.#open({ root, view });
  }

  /** Keeps a tasklet on show beside a diff of it, without bringing the panel into view. */
  keep(root: string, tasklet: Tasklet): void {
    const shown = this.#view();
    const listed = shown.kind === "listing" && shown.entries.some(({ id }) => id === tasklet.id);
    this.#pinned = { root, view: listed ? shown : taskletView(tasklet, { place: "Before and after" }) };
    this.#draw();
  }

  /** Drops what is pinned, which is a copy that nothing else would bring up to date. */
  reset(): void {
    this.#pinned = undefined;
    this.#draw();
  }

  /** Gives a pinned copy of a tasklet its new title. */
  retitle({ id, title, retitled }: Tasklet): void {
    const view = this.#pinned?.view;
    if (view?.kind !== "listing") return;
    view.entries = view.entries.map((entry) => (entry.id === id ? { ...entry, title, retitled } : entry));
    this.#draw();
  }

  resolveWebviewView(host: vscode.WebviewView): void {
    const assets = vscode.Uri.joinPath(this.extensionUri, "webview");
    this.#host = host;
    host.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
    host.webview.html = page(host.webview, assets);
    host.webview.onDidReceiveMessage((message: FromPage) => this.#receive(message));
    host.onDidChangeVisibility(() => this.#draw());
    host.onDidDispose(() => {
      this.#host = undefined;
    });
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  async #open(pinned: { root: string; view: View } | undefined): Promise<void> {
    this.#pinned = pinned;
    await vscode.commands.executeCommand(`${VIEW_ID}.open`, { preserveFocus: true });
    this.#draw();
  }

  /** A diff or a draft opened from the panel leaves it as it is. */
  #unpin({ document }: vscode.TextEditor): void {
    if (!this.#pinned || (document.uri.scheme !== "file" && !this.annotations.get(document))) return;
    this.#pinned = undefined;
    this.#draw();
  }

  /** Decorations have no click event, but a click on the column puts the cursor at the start of the line. */
  #isMarkerClick({ kind, textEditor, selections: [selection] }: vscode.TextEditorSelectionChangeEvent): boolean {
    if (kind !== vscode.TextEditorSelectionChangeKind.Mouse || !selection?.isEmpty) return false;
    const { line, character } = selection.active;
    if (character !== 0 || this.annotations.get(textEditor.document)?.lines?.at(line) === undefined) return false;
    return this.forms.of(textEditor).kind === "column";
  }

  #view(): View {
    if (this.#pinned) return this.#pinned.view;
    const editor = vscode.window.activeTextEditor;
    if (!editor || !canBlame(editor.document)) return NO_FILE;
    const { active, picked } = this.annotations;
    if (!active) return OFF;
    return viewOf(
      active,
      selectedLines(editor.selection),
      picked,
      (root) => this.diagnoses.of(root, active.revision),
      (status) => this.pastSessions.of(status),
    );
  }

  #draw(): void {
    if (!this.#host?.visible) return;
    const view = this.#view();
    const state = this.annotations.active?.state;
    this.#root = this.#pinned?.root ?? (state?.kind === "ready" ? state.blame.root : undefined);
    const json = JSON.stringify(view);
    if (json !== this.#sent) this.#send({ type: "view", view });
    this.#sent = json;
  }

  #send(message: ToPage): void {
    void this.#host?.webview.postMessage(message);
  }

  #receive(message: FromPage): void {
    switch (message.type) {
      case "ready":
        // VS Code loads the page afresh each time the panel comes back into view.
        this.#sent = "";
        this.#draw();
        break;
      case "fetch":
        void this.#fetch(message.id);
        break;
      case "pick":
        this.annotations.pick(message.id);
        break;
      case "action":
        this.#act(message.action);
        break;
      case "verb":
        this.#run(message);
        break;
    }
  }

  #act(action: Action): void {
    if (action === "show") void vscode.commands.executeCommand("tracelet.showBlame");
    else if (action === "cancel") void vscode.commands.executeCommand("tracelet.hideBlame");
    else if (action === "install") void vscode.commands.executeCommand("tracelet.installPlugin");
    else if (action === "fetch") void vscode.commands.executeCommand("tracelet.fetch");
    else if (action === "retry") this.annotations.active?.reload();
    else if (action === "log") this.core.log.show(true);
    else if (action === "import") {
      void vscode.commands.executeCommand("tracelet.import", { target: { root: this.#root, id: "" } });
    } else if (action === "check") {
      this.diagnoses.reset();
      this.pastSessions.reset();
    }
  }

  #run({ verb, target }: FromPage & { type: "verb" }): void {
    const root = this.#root;
    if (!root || !VERBS.includes(verb)) return;
    // The command opens another editor, and the reader still wants this tasklet beside it.
    if (/^(open|compare|edit|pack|revert)/.test(verb)) this.#pinned = { root, view: this.#view() };
    void vscode.commands.executeCommand(`tracelet.${verb}`, { target: { ...target, root } });
  }

  async #fetch(id: string): Promise<void> {
    const dir = this.#root;
    if (!dir) return;
    try {
      this.#send({ type: "story", story: await this.core.read("story", { dir, id, commits: true }) });
    } catch (error) {
      return this.#send({ type: "tasklet-failed", id, message: failureOf(error).message });
    }
    const survival = await this.core.read("survival", { dir, ids: [id] }).then(
      ({ tasklets }) => tasklets[0],
      (error) => failureOf(error).message,
    );
    if (survival) this.#send({ type: "survival", id, survival });
  }
}

/** Prompts and replies can come from anyone, so the page may load its own script, style and font, and nothing else. */
export function page(webview: vscode.Webview, assets: vscode.Uri, title = "Prompts", entry = "main"): string {
  const nonce = randomUUID();
  const asset = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(assets, name));
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    "font-src data:",
  ];
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<title>${title}</title>
<link rel="stylesheet" nonce="${nonce}" href="${asset(`${entry}.css`)}">
</head>
<body><script nonce="${nonce}" src="${asset(`${entry}.js`)}"></script></body>
</html>`;
}
