import * as vscode from "vscode";
import type { Session } from "../../wasm/js/api.ts";
import { Annotation, type Scope } from "./annotation.ts";
import type { Core } from "./core.ts";
import { selectedLines } from "./lines.ts";
import { canBlame, pathOf, sidesWith } from "./source.ts";
import { Switches } from "./switches.ts";

/** Which documents show blame, and which tasklet is picked in the active one. */
export class Annotations implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly #moved = new vscode.EventEmitter<void>();
  /** Fires when blame is shown, hidden or updated, and when other editors come into view. */
  readonly onDidChange = this.#changed.event;
  /** Fires when the active editor, its selection or the picked tasklet changes. */
  readonly onDidMove = this.#moved.event;

  readonly #shown = new Map<vscode.TextDocument, Annotation>();
  readonly #switches: Switches;
  readonly #subscriptions: vscode.Disposable;
  #picked: string | undefined;
  /** While this is set, every file that comes into view shows that session's lines. */
  #session: Session | undefined;

  constructor(
    private readonly core: Core,
    memory: vscode.Memento,
  ) {
    this.#switches = new Switches(memory, () => this.#spread());
    this.#subscriptions = vscode.Disposable.from(
      this.#switches,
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
      // A diff's tab can be announced after its editors.
      vscode.window.tabGroups.onDidChangeTabs(() => this.#spread()),
      vscode.window.onDidChangeVisibleTextEditors(() => {
        this.#spread();
        for (const annotation of this.#shown.values()) void annotation.refresh();
        this.#changed.fire();
      }),
      vscode.window.onDidChangeActiveTextEditor(() => this.pick(undefined)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === vscode.window.activeTextEditor && this.active) this.pick(undefined);
      }),
    );
    this.#spread();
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

  /** Blame for a whole file stays on for all its versions, until it is hidden. */
  show(document: vscode.TextDocument, scope: Scope = {}): void {
    if (!scope.span && !scope.session) this.#switches.set(sidesWith(document.uri).map(pathOf), true);
    this.#annotate(document, scope);
  }

  /** Shows one session's lines in every file, until blame is hidden in one of them. */
  showSession(session: Session): void {
    this.#session = session;
    for (const document of this.documents) this.#annotate(document, { session });
    this.#spread();
  }

  hide(document: vscode.TextDocument): void {
    const ofSession = this.documents.filter((each) => this.get(each)?.session);
    this.#session = undefined;
    for (const each of [document, ...ofSession]) this.#drop(each);
    this.#switches.set(sidesWith(document.uri).map(pathOf), false);
  }

  dispose(): void {
    for (const annotation of this.#shown.values()) annotation.dispose();
    this.#subscriptions.dispose();
  }

  #annotate(document: vscode.TextDocument, scope: Scope): void {
    const shown = this.get(document);
    const paths = sidesWith(document.uri).map(pathOf);
    const colours = this.get(this.documents.find(({ uri }) => paths.includes(pathOf(uri))))?.colours ?? new Map();
    const annotation = shown ?? new Annotation(document, this.core, () => this.#changed.fire(), scope, colours);
    shown?.rescope(scope);
    this.#shown.set(document, annotation);
    this.#changed.fire();
    void annotation.refresh();
  }

  /** Brings the documents in line with the switches. One side of a diff switches on the other, which may have another name. */
  #spread(): void {
    const session = this.#session;
    const isOn = ({ uri }: vscode.TextDocument): boolean =>
      sidesWith(uri).some((side) => this.#switches.isOn(pathOf(side)));
    for (const [document, annotation] of this.#shown) {
      if (!annotation.only && !isOn(document)) this.#drop(document);
    }
    for (const { document } of vscode.window.visibleTextEditors) {
      if (canBlame(document) && !this.#shown.has(document) && (session || isOn(document))) {
        this.#annotate(document, { session });
      }
    }
  }

  #drop(document: vscode.TextDocument): void {
    this.get(document)?.dispose();
    if (this.#shown.delete(document)) this.#changed.fire();
  }
}
