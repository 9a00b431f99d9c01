import { fileURLToPath } from "node:url";
import { AutoSync } from "../../wasm/hosts/auto-sync.ts";
import { Client, type ClientOptions } from "../../wasm/js/client.ts";
import { AgentTools } from "./agent-tools.ts";
import { Conversation } from "./conversation.ts";
import { Notices, type Outlets } from "./notices.ts";
import { Recorder, waitLimit } from "./recorder.ts";
import { Sessions } from "./sessions.ts";
import { Summaries, type Writer } from "./summaries.ts";
import type { Reach } from "./tools.ts";
import { within } from "./waiting.ts";
import { type CallID, Windows } from "./windows.ts";

/** `opencode run` exits as soon as it is idle, which is when a sync of what the agent pushed begins. */
export const SYNC_EXIT_MS = 5000;

/** What a version of OpenCode provides for one folder. */
export interface Host {
  /** Where the agent works, and what its relative paths start from. */
  dir: string;
  outlets: Outlets;
  writer: Writer;
  /** The user's environment, if that is not the process's own. */
  env?: () => NodeJS.ProcessEnv;
  /** Whether other projects are served from this thread. */
  sharesThread?: boolean;
}

function beside(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** All that traces one folder. The folders v1 and v2 only translate OpenCode's hooks and events into its calls. */
export class Tracer {
  readonly sessions = new Sessions();
  readonly notices: Notices;
  readonly recorder: Recorder;
  readonly conversation: Conversation;
  readonly windows: Windows;
  readonly tools: AgentTools;
  private readonly summaries: Summaries;
  private readonly sync: AutoSync;
  private syncing: Promise<void> = Promise.resolve();
  private closed = false;

  constructor({ dir, outlets, writer, env, sharesThread }: Host) {
    const options: ClientOptions = {
      module: beside("tracelet.wasm"),
      worker: beside("worker.cjs"),
      surroundings: () => ({ env: env?.() }),
    };
    const core = new Client(options);
    this.notices = new Notices(outlets, dir);
    const limit = waitLimit(process.env, this.notices);
    this.recorder = new Recorder(core, dir, this.notices, limit, sharesThread ? limit / 20 : limit);
    this.conversation = new Conversation(this.recorder, this.sessions);
    this.windows = new Windows(this.recorder, dir);
    // Summaries share the recorder's instance, whose queue puts them after a turn's last reply.
    this.summaries = new Summaries(core, writer, () => this.recorder.folders, this.notices);
    this.tools = new AgentTools(new Client(options), dir, this.notices);
    this.recorder.onRefresh = (sessionID) => this.tools.refreshPredicates(sessionID);
    this.sync = new AutoSync(options, {
      folders: () => this.recorder.folders,
      log: (message) => this.notices.warn(message),
      show: (message) => this.notices.tell(message),
    });
  }

  /** A hook that throws fails the user's prompt or tool. The body starts before this returns. */
  guarded<Args extends unknown[]>(hook: (...args: Args) => unknown): (...args: Args) => Promise<void> {
    return async (...args) => {
      try {
        if (!this.closed) await hook(...args);
      } catch (error) {
        this.notices.fault(error);
      }
    };
  }

  /** Resolves when the call may run. */
  started(call: CallID, reach: Reach | undefined): Promise<void> {
    const turn = this.sessions.serving(call.sessionID);
    if (turn && reach) this.summaries.worked(turn);
    return this.windows.started(call, turn, reach);
  }

  /** Starts what follows a turn. */
  idle(sessionID: string): void {
    this.conversation.idle(sessionID);
    this.summaries.idle(sessionID);
    // The turn's last reply is stored first, so that it travels with its tasklet.
    this.syncing = this.recorder.caughtUp().then(() => this.sync.check());
  }

  /** Resolves when that is done. */
  async settled(): Promise<void> {
    await this.syncing;
    await Promise.all([this.tools.refreshed(), this.summaries.written()]);
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([this.windows.closeAll(), this.summaries.close()]);
    await this.recorder.close();
    await Promise.all([this.tools.close(), within(SYNC_EXIT_MS, this.syncing).then(() => this.sync.stop())]);
  }
}
