import type { Event } from "../../wasm/js/api.ts";
import type { Recorder } from "./recorder.ts";
import type { Sessions, StepID, Turn } from "./sessions.ts";

export interface Prompt {
  text: string;
  /** In milliseconds since 1970. */
  time: number;
  agent: string;
  /** Whether that agent may not edit. */
  plans: boolean;
  /** "provider/model". */
  model: string;
}

/** What one request to a model cost, as both versions report it. */
export interface Usage {
  cost?: number;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

export interface Question {
  question: string;
  options: { label: string }[];
}

/** Stands for the text of a prompt that has only files. */
export function attached(names: (string | undefined)[]): string | undefined {
  return names.length > 0 ? `[Attached: ${names.map((name) => name ?? "a file").join(", ")}]` : undefined;
}

/** Records what is said: prompts, replies, questions and their cost. It never waits for the core. */
export class Conversation {
  /** The questions that await answers, by request. */
  private readonly questions = new Map<string, Event[]>();

  constructor(
    private readonly recorder: Pick<Recorder, "send">,
    private readonly sessions: Sessions,
  ) {}

  prompted(turn: Turn, { text, time, agent, plans, model }: Prompt): void {
    this.sessions.prompted(turn);
    const [type, timestamp] = [plans ? "plan" : "build", new Date(time).toISOString()];
    void this.recorder.send({ event: "prompt", ...turn, type, text, timestamp, tool: "opencode", agent, model });
  }

  replied(id: StepID, part_id: string, text: string): void {
    const step = this.sessions.step(id);
    if (step?.spoken && text.trim()) void this.recorder.send({ event: "reply", ...step.turn, part_id, text });
  }

  spent(turn: Turn | undefined, part_id: string, { tokens, cost }: Usage): void {
    if (!turn || !tokens) return;
    const { input, output, reasoning, cache } = tokens;
    const counts = { input, output, reasoning, cache_read: cache.read, cache_write: cache.write };
    void this.recorder.send({ event: "usage", ...turn, part_id, tokens: counts, cost });
  }

  /** Records questions at once, as dismissed, because an abort or an exit brings no answer. */
  asked(sessionID: string, requestID: string, questions: Question[]): void {
    const turn = this.sessions.serving(sessionID);
    if (!turn) return;
    const events = questions.map(
      ({ question, options }, index): Event => ({
        event: "question",
        ...turn,
        part_id: `${requestID}/${index}`,
        text: question,
        options: options.map(({ label }) => label),
      }),
    );
    this.questions.set(requestID, events);
    for (const event of events) void this.recorder.send(event);
  }

  answered(requestID: string, answers: string[][]): void {
    for (const [index, event] of (this.questions.get(requestID) ?? []).entries()) {
      const chosen = answers[index];
      if (chosen) void this.recorder.send({ ...event, answers: chosen });
    }
    this.questions.delete(requestID);
  }

  /**
   * Withdraws a prompt once its undo is final, and with `onward` all later ones. It may date
   * from an earlier process, so the core is left to say that a message is no prompt of its.
   */
  undone({ sessionID, messageID }: StepID, onward = false): void {
    if (this.sessions.step({ sessionID, messageID }) || this.sessions.isChild(sessionID)) return;
    void this.recorder.send({ event: "undo", session_id: sessionID, prompt_id: messageID, onward }, "usage");
  }

  idle(sessionID: string): void {
    if (this.sessions.serving(sessionID)?.session_id !== sessionID) return;
    void this.recorder.send({ event: "idle", session_id: sessionID });
  }
}
