import { randomUUID } from "node:crypto";
import type { Event } from "../../wasm/js/api.ts";
import type { PermissionRequest, ToolCall, ToolPart } from "./opencode.ts";
import type { Recorder } from "./recorder.ts";
import type { Turn } from "./sessions.ts";
import type { Reach } from "./tools.ts";

/** How long an aborted tool gets to return. OpenCode kills a stubborn shell after three seconds. */
const ABORT_GRACE_MS = 5000;

/** How OpenCode words the failure of a call that it refused to run. */
const REFUSED = /^The user has specified a rule which prevents|called with invalid arguments/;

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
}

/**
 * Keeps a window open while a tool may be writing, and at no other time: not while it waits for
 * permission, and not while the user's own shell command could be taken for it. So one call can
 * have several windows. One that opens or would close late claims nothing.
 */
export class Windows {
  private readonly calls = new Map<string, Call>();
  /** The session of each `!command` that is running. */
  private readonly userShells = new Map<string, string>();
  private readonly closing = new Set<Promise<void>>();

  constructor(private readonly recorder: Pick<Recorder, "send" | "sendInTime" | "sendBlocking" | "caughtUp">) {}

  async started(id: ToolCall, turn: Turn | undefined, reach: Reach | undefined): Promise<void> {
    const call: Call = { asking: new Set() };
    this.calls.set(keyOf(id), call);
    if (!turn || !reach) return;
    call.start = { event: "tool-start", ...turn, ...reach, pid: process.pid };
    await this.open(call, (event) => this.recorder.sendInTime(event));
  }

  async returned(id: ToolCall): Promise<void> {
    const call = this.take(id);
    if (call) await this.close(call);
  }

  /** Follows a call's state, which is the only news of a failure and of a `!command`'s end. */
  async updated(part: ToolPart): Promise<void> {
    const { status, error = "", metadata } = part.state;
    if (status !== "completed" && status !== "error") return;
    if (this.userShells.delete(keyOf(part))) return this.resume();
    const call = this.calls.get(keyOf(part));
    if (!call) return;
    if (metadata?.interrupted && (call.start?.paths || part.tool === "bash")) {
      // OpenCode has given up on the tool, but these go on, may still write, and then return.
      call.grace ??= setTimeout(() => this.discard(this.take(part)), ABORT_GRACE_MS).unref();
    } else if (REFUSED.test(error)) {
      this.discard(this.take(part));
    } else {
      await this.returned(part);
    }
  }

  permissionAsked({ id, sessionID, tool }: PermissionRequest): void {
    const call = tool && this.calls.get(keyOf({ sessionID, callID: tool.callID }));
    call?.asking.add(id);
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

  /** A shell command that no tool call announced is the user's. */
  async shellStarting(id: ToolCall): Promise<void> {
    if (this.calls.has(keyOf(id))) return;
    this.userShells.set(keyOf(id), id.sessionID);
    const scanning = [...this.calls.values()].filter((call) => !call.start?.paths);
    await Promise.all(scanning.map((call) => this.close(call)));
  }

  /** An idle session runs no `!command`, even if its end was never published. */
  async idle(sessionID: string): Promise<void> {
    const ended = [...this.userShells].filter(([, session]) => session === sessionID);
    for (const [key] of ended) this.userShells.delete(key);
    if (ended.length > 0) await this.resume();
  }

  /** Ends every window, with what its tool has done so far. */
  async closeAll(): Promise<void> {
    for (const call of this.calls.values()) {
      clearTimeout(call.grace);
      if (call.grace) this.discard(call);
      else void this.close(call);
    }
    this.calls.clear();
    await Promise.all(this.closing);
  }

  private async resume(): Promise<void> {
    const send = (event: Event): Promise<boolean> => this.recorder.sendInTime(event);
    await Promise.all([...this.calls.values()].map((call) => this.open(call, send)));
  }

  private async open(call: Call, send: (event: Event) => Promise<boolean>): Promise<void> {
    const { start } = call;
    if (!start || call.window || call.grace || call.asking.size > 0) return;
    if (!start.paths && this.userShells.size > 0) return;
    // A provider's call ids can repeat, above all between the subagents of one session.
    const ids = { session_id: start.session_id, call_id: randomUUID() };
    const window = { ids, timely: send({ ...start, ...ids }) };
    call.window = window;
    if (!(await window.timely) && call.window === window) this.discard(call);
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

  private take(id: ToolCall): Call | undefined {
    const call = this.calls.get(keyOf(id));
    this.calls.delete(keyOf(id));
    clearTimeout(call?.grace);
    return call;
  }
}

function keyOf({ sessionID, callID }: ToolCall): string {
  return `${sessionID}/${callID}`;
}
