import { type Client, CoreError } from "../../wasm/js/client.ts";
import type { Notices } from "./notices.ts";
import type { Turn } from "./sessions.ts";
import { within } from "./waiting.ts";

export const ANSWER_MS = 120_000;
const CLEAN_UP_MS = 2000;

export interface Errand {
  /** The session whose tasklet it is about. */
  sessionID: string;
  model: { providerID: string; modelID: string };
  system: string;
  text: string;
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** How a version of OpenCode reaches a model. */
export interface Writer {
  /** "provider/model", if the user has named one for chores such as titles. */
  smallModel(): Promise<string | undefined>;
  /** Gives the model's reply, with no tools offered. It is absent where OpenCode would exit before the answer. */
  write?(errand: Errand): Promise<string>;
}

/** Has OpenCode's model summarise each finished tasklet, if the core says that the user wants it. */
export class Summaries {
  /** The turns that have called a tool that may write, until their session is idle. */
  private readonly candidates = new Set<Turn>();
  private readonly exit = new AbortController();
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly core: Pick<Client, "call">,
    private readonly writer: Writer,
    private readonly folders: () => string[],
    private readonly notices: Pick<Notices, "warn">,
  ) {}

  worked(turn: Turn): void {
    if (this.writer.write) this.candidates.add(turn);
  }

  idle(sessionID: string): void {
    for (const turn of this.candidates) {
      if (turn.session_id !== sessionID) continue;
      this.candidates.delete(turn);
      this.queue = this.queue.then(() => this.summarise(turn)).catch((error: unknown) => this.failed(error));
    }
  }

  written(): Promise<void> {
    return this.queue;
  }

  /** Gives up what is under way, since a closing OpenCode aborts it anyway. */
  async close(): Promise<void> {
    this.exit.abort(new Error("OpenCode is exiting"));
    await within(CLEAN_UP_MS, this.queue);
  }

  private async summarise(turn: Turn): Promise<void> {
    for (const dir of this.folders()) {
      if (this.exit.signal.aborted) return;
      const { wanted, system = "", text = "", ...asked } = await this.core.call("summary_request", { dir, ...turn });
      // Given no model, OpenCode would choose one, perhaps of a provider that the user never enabled.
      const model = wanted && ((await this.writer.smallModel()) || asked.model);
      if (!model) continue;
      const [providerID = "", ...name] = model.split("/");
      const signal = AbortSignal.any([this.exit.signal, AbortSignal.timeout(ANSWER_MS)]);
      const errand = {
        sessionID: turn.session_id,
        model: { providerID, modelID: name.join("/") },
        system,
        text,
        signal,
      };
      const reply = (await this.writer.write?.(errand)) ?? "";
      await this.core.call("summary_reply", { dir, ...turn, model, text: reply });
      return;
    }
  }

  private failed(error: unknown): void {
    // The recorder has already told of a core that does not work.
    if (error instanceof CoreError && (error.code === "no-repository" || error.code === "internal")) return;
    this.notices.warn(`no model-written summary: ${error instanceof Error ? error.message : String(error)}`);
  }
}
