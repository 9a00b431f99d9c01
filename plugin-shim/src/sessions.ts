/** A message of a session. */
export interface StepID {
  sessionID: string;
  messageID: string;
}

/** A user's prompt, named as the core's events name it. */
export interface Turn {
  session_id: string;
  prompt_id: string;
}

/** What one assistant message is part of. */
export interface Step {
  turn: Turn;
  /** Whether its text is addressed to the user, unlike a subagent's report or a summary. */
  spoken: boolean;
}

interface Session {
  parent?: string;
  /** The newest prompt, which may still be queued. */
  latest?: Turn;
  /** The prompt that the running step works for. */
  serving?: Turn;
  /** By the id of the user message, be it a prompt or one that OpenCode added. */
  turns: Map<string, Turn>;
  /** By the id of the assistant message. */
  steps: Map<string, Step>;
}

/**
 * Knows which prompt each piece of OpenCode's work is for. The newest prompt is not the answer:
 * it may be queued behind a running one, and a subagent's prompts are written by the model.
 */
export class Sessions {
  private readonly sessions = new Map<string, Session>();

  /** Notes that a session works for another. */
  adopt(child: string, parent: string): void {
    this.get(child).parent = parent;
  }

  forget(id: string): void {
    this.sessions.delete(id);
  }

  isChild(id: string): boolean {
    return this.sessions.get(id)?.parent !== undefined;
  }

  /** Notes a user's prompt. */
  prompted(turn: Turn): void {
    this.assign(turn.session_id, turn.prompt_id, turn);
  }

  /** Hands a subagent's message to the prompt that its parent is serving, if there is one. */
  delegated({ sessionID, messageID }: StepID): boolean {
    const { parent } = this.get(sessionID);
    const turn = parent === undefined ? undefined : this.serving(parent);
    if (turn) this.assign(sessionID, messageID, turn);
    return turn !== undefined;
  }

  /** Notes the user message that a session's next steps answer. That is when a queued prompt takes over. */
  serve({ sessionID, messageID }: StepID): void {
    const session = this.sessions.get(sessionID);
    // A user message that OpenCode added, as it does after a compaction, continues the last prompt.
    if (session) session.serving = session.turns.get(messageID) ?? session.latest;
  }

  /** Notes an assistant message, which may speak to the user. */
  stepped({ sessionID, messageID }: StepID, speaks: boolean): void {
    const session = this.sessions.get(sessionID);
    const turn = session?.serving;
    if (turn) session.steps.set(messageID, { turn, spoken: speaks && turn.session_id === sessionID });
  }

  serving(id: string): Turn | undefined {
    return this.sessions.get(id)?.serving;
  }

  step({ sessionID, messageID }: StepID): Step | undefined {
    return this.sessions.get(sessionID)?.steps.get(messageID);
  }

  private assign(id: string, messageID: string, turn: Turn): void {
    const session = this.get(id);
    session.turns.set(messageID, turn);
    session.latest = turn;
  }

  private get(id: string): Session {
    const session = this.sessions.get(id) ?? { turns: new Map(), steps: new Map() };
    this.sessions.set(id, session);
    return session;
  }
}
