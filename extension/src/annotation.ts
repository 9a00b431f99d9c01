import * as vscode from "vscode";
import type { Blame, Range, Removals, Session, Status, Tasklet } from "../../wasm/js/api.ts";
import { type Core, type Failure, failureOf } from "./core.ts";
import { followSpan, Lines, placeOf, type Span } from "./lines.ts";
import { blameParams, folderOf, removalsParams } from "./source.ts";
import { Watch } from "./watch.ts";

/** How long typing must pause before the core is asked again. */
const TYPING_PAUSE_MS = 250;
/** The number of `tracelet.taskletN` colours in the manifest. */
const COLOURS = 8;

export type State =
  | { kind: "loading" }
  | { kind: "failed"; failure: Failure }
  | { kind: "ready"; status: Status; blame: Blame; lines: Lines; removals?: Removals };

/** What part of a document's blame is shown. With neither field, all of it. */
export interface Scope {
  span?: Span;
  session?: Session;
}

/** The blame of one document, kept current for as long as it is shown. */
export class Annotation implements vscode.Disposable {
  state: State = { kind: "loading" };
  /** Advances when the store or HEAD may have changed, which outdates any tasklet fetched earlier. */
  revision = 0;

  readonly #watch = new Watch(() => this.reload());
  readonly #abandoned = new AbortController();
  #status: Status | undefined;
  #timer: NodeJS.Timeout | undefined;
  #stale = true;
  #busy = false;
  #disposed = false;

  constructor(
    readonly document: vscode.TextDocument,
    private readonly core: Core,
    private readonly changed: () => void,
    private scope: Scope,
    /** Each tasklet's place among the colours. The versions of one file share it. */
    readonly colours: Map<string, number>,
  ) {}

  get session(): Session | undefined {
    return this.scope.session;
  }

  /** Names the part that is shown, unless that is the whole file. */
  get only(): string | undefined {
    const { span, session } = this.scope;
    return span ? placeOf(span).toLowerCase() : session && "one session";
  }

  rescope(scope: Scope): void {
    this.scope = scope;
    // A pending answer will be cut to the new scope when it comes.
    if (this.state.kind !== "ready" || this.#stale || this.#busy) return;
    this.state = { ...this.state, lines: this.#linesOf(this.state.blame) };
    this.changed();
  }

  /** The lines, if there is anything to mark. */
  get lines(): Lines | undefined {
    return this.state.kind === "ready" && this.state.lines.blocks.length > 0 ? this.state.lines : undefined;
  }

  /** For an earlier version of a file, who has removed its lines since. */
  get removals(): Removals | undefined {
    return this.state.kind === "ready" && !this.only ? this.state.removals : undefined;
  }

  /** A tasklet of this file, without its prompts. */
  tasklet(id: string): Tasklet | undefined {
    return this.state.kind === "ready" ? this.state.blame.tasklets[id] : undefined;
  }

  /** The id of a tasklet's theme colour. Once given, it stays while blame is shown. */
  colour(id: string): string {
    const index = this.colours.get(id) ?? this.colours.size % COLOURS;
    this.colours.set(id, index);
    return `tracelet.tasklet${index + 1}`;
  }

  edited(edits: readonly vscode.TextDocumentContentChangeEvent[]): void {
    for (const edit of edits) {
      this.lines?.follow(edit);
      if (this.scope.span) this.scope = { span: followSpan(this.scope.span, edit) };
    }
    this.changed();
    this.#stale = true;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      void this.refresh();
    }, TYPING_PAUSE_MS);
  }

  /** Forgets what is known of the repository and asks again. */
  reload(): void {
    this.#status = undefined;
    this.#stale = true;
    void this.refresh();
  }

  /** Asks the core if the blame is stale and on screen. One question is in flight at a time. */
  async refresh(): Promise<void> {
    const visible = vscode.window.visibleTextEditors.some((editor) => editor.document === this.document);
    if (!this.#stale || !visible || this.#busy || this.#timer || this.#disposed) return;
    this.#stale = false;
    this.#busy = true;
    const version = this.document.version;
    const state = await this.#ask();
    this.#busy = false;
    if (this.#disposed) return;
    // An answer about older text would put markers on the wrong lines.
    if (version === this.document.version) {
      this.state = state;
      for (const block of this.lines?.blocks ?? []) this.colour(block.tasklet);
      this.changed();
    }
    await this.refresh();
  }

  dispose(): void {
    this.#disposed = true;
    clearTimeout(this.#timer);
    this.#watch.set([]);
    // Only a first answer can take long enough to be worth the worker's caches.
    if (this.state.kind === "loading") this.#abandoned.abort();
  }

  #linesOf(blame: Blame): Lines {
    const { span, session } = this.scope;
    const inSession = ({ tasklets: [id = ""] }: Range): boolean => blame.tasklets[id]?.session_id === session?.id;
    return new Lines(session ? { ...blame, ranges: blame.ranges.filter(inSession) } : blame, span);
  }

  async #ask(): Promise<State> {
    const { document, core } = this;
    const { signal } = this.#abandoned;
    try {
      const status = this.#status ?? (await this.#readStatus(folderOf(document.uri)));
      const params = await blameParams(document);
      const blame = await core.read("blame", params, signal);
      const earlier = status.head ? removalsParams(document.uri, params) : undefined;
      const removals = earlier && (await core.read("removals", earlier, signal));
      return { kind: "ready", status, blame, lines: this.#linesOf(blame), removals };
    } catch (error) {
      const failure = failureOf(error);
      if (!this.#disposed) core.log.error(`${document.uri.fsPath}: ${failure.message}`);
      return { kind: "failed", failure };
    }
  }

  async #readStatus(dir: string): Promise<Status> {
    const status = await this.core.read("status", { dir }, this.#abandoned.signal);
    if (!this.#disposed) this.#watch.set(status.watch);
    // A reload that came meanwhile must ask again.
    if (!this.#stale) this.#status = status;
    this.revision++;
    return status;
  }
}
