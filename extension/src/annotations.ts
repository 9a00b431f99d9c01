import * as vscode from "vscode";
import { Annotation } from "./annotation.ts";
import type { Core } from "./core.ts";
import { selectedLines } from "./lines.ts";

export function canBlame(document: vscode.TextDocument): boolean {
  return document.uri.scheme === "file";
}

/** Which documents show blame, and which tasklet is picked in the active one. */
export class Annotations implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #moved = new vscode.EventEmitter<void>();
  /** Fires when blame is shown, hidden or updated, and when other editors come into view. */
  readonly onDidChange = this.#changed.event;
  /** Fires when the active editor, its selection or the picked tasklet changes. */
  readonly onDidMove = this.#moved.event;

  readonly #shown = new Map<vscode.TextDocument, Annotation>();
  readonly #subscriptions: vscode.Disposable;
  #picked: string | undefined;

  constructor(private readonly core: Core) {
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      this.#moved,
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.get(document)?.edited(contentChanges);
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        // The event also fires when a document only changes language.
        if (document.isClosed) this.hide(document);
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => {
        for (const annotation of this.#shown.values()) void annotation.refresh();
        this.#changed.fire();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.pick(undefined)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === vscode.window.activeTextEditor && this.active) this.pick(undefined);
      }),
    );
  }

  get(document: vscode.TextDocument | undefined): Annotation | undefined {
    return document && this.#shown.get(document);
  }

  get active(): Annotation | undefined {
    return this.get(vscode.window.activeTextEditor?.document);
  }

  get documents(): vscode.TextDocument[] {
    return [...this.#shown.keys()];
  }

  /** The tasklet chosen in the panel, or else the one that wrote the first traced line of the selection. */
  get picked(): string | undefined {
    const editor = vscode.window.activeTextEditor;
    return this.#picked ?? (editor && this.active?.lines?.within(selectedLines(editor.selection))[0]?.tasklets[0]);
  }

  /** Picks a tasklet until the selection next moves. */
  pick(id: string | undefined): void {
    this.#picked = id;
    this.#moved.fire();
  }

  show(document: vscode.TextDocument): void {
    if (this.#shown.has(document)) return;
    const annotation = new Annotation(document, this.core, () => this.#changed.fire());
    this.#shown.set(document, annotation);
    this.#changed.fire();
    void annotation.refresh();
  }

  hide(document: vscode.TextDocument): void {
    this.get(document)?.dispose();
    if (this.#shown.delete(document)) this.#changed.fire();
  }

  dispose(): void {
    for (const annotation of this.#shown.values()) annotation.dispose();
    this.#subscriptions.dispose();
  }
}
