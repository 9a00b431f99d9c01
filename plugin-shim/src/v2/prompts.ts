import { attached } from "../conversation.ts";
import type { Tracer } from "../tracer.ts";
import type { Context, ContextHook, PromptContent, PromptHook } from "./api.ts";

/** What OpenCode puts in front of a new subagent's task. */
const PREAMBLE = "You are a subagent spawned by another session.\n";

/** A user's message that the model has yet to see. */
interface Waiting {
  /** The session that the user talks to: for a command that runs as a subagent, the parent. */
  owner: string;
  text: string;
  time: number;
  delivered?: boolean;
}

/**
 * `opencode run` quotes an argument that has a space in it, and the server cannot tell. So quotes
 * come off only where they enclose the whole prompt just as it would write them.
 */
export function promptText({ text, files = [] }: PromptContent): string {
  const quoted = /^"((?:\\"|[^"])*)"$/.exec(text)?.[1];
  if (quoted?.includes(" ")) return quoted.replaceAll('\\"', '"');
  return text.trim() ? text : (attached(files.map(({ name }) => name)) ?? text);
}

/**
 * Finds the prompt that each step serves. A prompt is recorded when it reaches the model: only then
 * are its agent and model known, and one that is taken out of the queue was never said.
 */
export class Prompts {
  /** By session, and then by message in the order sent. */
  private readonly waiting = new Map<string, Map<string, Waiting>>();
  /** The messages from which an undo has been recorded. */
  private readonly undone = new Set<string>();

  constructor(
    private readonly opencode: Context,
    private readonly tracer: Tracer,
    /** Whether a session is in a call of the tool `subagent`. */
    private readonly isDelegating: (sessionID: string) => boolean,
  ) {}

  async sent({ sessionID, messageID, prompt }: PromptHook): Promise<void> {
    const { sessions } = this.tracer;
    const time = Date.now();
    const { parentID, revert } = await this.opencode.session.get({ sessionID });
    // The event that tells of this may come after the new prompt has been recorded.
    if (revert) this.reverted(sessionID, revert.messageID);
    let owner = sessionID;
    if (parentID) {
      sessions.adopt(sessionID, parentID);
      if (prompt.text.startsWith(PREAMBLE) && !this.isDelegating(parentID)) {
        owner = parentID;
      } else if (sessions.delegated({ sessionID, messageID })) {
        return sessions.serve({ sessionID, messageID });
      }
    }
    const text = promptText(owner === sessionID ? prompt : { ...prompt, text: prompt.text.slice(PREAMBLE.length) });
    this.waiting.set(sessionID, (this.waiting.get(sessionID) ?? new Map()).set(messageID, { owner, text, time }));
  }

  /** A compaction can take a prompt out of the messages before any step has seen it. */
  delivered(sessionID: string, messageID: string): void {
    const prompt = this.waiting.get(sessionID)?.get(messageID);
    if (prompt) prompt.delivered = true;
  }

  reverted(sessionID: string, messageID: string): void {
    if (this.undone.has(messageID)) return;
    this.undone.add(messageID);
    this.tracer.conversation.undone({ sessionID, messageID }, true);
  }

  forget(sessionID: string): void {
    this.waiting.delete(sessionID);
  }

  async stepping(step: ContextHook): Promise<void> {
    const { sessionID, messages } = step;
    const waiting = this.waiting.get(sessionID);
    for (const [id, prompt] of waiting ?? []) {
      if (!prompt.delivered && !messages.some((message) => message.id === id)) continue;
      waiting?.delete(id);
      await this.record(step, id, prompt);
    }
    if (!this.tracer.sessions.serving(sessionID)) await this.recover(step, sessionID);
  }

  /** Finds the prompt of a turn that began before this instance: OpenCode reloads plugins, and moves sessions, in mid-turn. */
  private async recover(step: ContextHook, sessionID: string): Promise<void> {
    const { sessions } = this.tracer;
    const { parentID } = await this.opencode.session.get({ sessionID });
    if (parentID) {
      if (!sessions.serving(parentID)) await this.recover(step, parentID);
      sessions.adopt(sessionID, parentID);
      sessions.delegated({ sessionID, messageID: "" });
      return sessions.serve({ sessionID, messageID: "" });
    }
    const last = (await this.opencode.session.context({ sessionID })).findLast(({ type }) => type === "user");
    if (!last) return;
    const prompt = { owner: sessionID, text: promptText(last), time: last.time.created };
    await this.record({ ...step, sessionID }, last.id, prompt);
  }

  private async record({ sessionID, agent, model }: ContextHook, messageID: string, prompt: Waiting): Promise<void> {
    const { sessions, conversation } = this.tracer;
    const { permissions } = (await this.opencode.agent.get({ agentID: agent })).data;
    // An agent that may not edit is there to plan, whatever its name.
    const rule = permissions.findLast(({ action, resource }) => ["edit", "*"].includes(action) && resource === "*");
    conversation.prompted(
      { session_id: prompt.owner, prompt_id: messageID },
      {
        ...prompt,
        agent,
        plans: agent === "plan" || rule?.effect === "deny",
        model: `${model.providerID}/${model.id}`,
      },
    );
    sessions.serve({ sessionID: prompt.owner, messageID });
    if (sessions.delegated({ sessionID, messageID })) sessions.serve({ sessionID, messageID });
  }
}
