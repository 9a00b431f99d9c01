import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { Event } from "../../wasm/js/api.ts";
import type { Recorder } from "./recorder.ts";
import type { Turn } from "./sessions.ts";
import type { Reach } from "./tools.ts";

/** How long an aborted tool gets to return. OpenCode kills a stubborn shell after three seconds. */
const ABORT_GRACE_MS = 5000;

export interface CallID {
  sessionID: string;
  callID: string;
}

/** How a shell call ended. */
export interface Ending {
  /** False if it came back without having run. */
  ran?: boolean;
  /** OpenCode gives null for a command that was stopped. */
  exit?: unknown;
}

interface Window {
  ids: { session_id: string; call_id: string };
  /** Whether the core had read the files before the tool was let go. */
  timely: Promise<boolean>;
}

interface Call {
  /** Absent for a call that is not traced. */
  start?: Event & Turn;
  window?: Window;
  /** The permission prompts that it waits for. */
  asking: Set<string>;
  /** Set once the call is aborted. */
  grace?: NodeJS.Timeout;
  /** Set if an edit of its turn ended while it ran. */
  stale?: boolean;
}

const shared = globalThis as { traceletWindows?: Set<Windows> };
shared.traceletWindows ??= new Set();
/** Those of each folder that this process serves. OpenCode 2 loads the plugin's code anew for each. */
const served = shared.traceletWindows;

/**
 * Keeps a window open while a tool may be writing, and at no other time: not while it waits for
 * permission, and not while the user's own shell command could be taken for it. So one call can
 * have several windows. One that opens or would close late claims nothing.
 */
export class Windows {
  private readonly calls = new Map<string, Call>();
  /** Each `!command` that is running. */
  private readonly userShells = new Set<CallID>();
  private readonly closing = new Set<Promise<void>>();

  /** The work tree, or the folder if it is in none. It ends with a separator. */
  private readonly place: string;

  constructor(
    private readonly recorder: Pick<Recorder, "send" | "sendInTime" | "sendBlocking" | "caughtUp">,
    dir: string,
  ) {
    this.place = join(workTreeOf(dir) ?? dir, sep);
    served.add(this);
  }

  async started(id: CallID, turn: Turn | undefined, reach: Reach | undefined): Promise<void> {
    const call: Call = { asking: new Set() };
    this.calls.set(keyOf(id), call);
    if (!turn || !reach) return;
    call.start = { event: "tool-start", ...turn, ...reach, pid: process.pid };
    // A call can have several windows or none, so its command is told apart from them.
    if (reach.command !== undefined) call.start.listed = false;
    await this.open(call, (event) => this.recorder.sendInTime(event));
  }

  async returned(id: CallID, ending: Ending = {}): Promise<void> {
    const call = this.take(id);
    if (call) await this.finish(call, ending);
  }

  isRunning(id: CallID): boolean {
    return this.calls.has(keyOf(id));
  }

  /** Ends a call that never ran. */
  refused(id: CallID): void {
    this.discard(this.take(id));
  }

  /** OpenCode has given up on a call. An edit or a command goes on, may still write, and then returns. */
  async interrupted(id: CallID): Promise<void> {
    const call = this.calls.get(keyOf(id));
    if (!call?.start?.paths && call?.start?.command === undefined) return this.returned(id);
    call.grace ??= setTimeout(() => {
      this.refused(id);
      this.list(call, {});
    }, ABORT_GRACE_MS).unref();
  }

  permissionAsked(id: CallID, requestID: string): void {
    const call = this.calls.get(keyOf(id));
    call?.asking.add(requestID);
    this.discard(call);
  }

  /**
   * OpenCode publishes the answer just before it lets the tool go, and awaits no hook between the
   * two. So the window has to open before this returns.
   */
  permissionAnswered(requestID: string, granted: boolean): void {
    for (const call of this.calls.values()) {
      if (!call.asking.has(requestID) || !granted) continue;
      call.asking.delete(requestID);
      void this.open(call, (event) => Promise.resolve(this.recorder.sendBlocking(event)));
    }
  }

  async userShellStarting(id: CallID): Promise<void> {
    this.userShells.add(id);
    await Promise.all(this.neighbours().map((each) => each.pause()));
  }

  /** Notes the end of one `!command` of a session, or of them all. */
  async userShellsEnded(sessionID: string, callID?: string): Promise<void> {
    const ended = [...this.userShells].filter(
      (id) => id.sessionID === sessionID && id.callID === (callID ?? id.callID),
    );
    for (const id of ended) this.userShells.delete(id);
    if (ended.length > 0) await Promise.all(this.neighbours().map((each) => each.resume()));
  }

  /** Ends every window, with what its tool has done so far. */
  async closeAll(): Promise<void> {
    for (const call of this.calls.values()) {
      clearTimeout(call.grace);
      if (call.grace) this.discard(call);
      void this.finish(call, {});
    }
    this.calls.clear();
    served.delete(this);
    await Promise.all([...this.closing, ...this.neighbours().map((each) => each.resume())]);
  }

  /** The folders whose calls can see the same files, this one among them. */
  private neighbours(): Windows[] {
    return [...served].filter(({ place }) => place.startsWith(this.place) || this.place.startsWith(place));
  }

  private async pause(): Promise<void> {
    const scanning = [...this.calls.values()].filter((call) => !call.start?.paths);
    await Promise.all(scanning.map((call) => this.close(call)));
  }

  private async resume(): Promise<void> {
    const send = (event: Event): Promise<boolean> => this.recorder.sendInTime(event);
    await Promise.all([...this.calls.values()].map((call) => this.open(call, send)));
  }

  private async open(call: Call, send: (event: Event) => Promise<boolean>): Promise<void> {
    const { start } = call;
    if (!start || call.window || call.grace || call.asking.size > 0) return;
    if (!start.paths && this.neighbours().some((each) => each.userShells.size > 0)) return;
    // A provider's call ids can repeat, above all between the subagents of one session.
    const ids = { session_id: start.session_id, call_id: randomUUID() };
    const window = { ids, timely: send({ ...start, ...ids }) };
    call.window = window;
    if (!(await window.timely) && call.window === window) this.discard(call);
  }

  /** The command follows its window, since that may make the earlier commands stale. */
  private finish(call: Call, ending: Ending): Promise<void> {
    if (call.start?.paths && ending.ran !== false) {
      for (const other of this.calls.values()) {
        if (other.start?.prompt_id === call.start.prompt_id && other.asking.size === 0) other.stale = true;
      }
    }
    const finished = this.close(call)
      .then(() => this.list(call, ending))
      .finally(() => this.closing.delete(finished));
    this.closing.add(finished);
    return finished;
  }

  /** Adds a call's command to its prompt's, unless it never ran. */
  private list({ start, asking, stale }: Call, { ran = true, exit }: Ending): void {
    if (!start?.command?.trim() || !ran || asking.size > 0) return;
    const { session_id, prompt_id, command: text } = start;
    const outcome = typeof exit === "number" && Number.isInteger(exit) ? { exit_code: exit } : {};
    void this.recorder.send({
      event: "command",
      session_id,
      prompt_id,
      part_id: randomUUID(),
      text,
      stale,
      ...outcome,
    });
  }

  private close(call: Call): Promise<void> {
    const { window } = call;
    if (!window) return Promise.resolve();
    call.window = undefined;
    const closed = this.claim(window).finally(() => this.closing.delete(closed));
    this.closing.add(closed);
    return closed;
  }

  private async claim({ ids, timely }: Window): Promise<void> {
    // An end that sat in the queue would claim whatever anyone did meanwhile.
    if ((await timely) && (await this.recorder.caughtUp())) {
      if (await this.recorder.sendInTime({ event: "tool-end", ...ids })) return;
    }
    void this.recorder.send({ event: "tool-abort", ...ids });
  }

  private discard(call: Call | undefined): void {
    if (!call?.window) return;
    void this.recorder.send({ event: "tool-abort", ...call.window.ids });
    call.window = undefined;
  }

  private take(id: CallID): Call | undefined {
    const call = this.calls.get(keyOf(id));
    this.calls.delete(keyOf(id));
    clearTimeout(call?.grace);
    return call;
  }
}

function keyOf({ sessionID, callID }: CallID): string {
  return `${sessionID}/${callID}`;
}

function workTreeOf(dir: string): string | undefined {
  if (existsSync(join(dir, ".git"))) return dir;
  return dirname(dir) === dir ? undefined : workTreeOf(dirname(dir));
}
