import type { SummaryRequest } from "../../wasm/js/api.ts";
import { type Client, CoreError } from "../../wasm/js/client.ts";
import type { Notices } from "./notices.ts";
import type { Config, Outcome, SessionApi } from "./opencode.ts";
import { runArguments } from "./prompt-text.ts";
import { within } from "./recorder.ts";
import type { Turn } from "./sessions.ts";

/** It also tells a session that a killed OpenCode left behind. */
const TITLE = "Tracelet summary (temporary)";
const ANSWER_MS = 120_000;
const CLEAN_UP_MS = 2000;

/**
 * Has OpenCode's model summarise each finished tasklet, if the core says that the user wants it.
 * A plugin reaches a model only through a session, so each summary gets one and deletes it. Being a
 * child keeps that session out of the user's list, and from being shared or given a title.
 */
export class Summaries {
  /** The turns that have called a tool that may write, until their session is idle. */
  private readonly candidates = new Set<Turn>();
  /** The system prompt of each session of ours. */
  private readonly systems = new Map<string, string>();
  private queue: Promise<void> = Promise.resolve();
  private smallModel: string | undefined;
  private swept = false;
  private stop: (() => void) | undefined;
  private stopped = false;

  constructor(
    private readonly core: Pick<Client, "call">,
    private readonly sessions: SessionApi,
    private readonly dir: string,
    private readonly notices: Pick<Notices, "warn">,
  ) {}

  configured(config: Config): void {
    this.smallModel = config.small_model;
  }

  worked(turn: Turn): void {
    // `opencode run` exits as soon as its turn ends, so the request would be paid for and lost.
    if (!runArguments(process.argv)) this.candidates.add(turn);
  }

  /** The system prompt for a session in which a summary is being written, and nothing for any other. */
  systemOf(sessionID: string): string | undefined {
    return this.systems.get(sessionID);
  }

  idle(sessionID: string): void {
    for (const turn of this.candidates) {
      if (turn.session_id !== sessionID) continue;
      this.candidates.delete(turn);
      this.queue = this.queue.then(() => this.summarise(turn)).catch((error: unknown) => this.failed(error));
    }
  }

  /** Gives up what is under way, since a closing OpenCode aborts every session, and deletes its session. */
  async close(): Promise<void> {
    this.stopped = true;
    this.stop?.();
    await within(CLEAN_UP_MS, this.queue);
  }

  private async summarise(turn: Turn): Promise<void> {
    if (this.stopped) return;
    const request = await this.core.call("summary_request", { dir: this.dir, ...turn });
    const model = this.smallModel || request.model;
    if (!request.wanted || !model || this.stopped) return;
    const { id } = data(await this.sessions.create({ body: { parentID: turn.session_id, title: TITLE } }));
    this.systems.set(id, request.system ?? "");
    try {
      const text = await this.ask(id, model, request);
      await this.core.call("summary_reply", { dir: this.dir, ...turn, model, text });
    } finally {
      await this.sessions.abort({ path: { id } });
      data(await this.sessions.delete({ path: { id } }));
      this.systems.delete(id);
    }
    await this.sweep();
  }

  private async ask(id: string, model: string, { system = "", text = "" }: SummaryRequest): Promise<string> {
    const [providerID = "", ...name] = model.split("/");
    const body = {
      model: { providerID, modelID: name.join("/") },
      system,
      tools: { "*": false },
      parts: [{ type: "text" as const, text }],
    };
    const answered = new Promise<Awaited<ReturnType<SessionApi["prompt"]>>>((resolve, reject) => {
      this.stop = () => reject(new Error("OpenCode is exiting"));
      if (this.stopped) this.stop();
      else this.sessions.prompt({ path: { id }, body }).then(resolve, reject);
    });
    const outcome = await within(ANSWER_MS, answered);
    if (typeof outcome === "symbol") throw new Error(`${model} did not answer within ${ANSWER_MS / 1000} s`);
    const { info, parts } = data(outcome);
    if (info.error) throw new Error(`${model} failed with ${info.error.name}`);
    return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  }

  /** Deletes, once, the sessions that are too old to belong to any running OpenCode. */
  private async sweep(): Promise<void> {
    if (this.swept || this.stopped) return;
    this.swept = true;
    for (const { id, title, parentID, time } of data(await this.sessions.list({ query: { search: TITLE } }))) {
      const abandoned = title === TITLE && parentID && Date.now() - time.created > 2 * ANSWER_MS;
      if (abandoned) await this.sessions.delete({ path: { id } });
    }
  }

  private failed(error: unknown): void {
    // The recorder has already told of a core that does not work.
    if (error instanceof CoreError && (error.code === "no-repository" || error.code === "internal")) return;
    this.notices.warn(`no model-written summary: ${error instanceof Error ? error.message : String(error)}`);
  }
}

function data<T>({ data, error }: Outcome<T>): T {
  if (data === undefined) throw new Error(`OpenCode answered ${JSON.stringify(error)}`);
  return data;
}
