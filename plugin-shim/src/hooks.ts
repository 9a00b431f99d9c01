import { Conversation } from "./conversation.ts";
import type { Notices } from "./notices.ts";
import type { BusEvent, Hooks, Part } from "./opencode.ts";
import type { Recorder } from "./recorder.ts";
import { Sessions } from "./sessions.ts";
import { reach } from "./tools.ts";
import { Windows } from "./windows.ts";

/** Routes OpenCode's hooks and events for one folder. */
export function createHooks(recorder: Recorder, notices: Pick<Notices, "fault">): Hooks {
  const sessions = new Sessions();
  const conversation = new Conversation(recorder, sessions);
  const windows = new Windows(recorder);
  let disposed = false;

  /** A hook that throws fails the user's prompt or tool. The body starts before this returns. */
  function guarded<Args extends unknown[]>(
    hook: (...args: Args) => void | Promise<void>,
  ): (...args: Args) => Promise<void> {
    return async (...args) => {
      try {
        if (!disposed) await hook(...args);
      } catch (error) {
        notices.fault(error);
      }
    };
  }

  function onPart(part: Part): void | Promise<void> {
    switch (part.type) {
      case "text":
        return conversation.replied(part);
      case "step-finish":
        return conversation.spent(part);
      case "tool": {
        // A subagent that is resumed was created long ago, perhaps by another process.
        const child = part.tool === "task" && part.state.metadata?.sessionId;
        if (child && part.state.status === "running") sessions.adopt(child, part.sessionID);
        return windows.updated(part);
      }
    }
  }

  function onEvent({ type, properties }: BusEvent): void | Promise<void> {
    switch (type) {
      case "session.created":
        if (properties.info.parentID) sessions.adopt(properties.info.id, properties.info.parentID);
        return;
      case "session.deleted":
        return sessions.forget(properties.info.id);
      case "session.idle":
        conversation.idle(properties.sessionID);
        return windows.idle(properties.sessionID);
      case "message.updated":
        if (properties.info.role === "assistant") sessions.stepped(properties.info);
        return;
      case "message.removed":
        return conversation.removed(properties.sessionID, properties.messageID);
      case "message.part.updated":
        return onPart(properties.part);
      case "question.asked":
        return conversation.asked(properties);
      case "question.replied":
        return conversation.answered(properties.requestID, properties.answers);
      case "question.rejected":
        return conversation.answered(properties.requestID, []);
      case "permission.asked":
        return windows.permissionAsked(properties);
      case "permission.replied":
        return windows.permissionAnswered(properties.requestID, properties.reply !== "reject");
    }
  }

  return {
    config: guarded((config) => conversation.configured(config)),
    event: guarded(({ event }) => onEvent(event)),
    "command.execute.before": guarded((input) =>
      conversation.commanded(input.sessionID, input.command, input.arguments),
    ),
    "chat.message": guarded((_, { message, parts }) => conversation.prompted(message, parts)),
    "tool.execute.before": guarded((call, { args }) =>
      windows.started(call, sessions.serving(call.sessionID), reach(call.tool, args)),
    ),
    "tool.execute.after": guarded((call) => windows.returned(call)),
    "shell.env": guarded(async ({ sessionID, callID }) => {
      if (sessionID && callID) await windows.shellStarting({ sessionID, callID });
    }),
    dispose: guarded(async () => {
      disposed = true;
      await windows.closeAll();
      await recorder.close();
    }),
  };
}
