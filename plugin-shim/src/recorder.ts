import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Code, Event, Recorded } from "../../wasm/js/api.ts";
import { type Client, CoreError } from "../../wasm/js/client.ts";
import type { Notices } from "./notices.ts";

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

  constructor(
    private readonly core: Pick<Client, "call" | "callBlocking" | "close">,
    private readonly dir: string,
    private readonly notices: Reporter,
    private readonly limitMs: number,
  ) {}

  /** Whether the folder may be in a work tree. If not, the module need never be loaded. */
  get inRepository(): boolean {
    for (let dir = this.dir; ; dir = dirname(dir)) {
      if (existsSync(join(dir, ".git"))) return true;
      if (dir === dirname(dir)) return Boolean(process.env.GIT_DIR);
    }
  }

  /** Queues an event, and tells in the end whether it was stored. An `expected` failure is no fault. */
  send(event: Event, expected?: Code): Promise<boolean> {
    const stored = this.core.call("record", { dir: this.dir, event }).then(
      (result) => {
        if (result.refresh_predicates && event.session_id) this.onRefresh?.(event.session_id);
        return this.stored(result);
      },
      (error: unknown) => (expected && hasCode(error, expected) ? false : this.failed(error)),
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
      return this.stored(this.core.callBlocking("record", { dir: this.dir, event }, this.limitMs));
    } catch (error) {
      if (!hasCode(error, "timeout")) return this.failed(error);
      // The answer to a blocking call is lost, so a later call stands in for it.
      this.last = this.core.call("version", {}).catch(() => undefined);
      return this.fallBehind();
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

  private async inTime(work: Promise<boolean>): Promise<boolean> {
    const result = await within(this.limitMs, work);
    return result === LATE ? this.fallBehind() : result;
  }

  private fallBehind(): false {
    if (this.behind) return false;
    this.behind = true;
    void this.last.then(() => {
      this.behind = false;
    });
    this.notices.fault(
      `recording took more than ${this.limitMs} ms, so the agent went on without it ` +
        "(TRACELET_WAIT_MS sets the limit)",
    );
    return false;
  }

  private stored({ warnings = [] }: Recorded): true {
    for (const warning of warnings) this.notices.warn(warning);
    return true;
  }

  private failed(error: unknown): false {
    if (!hasCode(error, "no-repository")) this.notices.fault(error);
    return false;
  }
}

function hasCode(error: unknown, code: CoreError["code"]): boolean {
  return error instanceof CoreError && error.code === code;
}

const LATE = Symbol("late");

/** The result of the work, or a symbol if that is late. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | typeof LATE> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, ms, LATE);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
