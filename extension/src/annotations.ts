import * as vscode from "vscode";
import type { Session } from "../../wasm/js/api.ts";
import { Annotation, type Scope } from "./annotation.ts";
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
  /** While this is set, every file that comes into view shows that session's lines. */
  #session: Session | undefined;

  constructor(private readonly core: Core) {
    this.#subscriptions = vscode.Disposable.from(
      this.#changed,
      this.#moved,
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0) this.get(document)?.edited(contentChanges);
      }),
      // What remains of a tasklet is counted in the saved files.
      vscode.workspace.onDidSaveTextDocument((document) => this.get(document)?.reload()),
      vscode.workspace.onDidCloseTextDocument((document) => {
        // The event also fires when a document only changes language.
        if (document.isClosed) this.#drop(document);
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => {
        this.#spreadSession();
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

  show(document: vscode.TextDocument, scope: Scope = {}): void {
    const shown = this.get(document);
    const annotation = shown ?? new Annotation(document, this.core, () => this.#changed.fire(), scope);
    shown?.rescope(scope);
    this.#shown.set(document, annotation);
    this.#changed.fire();
    void annotation.refresh();
  }

  /** Shows one session's lines in every file, until blame is hidden in one of them. */
  showSession(session: Session): void {
    this.#session = session;
    for (const document of this.documents) this.show(document, { session });
    this.#spreadSession();
  }

  hide(document: vscode.TextDocument): void {
    const ofSession = this.documents.filter((each) => this.get(each)?.session);
    this.#session = undefined;
    for (const each of [document, ...ofSession]) this.#drop(each);
  }

  dispose(): void {
    for (const annotation of this.#shown.values()) annotation.dispose();
    this.#subscriptions.dispose();
  }

  #spreadSession(): void {
    const session = this.#session;
    for (const { document } of session ? vscode.window.visibleTextEditors : []) {
      if (canBlame(document) && !this.#shown.has(document)) this.show(document, { session });
    }
  }

  #drop(document: vscode.TextDocument): void {
    this.get(document)?.dispose();
    if (this.#shown.delete(document)) this.#changed.fire();
  }
}
