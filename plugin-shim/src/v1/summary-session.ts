import { ANSWER_MS, type Errand } from "../summaries.ts";
import { unlessAborted } from "../waiting.ts";
import type { Outcome, SessionApi } from "./api.ts";

/** It also tells a session that a killed OpenCode left behind. */
const TITLE = "Tracelet summary (temporary)";

/**
 * A plugin reaches a model only through a session, so each summary gets one and deletes it. Being a
 * child keeps that session out of the user's list, and from being shared or given a title.
 */
export class SummarySessions {
  /** The system prompt of each session of ours. */
  private readonly systems = new Map<string, string>();
  private swept = false;

  constructor(private readonly sessions: SessionApi) {}

  /** The system prompt for a session in which a summary is being written, and nothing for any other. */
  systemOf(sessionID: string): string | undefined {
    return this.systems.get(sessionID);
  }

  async write({ sessionID, model, system, text, signal }: Errand): Promise<string> {
    await this.sweep();
    const { id } = data(await this.sessions.create({ body: { parentID: sessionID, title: TITLE } }));
    this.systems.set(id, system);
    try {
      const body = { model, system, tools: { "*": false }, parts: [{ type: "text" as const, text }] };
      const { info, parts } = data(await unlessAborted(signal, () => this.sessions.prompt({ path: { id }, body })));
      if (info.error) throw new Error(`${model.providerID}/${model.modelID} failed with ${info.error.name}`);
      return parts.map((part) => (part.type === "text" ? part.text : "")).join("");
    } finally {
      await this.sessions.abort({ path: { id } });
      data(await this.sessions.delete({ path: { id } }));
      this.systems.delete(id);
    }
  }

  /** Deletes, once, the sessions that are too old to belong to any running OpenCode. */
  private async sweep(): Promise<void> {
    if (this.swept) return;
    this.swept = true;
    for (const { id, title, parentID, time } of data(await this.sessions.list({ query: { search: TITLE } }))) {
      const abandoned = title === TITLE && parentID && Date.now() - time.created > 2 * ANSWER_MS;
      if (abandoned) await this.sessions.delete({ path: { id } });
    }
  }
}

function data<T>({ data, error }: Outcome<T>): T {
  if (data === undefined) throw new Error(`OpenCode answered ${JSON.stringify(error)}`);
  return data;
}
