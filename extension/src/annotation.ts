import { dirname } from "node:path";
import * as vscode from "vscode";
import type { Blame, Status, Tasklet } from "../../wasm/js/api.ts";
import { type Core, type Failure, failureOf } from "./core.ts";
import { Lines } from "./lines.ts";
import { Watch } from "./watch.ts";

/** How long typing must pause before the core is asked again. */
const TYPING_PAUSE_MS = 250;
/** The number of `tracelet.taskletN` colours in the manifest. */
const COLOURS = 8;

export type State =
  | { kind: "loading" }
  | { kind: "failed"; failure: Failure }
  | { kind: "ready"; status: Status; blame: Blame; lines: Lines };

/** The blame of one document, kept current for as long as it is shown. */
export class Annotation implements vscode.Disposable {
  state: State = { kind: "loading" };
  /** Advances when the store or HEAD may have changed, which outdates any tasklet fetched earlier. */
  revision = 0;

  readonly #colours = new Map<string, number>();
  readonly #watch = new Watch(() => this.reload());
  #status: Status | undefined;
  #timer: NodeJS.Timeout | undefined;
  #stale = true;
  #busy = false;
  #disposed = false;

  constructor(
    readonly document: vscode.TextDocument,
    private readonly core: Core,
    private readonly changed: () => void,
  ) {}

  /** The lines, if there is anything to mark. */
  get lines(): Lines | undefined {
    return this.state.kind === "ready" && this.state.lines.blocks.length > 0 ? this.state.lines : undefined;
  }

  /** A tasklet of this file, without its prompts. */
  tasklet(id: string): Tasklet | undefined {
    return this.state.kind === "ready" ? this.state.blame.tasklets[id] : undefined;
  }

  /** The id of a tasklet's theme colour. Once given, it stays while blame is shown. */
  colour(id: string): string {
    const index = this.#colours.get(id) ?? this.#colours.size % COLOURS;
    this.#colours.set(id, index);
    return `tracelet.tasklet${index + 1}`;
  }

  edited(edits: readonly vscode.TextDocumentContentChangeEvent[]): void {
    for (const edit of edits) this.lines?.follow(edit);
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
  }

  async #ask(): Promise<State> {
    const { client, log } = this.core;
    const path = this.document.uri.fsPath;
    const dir = dirname(path);
    try {
      const status = this.#status ?? (await this.#readStatus(dir));
      // The editor's text is sent even when saved: the file on disk can be ahead of it.
      const bytes = await vscode.workspace.encode(this.document.getText(), { encoding: this.document.encoding });
      const contents = Buffer.from(bytes).toString("base64");
      const blame = await client.call("blame", { dir, path, contents, brief: true });
      for (const warning of blame.warnings ?? []) log.warn(warning);
      return { kind: "ready", status, blame, lines: new Lines(blame) };
    } catch (error) {
      const failure = failureOf(error);
      log.error(`${path}: ${failure.message}`);
      return { kind: "failed", failure };
    }
  }

  async #readStatus(dir: string): Promise<Status> {
    const status = await this.core.client.call("status", { dir });
    if (!this.#disposed) this.#watch.set(status.watch);
    // A reload that came meanwhile must ask again.
    if (!this.#stale) this.#status = status;
    this.revision++;
    return status;
  }
}
