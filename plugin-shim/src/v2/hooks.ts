// Translates the hooks and events of OpenCode 2.

import { TOOLS } from "../../../wasm/js/tools.ts";
import type { Writer } from "../summaries.ts";
import { SYNC_EXIT_MS, Tracer } from "../tracer.ts";
import { unlessAborted, within } from "../waiting.ts";
import { type BusEvent, CHANNEL, type Context, type ToolDefinition } from "./api.ts";
import { Calls, callOf } from "./calls.ts";
import { Prompts } from "./prompts.ts";

/** How long the end of a turn waits for its last step's cost, which is published a moment later. */
const LAST_STEP_MS = 2000;

export async function setup(opencode: Context): Promise<() => Promise<void>> {
  const channel = await opencode.rpc.register(CHANNEL, {});
  const translation = new Translation(opencode, (message) => channel.events.emit("notice", { message }));
  await translation.attach();
  return translation.detach;
}

function writerOf({ agent, experimental }: Context): Writer {
  return {
    async smallModel() {
      // A user can switch that agent off.
      const model = await agent.get({ agentID: "title" }).then(
        ({ data }) => data.model,
        () => undefined,
      );
      return model && `${model.providerID}/${model.id}`;
    },
    async write({ model: { providerID, modelID: id }, system, text, signal }) {
      const request = { prompt: `${system}\n\n${text}`, model: { providerID, id } };
      return (await unlessAborted(signal, () => experimental.generate.text(request))).text;
    },
  };
}

class Translation {
  /** Under --standalone the server is one client's own, and ends with it. Any other serves every project. */
  private readonly standalone = process.argv.includes("--stdio");
  private readonly tracer: Tracer;
  private readonly calls: Calls;
  private readonly prompts: Prompts;
  private readonly listening = new AbortController();
  /** Each session's newest step, until its cost has come. */
  private readonly steps = new Map<string, { id?: string; ended?: () => void }>();
  /** A shared server has the environment of whoever started it, until a shell command shows the user's. */
  private env: NodeJS.ProcessEnv;

  constructor(
    private readonly opencode: Context,
    show: (message: string) => Promise<void>,
  ) {
    const { GIT_DIR: _, GIT_WORK_TREE: __, ...ofAnyProject } = process.env;
    this.env = this.standalone ? { ...process.env } : ofAnyProject;
    this.tracer = new Tracer({
      dir: opencode.location.directory,
      outlets: { show },
      writer: writerOf(opencode),
      env: () => this.env,
      sharesThread: !this.standalone,
    });
    this.calls = new Calls(this.tracer);
    this.prompts = new Prompts(opencode, this.tracer, (sessionID) => this.calls.isDelegating(sessionID));
  }

  async attach(): Promise<void> {
    const { tracer, calls, prompts } = this;
    const { session, tool, shell } = this.opencode;
    void tracer.guarded(() => this.listen())();
    await Promise.all([
      session.hook(
        "prompt",
        tracer.guarded((hook) => prompts.sent(hook)),
      ),
      session.hook(
        "context",
        tracer.guarded((hook) => {
          this.steps.set(hook.sessionID, {});
          return prompts.stepping(hook);
        }),
      ),
      session.hook(
        "experimental.idle",
        tracer.guarded(({ sessionID }) => this.finishing(sessionID)),
      ),
      tool.hook(
        "execute.before",
        tracer.guarded((hook) => calls.starting(hook)),
      ),
      tool.hook(
        "execute.after",
        tracer.guarded((hook) => calls.returned(hook)),
      ),
      shell.hook(
        "create.before",
        tracer.guarded((hook) => {
          this.env = { ...hook.env };
          return calls.shellStarting(hook);
        }),
      ),
      tool.transform((tools) => {
        for (const definition of this.tools()) tools.add(definition);
      }),
    ]);
  }

  readonly detach = (): Promise<void> => {
    this.listening.abort();
    return this.tracer.guarded(() => this.tracer.close())();
  };

  private async listen(): Promise<void> {
    const handle = this.tracer.guarded((event: BusEvent) => this.onEvent(event));
    // Waiting for one event's work would make the answer to a permission prompt come too late.
    for await (const event of this.opencode.event.subscribe({ signal: this.listening.signal })) void handle(event);
  }

  /** The last thing that `opencode run` waits for. After it, a server of its own has three seconds to live. */
  private async finishing(sessionID: string): Promise<void> {
    const { tracer } = this;
    if (tracer.sessions.serving(sessionID)?.session_id !== sessionID) return;
    const step = this.steps.get(sessionID);
    if (step) await within(LAST_STEP_MS, new Promise<void>((ended) => Object.assign(step, { ended })));
    tracer.idle(sessionID);
    if (this.standalone && (await tracer.recorder.caughtUp())) await within(SYNC_EXIT_MS, tracer.settled());
  }

  private onEvent({ id, type, data }: BusEvent): void | Promise<void> {
    const { sessions, conversation, windows } = this.tracer;
    switch (type) {
      case "session.deleted":
        this.prompts.forget(data.sessionID);
        this.steps.delete(data.sessionID);
        return sessions.forget(data.sessionID);
      case "session.inbox.delivered":
        return this.prompts.delivered(data.sessionID, data.inboxID);
      case "session.revert.committed":
        if (sessions.serving(data.sessionID)) this.prompts.reverted(data.sessionID, data.to);
        return;
      case "session.step.started":
        Object.assign(this.steps.get(data.sessionID) ?? {}, { id: data.assistantMessageID });
        return sessions.stepped(stepOf(data), true);
      case "session.text.ended":
        return conversation.replied(stepOf(data), `${data.assistantMessageID}/${data.ordinal}`, data.text);
      case "session.step.ended":
      case "session.step.failed": {
        conversation.spent(sessions.step(stepOf(data))?.turn, id, data);
        const step = this.steps.get(data.sessionID);
        if (step?.id !== data.assistantMessageID) return;
        this.steps.delete(data.sessionID);
        return step.ended?.();
      }
      case "session.compaction.ended":
      case "session.compaction.failed":
        return conversation.spent(sessions.serving(data.sessionID), id, data);
      case "session.tool.failed":
        return this.calls.failed({ ...stepOf(data), id: data.id });
      case "session.execution.failed":
      case "session.execution.interrupted":
        if (sessions.serving(data.sessionID)) this.tracer.idle(data.sessionID);
        return;
      case "permission.asked":
        return data.source && windows.permissionAsked(callOf({ ...data, ...data.source }), data.id);
      case "permission.replied":
        return windows.permissionAnswered(data.requestID, data.reply !== "reject");
      case "shell.created":
        return this.calls.shellCreated(data.info);
      case "shell.exited":
        return this.calls.shellExited(data.id);
    }
  }

  private tools(): ToolDefinition[] {
    const { tracer, opencode } = this;
    // Outside a repository the tools could answer nothing, and would only cost tokens.
    return (tracer.recorder.inRepository ? TOOLS : []).map((tool) => ({
      name: tool.name,
      description: tool.description,
      input: tool.input_schema,
      options: { codemode: false },
      async execute(input, call) {
        const { sessionID, agent, messageID, id } = call;
        const asker = { sessionID, agent, save: ["*"], source: { type: "tool", messageID, id } as const };
        const content = await tracer.tools.execute(tool, input, {
          root: opencode.location.directory,
          signal: call.signal,
          permit: (action, resources, change) => {
            const files = change && [{ ...change, file: resources[0], status: "modified" }];
            return opencode.permission.assert({ ...asker, action, resources, ...(files && { metadata: { files } }) });
          },
          writing: tracer.guarded((file) => tracer.started(callOf(call), { paths: [file] })),
        });
        return { content };
      },
    }));
  }
}

function stepOf(data: { sessionID: string; assistantMessageID: string }): { sessionID: string; messageID: string } {
  return { sessionID: data.sessionID, messageID: data.assistantMessageID };
}
