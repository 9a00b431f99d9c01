import type { Event } from "../../wasm/js/api.ts";
import type { Config, Part, QuestionRequest, StepFinishPart, TextPart, UserMessage } from "./opencode.ts";
import { promptText, unquote } from "./prompt-text.ts";
import type { Recorder } from "./recorder.ts";
import type { Sessions } from "./sessions.ts";

/** Records what is said: prompts, replies, questions and their cost. It never waits for the core. */
export class Conversation {
  private readonly planners = new Set(["plan"]);
  /** The slash command whose expansion is a session's next message. */
  private readonly commands = new Map<string, string>();
  /** The questions that await answers, by request. */
  private readonly questions = new Map<string, Event[]>();

  constructor(
    private readonly recorder: Pick<Recorder, "send" | "inRepository">,
    private readonly sessions: Sessions,
  ) {}

  /** An agent that may not edit is there to plan, whatever its name. */
  configured({ agent = {} }: Config): void {
    for (const [name, settings] of Object.entries(agent)) {
      if (settings?.permission?.edit === "deny") this.planners.add(name);
    }
  }

  commanded(sessionID: string, command: string, args: string): void {
    this.commands.set(sessionID, `/${command} ${unquote(args, process.argv)}`.trim());
  }

  prompted({ id, sessionID, agent, model, time }: UserMessage, parts: Part[]): void {
    const command = this.commands.get(sessionID);
    this.commands.delete(sessionID);
    if (this.sessions.delegated(sessionID, id)) return;
    const said = promptText(parts);
    // Without a prompt nothing else is recorded, so this is all it takes to stay out of a folder.
    if ((said ?? command) === undefined || !this.recorder.inRepository) return;

    const turn = { session_id: sessionID, prompt_id: id };
    this.sessions.prompted(turn);
    void this.recorder.send({
      event: "prompt",
      ...turn,
      type: this.planners.has(agent) ? "plan" : "build",
      text: [command, said && unquote(said, process.argv)].filter(Boolean).join("\n\n"),
      timestamp: new Date(time.created).toISOString(),
      tool: "opencode",
      agent,
      model: `${model.providerID}/${model.modelID}`,
    });
  }

  /** A text part is published empty, and again whole once it has streamed or been cut off. */
  replied({ id, sessionID, messageID, text, time, synthetic }: TextPart): void {
    const step = this.sessions.step(sessionID, messageID);
    if (!step?.spoken || synthetic || !time?.end || !text.trim()) return;
    void this.recorder.send({ event: "reply", ...step.turn, part_id: id, text });
  }

  spent({ id, sessionID, messageID, tokens, cost }: StepFinishPart): void {
    const step = this.sessions.step(sessionID, messageID);
    if (!step) return;
    const { input, output, reasoning, cache } = tokens;
    void this.recorder.send({
      event: "usage",
      ...step.turn,
      part_id: id,
      tokens: { input, output, reasoning, cache_read: cache.read, cache_write: cache.write },
      cost,
    });
  }

  /** Records questions at once, as dismissed, because an abort or an exit brings no answer. */
  asked({ id, sessionID, questions }: QuestionRequest): void {
    const turn = this.sessions.serving(sessionID);
    if (!turn) return;
    const events = questions.map(
      ({ question, options }, index): Event => ({
        event: "question",
        ...turn,
        part_id: `${id}/${index}`,
        text: question,
        options: options.map(({ label }) => label),
      }),
    );
    this.questions.set(id, events);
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
   * Withdraws a prompt once its undo is final, which is when OpenCode deletes the message. It may
   * date from an earlier process, so the core is left to say that a message is no prompt of its.
   */
  removed(sessionID: string, messageID: string): void {
    if (this.sessions.step(sessionID, messageID) || this.sessions.isChild(sessionID)) return;
    if (!this.recorder.inRepository) return;
    void this.recorder.send({ event: "undo", session_id: sessionID, prompt_id: messageID }, "usage");
  }

  idle(sessionID: string): void {
    if (this.sessions.serving(sessionID)?.session_id !== sessionID) return;
    void this.recorder.send({ event: "idle", session_id: sessionID });
  }
}
