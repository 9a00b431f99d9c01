import type { Question } from "../conversation.ts";
import { reach } from "../tools.ts";
import type { Tracer } from "../tracer.ts";
import type { CallID } from "../windows.ts";
import type { CallSource, ShellHook, ToolHook } from "./api.ts";

/** How long a user's command gets to start. One that cannot is never heard of again. */
const SPAWN_MS = 10_000;

/** One id. It has several tools at work when a script runs them side by side. */
interface Running {
  id: CallID;
  tools: ToolHook[];
  /** Settles once those that may write have a window, which they share. */
  opened?: Promise<void>;
  /** Whether the command of a `shell` call has been announced. */
  announced?: boolean;
}

interface UserShell {
  hook: ShellHook;
  id: CallID;
  unstarted: NodeJS.Timeout;
  /** OpenCode's id for it, once it runs. */
  shell?: string;
}

/** A provider's ids can repeat from one step to the next. */
export function callOf({ sessionID, messageID, id }: CallSource): CallID {
  return { sessionID, callID: `${messageID}/${id}` };
}

/** Follows tool calls, and tells the user's shell commands from the agent's. */
export class Calls {
  private readonly running = new Map<string, Running>();
  private readonly userShells = new Set<UserShell>();
  private shellCount = 0;

  constructor(private readonly tracer: Tracer) {}

  isDelegating(sessionID: string): boolean {
    return this.callsOf("subagent").some(({ id }) => id.sessionID === sessionID);
  }

  async starting(hook: ToolHook): Promise<void> {
    const id = callOf(hook);
    const call = this.running.get(id.callID) ?? { id, tools: [] };
    this.running.set(id.callID, call);
    call.tools.push(hook);
    if (hook.tool === "question") this.tracer.conversation.asked(id.sessionID, id.callID, questionsOf(hook.input));
    const reached = reach(2, hook.tool, hook.input);
    if (!reached) return;
    call.opened ??= this.tracer.started(id, reached);
    await call.opened;
  }

  async returned(hook: ToolHook, ran = hook.result !== undefined): Promise<void> {
    const id = callOf(hook);
    if (hook.tool === "question") this.tracer.conversation.answered(id.callID, hook.result?.metadata?.answers ?? []);
    const call = this.running.get(id.callID);
    const index = call?.tools.findLastIndex(({ tool }) => tool === hook.tool) ?? -1;
    if (!call || index < 0) return;
    // A call that the script left running is stopped with it.
    call.tools.splice(index, index === 0 ? call.tools.length : 1);
    if (call.tools.length === 0) this.running.delete(id.callID);
    if (call.tools.some(({ tool, input }) => reach(2, tool, input))) return;
    call.opened = undefined;
    await this.tracer.windows.returned(id, { ran, exit: hook.result?.metadata?.exit });
  }

  /** An abort, a rejected permission and a dismissed question fire no hook. */
  async failed(source: CallSource): Promise<void> {
    const call = this.running.get(callOf(source).callID);
    if (call?.tools[0]) await this.returned(call.tools[0], call.announced === true);
  }

  /** Only the agent's commands have a time limit, and another plugin may have rewritten the text of one. */
  async shellStarting(hook: ShellHook): Promise<void> {
    const expected = this.callsOf("shell").filter(({ announced }) => !announced);
    const commandOf = ({ tools }: Running): unknown => (tools.at(-1)?.input as { command?: unknown } | null)?.command;
    const call = expected.find((each) => commandOf(each) === hook.command) ?? (hook.timeout > 0 && expected[0]);
    if (call) {
      call.announced = true;
      return;
    }
    const shell: UserShell = {
      hook,
      id: { sessionID: "", callID: `${++this.shellCount}` },
      unstarted: setTimeout(
        this.tracer.guarded(() => this.end(shell)),
        SPAWN_MS + this.tracer.recorder.limitMs,
      ).unref(),
    };
    this.userShells.add(shell);
    await this.tracer.windows.userShellStarting(shell.id);
  }

  shellCreated({ id, command }: { id: string; command: string }): void {
    const mine = [...this.userShells].find(({ hook, shell }) => !shell && hook.command === command);
    if (!mine) return;
    mine.shell = id;
    clearTimeout(mine.unstarted);
  }

  async shellExited(id: string): Promise<void> {
    for (const each of this.userShells) if (each.shell === id) await this.end(each);
  }

  private end(shell: UserShell): Promise<void> {
    this.userShells.delete(shell);
    return this.tracer.windows.userShellsEnded(shell.id.sessionID, shell.id.callID);
  }

  private callsOf(name: string): Running[] {
    return [...this.running.values()].filter(({ tools }) => tools.some(({ tool }) => tool === name));
  }
}

/** The hook comes before OpenCode checks the model's arguments. */
function questionsOf(input: unknown): Question[] {
  const { questions } = (input ?? {}) as { questions?: unknown };
  const isQuestion = (each: Partial<Question> | null): boolean =>
    typeof each?.question === "string" &&
    Array.isArray(each.options) &&
    each.options.every((option) => typeof option?.label === "string");
  return Array.isArray(questions) && questions.every(isQuestion) ? questions : [];
}
