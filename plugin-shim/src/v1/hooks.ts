// Translates the hooks and events of OpenCode 1.

import { LOADED, PROBE } from "../../../wasm/command/setup/opencode-probe.ts";
import { TOOLS } from "../../../wasm/js/tools.ts";
import { schemaOf } from "../agent-tools.ts";
import type { Outlets } from "../notices.ts";
import { reach } from "../tools.ts";
import { Tracer } from "../tracer.ts";
import type { BusEvent, Hooks, Part, PluginInput, ToolDefinition, ToolPart, UserMessage } from "./api.ts";
import { promptText, runArguments, unquote } from "./prompt-text.ts";
import { SummarySessions } from "./summary-session.ts";

/** How OpenCode words the failure of a call that it refused to run. */
const REFUSED = /^The user has specified a rule which prevents|called with invalid arguments/;

/**
 * OpenCode starts a plugin once for each route that leads to it, and gives all plugins of a
 * folder one client. The mark is global because two routes may lead to two copies of this file.
 */
const shared = globalThis as { [key: symbol]: WeakSet<object> | undefined };
const key = Symbol.for("tracelet.opencode.clients");
const served = shared[key] ?? new WeakSet();
shared[key] = served;

export async function server({ client, directory }: PluginInput): Promise<Partial<Hooks>> {
  if (process.env[PROBE]) process.stderr.write(`${LOADED}\n`);
  if (served.has(client)) return {};
  served.add(client);
  return new Translation(client, directory).hooks();
}

function outletsOf(client: PluginInput["client"]): Outlets {
  return {
    log: (level, message) => client.app.log({ body: { service: "tracelet", level, message } }),
    show(message) {
      // `opencode run` draws no toast, and any other command's screen would be spoilt by stderr.
      if (runArguments(process.argv)) process.stderr.write(`tracelet: ${message}\n`);
      return client.tui.showToast({ body: { title: "Tracelet", message, variant: "warning" } });
    },
  };
}

class Translation {
  private readonly tracer: Tracer;
  private readonly summaries: SummarySessions;
  private readonly planners = new Set(["plan"]);
  /** The slash command whose expansion is a session's next message. */
  private readonly commands = new Map<string, string>();
  private smallModel: string | undefined;

  constructor(client: PluginInput["client"], dir: string) {
    this.summaries = new SummarySessions(client.session);
    // `opencode run` exits as soon as its turn ends, so the request would be paid for and lost.
    const write = runArguments(process.argv) ? undefined : this.summaries.write.bind(this.summaries);
    const writer = { smallModel: async () => this.smallModel, write };
    this.tracer = new Tracer({ dir, outlets: outletsOf(client), writer });
  }

  hooks(): Hooks {
    const { tracer } = this;
    return {
      tool: this.tools(),
      // Only the whole schema can say which arguments are optional.
      "tool.definition": tracer.guarded(({ toolID }, output) => {
        const schema = schemaOf(toolID);
        if (schema) output.jsonSchema = schema;
      }),
      // A summary needs neither the coding agent's instructions nor the project's.
      "experimental.chat.system.transform": tracer.guarded(({ sessionID = "" }, { system }) => {
        const own = this.summaries.systemOf(sessionID);
        if (own) system.splice(0, system.length, own);
      }),
      config: tracer.guarded(({ agent = {}, small_model }) => {
        this.smallModel = small_model;
        // An agent that may not edit is there to plan, whatever its name.
        for (const [name, settings] of Object.entries(agent)) {
          if (settings?.permission?.edit === "deny") this.planners.add(name);
        }
      }),
      event: tracer.guarded(({ event }) => this.onEvent(event)),
      "command.execute.before": tracer.guarded((input) =>
        this.commands.set(input.sessionID, `/${input.command} ${unquote(input.arguments, process.argv)}`.trim()),
      ),
      "chat.message": tracer.guarded((_, { message, parts }) => this.onMessage(message, parts)),
      "tool.execute.before": tracer.guarded((call, { args }) => tracer.started(call, reach(1, call.tool, args))),
      "tool.execute.after": tracer.guarded((call, output) =>
        tracer.windows.returned(call, { exit: output?.metadata?.exit }),
      ),
      // A shell command that no tool call announced is the user's.
      "shell.env": tracer.guarded(async ({ sessionID, callID }) => {
        if (!sessionID || !callID || tracer.windows.isRunning({ sessionID, callID })) return;
        await tracer.windows.userShellStarting({ sessionID, callID });
      }),
      dispose: tracer.guarded(() => tracer.close()),
    };
  }

  private tools(): Record<string, ToolDefinition> {
    const { tracer } = this;
    // Outside a repository the tools could answer nothing, and would only cost tokens.
    const offered = tracer.recorder.inRepository ? TOOLS : [];
    const definitions = offered.map((tool): [string, ToolDefinition] => [
      tool.name,
      {
        description: tool.description,
        args: tool.input_schema.properties ?? {},
        execute: (args, context) =>
          tracer.tools.execute(tool, args, {
            root: context.worktree,
            signal: context.abort,
            permit: (permission, patterns, change) => {
              const metadata = change ? { filepath: change.file, diff: change.patch } : {};
              return context.ask({ permission, patterns, always: ["*"], metadata });
            },
            writing: tracer.guarded((file) => tracer.started(context, { paths: [file] })),
          }),
      },
    ]);
    return Object.fromEntries(definitions);
  }

  private onMessage({ id, sessionID, agent, model, time }: UserMessage, parts: Part[]): void {
    const command = this.commands.get(sessionID);
    this.commands.delete(sessionID);
    // Nothing is recorded of a session in which no prompt was.
    if (this.summaries.systemOf(sessionID) !== undefined) return;
    if (this.tracer.sessions.delegated({ sessionID, messageID: id })) return;
    const said = promptText(parts);
    if ((said ?? command) === undefined) return;
    this.tracer.conversation.prompted(
      { session_id: sessionID, prompt_id: id },
      {
        text: [command, said && unquote(said, process.argv)].filter(Boolean).join("\n\n"),
        time: time.created,
        agent,
        plans: this.planners.has(agent),
        model: `${model.providerID}/${model.modelID}`,
      },
    );
  }

  private onEvent({ type, properties }: BusEvent): void | Promise<void> {
    const { sessions, conversation, windows } = this.tracer;
    switch (type) {
      case "session.created":
        if (properties.info.parentID) sessions.adopt(properties.info.id, properties.info.parentID);
        return;
      case "session.deleted":
        return sessions.forget(properties.info.id);
      case "session.idle":
        this.tracer.idle(properties.sessionID);
        // An idle session runs no `!command`, even if its end was never published.
        return windows.userShellsEnded(properties.sessionID);
      case "message.updated": {
        const { info } = properties;
        const step = { sessionID: info.sessionID, messageID: info.id };
        // Messages are published again as they change, and a fork replays finished ones.
        if (info.role !== "assistant" || info.time.completed || sessions.step(step)) return;
        sessions.serve({ sessionID: info.sessionID, messageID: info.parentID });
        return sessions.stepped(step, !info.summary);
      }
      case "message.removed":
        return conversation.undone(properties);
      case "message.part.updated":
        return this.onPart(properties.part);
      case "question.asked":
        return conversation.asked(properties.sessionID, properties.id, properties.questions);
      case "question.replied":
        return conversation.answered(properties.requestID, properties.answers);
      case "question.rejected":
        return conversation.answered(properties.requestID, []);
      case "permission.asked": {
        const { id, sessionID, tool } = properties;
        return tool && windows.permissionAsked({ sessionID, callID: tool.callID }, id);
      }
      case "permission.replied":
        return windows.permissionAnswered(properties.requestID, properties.reply !== "reject");
    }
  }

  private onPart(part: Part): void | Promise<void> {
    const { sessions, conversation } = this.tracer;
    switch (part.type) {
      case "text":
        // A text part is published empty, and again whole once it has streamed or been cut off.
        if (!part.synthetic && part.time?.end) conversation.replied(part, part.id, part.text);
        return;
      case "step-finish":
        return conversation.spent(sessions.step(part)?.turn, part.id, part);
      case "tool":
        return this.onToolState(part);
    }
  }

  /** A call's state is the only news of a failure and of a `!command`'s end. */
  private async onToolState(part: ToolPart): Promise<void> {
    const { sessions, windows } = this.tracer;
    const { status, error = "", metadata } = part.state;
    // A subagent that is resumed was created long ago, perhaps by another process.
    if (part.tool === "task" && metadata?.sessionId && status === "running") {
      sessions.adopt(metadata.sessionId, part.sessionID);
    }
    if (status !== "completed" && status !== "error") return;
    if (!windows.isRunning(part)) await windows.userShellsEnded(part.sessionID, part.callID);
    else if (metadata?.interrupted) await windows.interrupted(part);
    else if (REFUSED.test(error)) windows.refused(part);
    else await windows.returned(part, { ran: status === "completed" });
  }
}
