import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Code, Event, Recorded, RecordParams } from "../../wasm/js/api.ts";
import { type Client, CoreError } from "../../wasm/js/client.ts";
import type { Notices } from "./notices.ts";
import { LATE, within } from "./waiting.ts";

const DEFAULT_WAIT_MS = 5000;
const MAX_WAIT_MS = 600_000;
/** An exit may wait this many times longer than a tool, since what is queued then is lost. */
const EXIT_FACTOR = 3;

type Reporter = Pick<Notices, "warn" | "fault">;

/** How long a tool may be kept waiting, in milliseconds. */
export function waitLimit(env: NodeJS.ProcessEnv, notices: Reporter): number {
  const text = env.TRACELET_WAIT_MS;
  if (!text) return DEFAULT_WAIT_MS;
  const limit = Number(text);
  if (Number.isInteger(limit) && limit > 0 && limit <= MAX_WAIT_MS) return limit;
  notices.fault(`TRACELET_WAIT_MS must be a whole number from 1 to ${MAX_WAIT_MS}, not "${text}"`);
  return DEFAULT_WAIT_MS;
}

/** Sends events to the core in order. Nothing here throws, and every wait has a limit. */
export class Recorder {
  /** Called when the core wants a session's predicates refreshed, which must not be done in this queue. */
  onRefresh: ((sessionID: string) => void) | undefined;
  /** Settles once every event sent so far has been answered. */
  private last: Promise<unknown> = Promise.resolve();
  /** Set from a wait that ran out until the core has caught up. Nobody waits meanwhile. */
  private behind = false;
  /** The sessions whose last prompt was not stored. What fails for want of it is no news. */
  private readonly promptless = new Set<string | undefined>();
  private anchor: string | undefined;
  /** The work trees in which calls have changed files. */
  private readonly roots = new Set<string>();

  constructor(
    private readonly core: Pick<Client, "call" | "callBlocking" | "close">,
    private readonly dir: string,
    private readonly notices: Reporter,
    readonly limitMs: number,
    /** How long the thread may be stopped. */
    private readonly blockMs: number = limitMs,
  ) {}

  /** Whether the folder may be in a work tree. */
  get inRepository(): boolean {
    return this.root !== undefined;
  }

  /** A folder in each work tree that the agent works in, its own first. */
  get folders(): string[] {
    const { root } = this;
    const others = [...this.roots].filter((other) => root === undefined || relative(root, other) !== "");
    return root === undefined ? others : [this.dir, ...others];
  }

  private get root(): string | undefined {
    for (let dir = this.dir; ; dir = dirname(dir)) {
      if (existsSync(join(dir, ".git"))) return dir;
      if (dir === dirname(dir)) return process.env.GIT_DIR ? this.dir : undefined;
    }
  }

  /** Queues an event, and tells in the end whether it was stored. An `expected` failure is no fault. */
  send(event: Event, expected?: Code): Promise<boolean> {
    const stored = this.core.call("record", this.params(event)).then(
      (result) => {
        if (event.event === "prompt") this.promptless.delete(event.session_id);
        if (result.refresh_predicates && event.session_id) this.onRefresh?.(event.session_id);
        return this.stored(result);
      },
      (error: unknown) => (expected && hasCode(error, expected) ? false : this.failed(event, error)),
    );
    this.last = stored;
    return stored;
  }

  /**
   * Whether the event was stored within the limit. One that is late may still be stored, so a
   * tool-end is told when the agent went on, and claims nothing that changed after that.
   */
  async sendInTime(event: Event): Promise<boolean> {
    const deadline = new Date(Date.now() + this.limitMs).toISOString();
    return !this.behind && this.inTime(this.send(event.event === "tool-end" ? { ...event, deadline } : event));
  }

  /** As `sendInTime`, but it stops the thread: the only way to wait in a hook nobody awaits. */
  sendBlocking(event: Event): boolean {
    if (this.behind) return false;
    try {
      return this.stored(this.core.callBlocking("record", this.params(event), this.blockMs));
    } catch (error) {
      if (!hasCode(error, "timeout")) return this.failed(event, error);
      // The answer to a blocking call is lost, so a later call stands in for it.
      this.last = this.core.call("version", {}).catch(() => undefined);
      return this.fallBehind(this.blockMs);
    }
  }

  /** Whether the queue emptied within the limit, so that the next event is handled at once. */
  async caughtUp(): Promise<boolean> {
    return !this.behind && this.inTime(this.last.then(() => true));
  }

  /** Lets the core finish what is queued, and stops it. */
  async close(): Promise<void> {
    const limit = this.limitMs * EXIT_FACTOR;
    if ((await within(limit, this.last)) === LATE) {
      this.notices.fault(`recording had not finished ${limit} ms after OpenCode began to exit`);
    }
    await within(this.limitMs, this.core.close());
  }

  private params(event: Event): RecordParams {
    return { dir: this.dir, event, hold: true, anchor: this.anchor };
  }

  private async inTime(work: Promise<boolean>): Promise<boolean> {
    const result = await within(this.limitMs, work);
    return result === LATE ? this.fallBehind(this.limitMs) : result;
  }

  private fallBehind(waitedMs: number): false {
    if (this.behind) return false;
    this.behind = true;
    void this.last.then(() => {
      this.behind = false;
    });
    this.notices.fault(
      `recording took more than ${waitedMs} ms, so the agent went on without it (TRACELET_WAIT_MS sets the limit)`,
    );
    return false;
  }

  private stored({ warnings = [], roots = [], anchor }: Recorded): true {
    this.anchor = anchor ?? this.anchor;
    for (const root of roots) this.roots.add(root);
    for (const warning of warnings) this.notices.warn(warning);
    return true;
  }

  private failed({ event, session_id }: Event, error: unknown): false {
    const follows = this.promptless.has(session_id) && hasCode(error, "usage");
    if (event === "prompt") this.promptless.add(session_id);
    if (!follows && !hasCode(error, "no-repository")) this.notices.fault(error);
    return false;
  }
}

function hasCode(error: unknown, code: CoreError["code"]): boolean {
  return error instanceof CoreError && error.code === code;
}
