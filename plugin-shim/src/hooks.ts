import type { AutoSync } from "../../wasm/js/auto-sync.ts";
import { type AgentTools, schemaOf } from "./agent-tools.ts";
import { Conversation } from "./conversation.ts";
import type { Notices } from "./notices.ts";
import type { BusEvent, Hooks, Part, ToolCall } from "./opencode.ts";
import { type Recorder, within } from "./recorder.ts";
import { Sessions } from "./sessions.ts";
import type { Summaries } from "./summaries.ts";
import { type Reach, reach } from "./tools.ts";
import { Windows } from "./windows.ts";

/** `opencode run` exits as soon as it is idle, which is when a sync of what the agent pushed begins. */
const SYNC_EXIT_MS = 5000;

/** Routes OpenCode's hooks and events for one folder. */
export function createHooks(
  recorder: Recorder,
  tools: AgentTools,
  summaries: Summaries,
  sync: AutoSync,
  notices: Pick<Notices, "fault">,
): Hooks {
  const sessions = new Sessions();
  const conversation = new Conversation(recorder, sessions);
  const windows = new Windows(recorder);
  let disposed = false;
  let syncing: Promise<void> = Promise.resolve();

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

  function started(call: ToolCall, reached: Reach | undefined): Promise<void> {
    const turn = sessions.serving(call.sessionID);
    if (turn && reached) summaries.worked(turn);
    return windows.started(call, turn, reached);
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
        summaries.idle(properties.sessionID);
        // The turn's last reply is stored first, so that it travels with its tasklet.
        syncing = recorder.caughtUp().then(() => sync.check());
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
    // Outside a repository the tools could answer nothing, and would only cost tokens.
    tool: recorder.inRepository ? tools.definitions(guarded((call, file) => started(call, { paths: [file] }))) : {},
    // Only the whole schema can say which arguments are optional.
    "tool.definition": guarded(({ toolID }, output) => {
      const schema = schemaOf(toolID);
      if (schema) output.jsonSchema = schema;
    }),
    // A summary needs neither the coding agent's instructions nor the project's.
    "experimental.chat.system.transform": guarded(({ sessionID = "" }, { system }) => {
      const own = summaries.systemOf(sessionID);
      if (own) system.splice(0, system.length, own);
    }),
    config: guarded((config) => {
      conversation.configured(config);
      summaries.configured(config);
    }),
    event: guarded(({ event }) => onEvent(event)),
    "command.execute.before": guarded((input) =>
      conversation.commanded(input.sessionID, input.command, input.arguments),
    ),
    "chat.message": guarded((_, { message, parts }) => {
      // Nothing is recorded of a session in which no prompt was.
      if (summaries.systemOf(message.sessionID) === undefined) conversation.prompted(message, parts);
    }),
    "tool.execute.before": guarded((call, { args }) => started(call, reach(call.tool, args))),
    "tool.execute.after": guarded((call) => windows.returned(call)),
    "shell.env": guarded(async ({ sessionID, callID }) => {
      if (sessionID && callID) await windows.shellStarting({ sessionID, callID });
    }),
    dispose: guarded(async () => {
      disposed = true;
      await Promise.all([windows.closeAll(), summaries.close()]);
      await recorder.close();
      await Promise.all([tools.close(), within(SYNC_EXIT_MS, syncing).then(() => sync.stop())]);
    }),
  };
}
