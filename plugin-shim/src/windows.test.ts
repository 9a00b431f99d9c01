// The orders of events that a real OpenCode and a real core cannot be made to produce on demand.

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { CoreError } from "../../wasm/js/client.ts";
import { Recorder } from "./recorder.ts";
import { Windows } from "./windows.ts";

const LIMIT = 1000;
const turn = { session_id: "s", prompt_id: "p" };
const call = { sessionID: "s", callID: "c" };

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

let rigs = 0;

/** Windows over a core that answers in order, and not at all while it is stalled. */
function rig(dir = `/folder${++rigs}`) {
  const sent = [];
  let ready = Promise.resolve();
  let stalled = false;
  const core = {
    call(_, { event }) {
      if (event) sent.push(event.event);
      return ready.then(() => ({}));
    },
    callBlocking(_, { event }) {
      sent.push(event.event);
      if (stalled) throw new CoreError("timeout", "too slow");
      return {};
    },
  };
  const notices = { warn: vi.fn(), fault: vi.fn() };
  const recorder = new Recorder(core, "/", notices, LIMIT);
  const stall = () => {
    let wake = () => {};
    stalled = true;
    ready = new Promise((resolve) => {
      wake = resolve;
    });
    return async () => {
      stalled = false;
      wake();
      await vi.advanceTimersByTimeAsync(0);
    };
  };
  return { windows: new Windows(recorder, dir), recorder, notices, sent, stall };
}

const afterLimit = (work) => Promise.all([work, vi.advanceTimersByTimeAsync(LIMIT)]);

test("a window that opened late claims nothing, though the core has caught up by its end", async () => {
  const { windows, sent, stall, notices } = rig();
  const wake = stall();
  await afterLimit(windows.started(call, turn, {}));
  await wake();
  await windows.returned(call);
  expect(sent).toEqual(["tool-start", "tool-abort"]);
  expect(notices.fault).toHaveBeenCalledOnce();
});

test("only the first call waits for a stalled core, and tracing resumes when it wakes", async () => {
  const { windows, sent, stall } = rig();
  const wake = stall();
  await afterLimit(windows.started(call, turn, {}));
  await windows.started({ ...call, callID: "second" }, turn, {});
  expect(sent.filter((event) => event === "tool-start")).toHaveLength(1);

  await wake();
  await windows.started({ ...call, callID: "third" }, turn, {});
  await windows.returned({ ...call, callID: "third" });
  expect(sent.slice(-2)).toEqual(["tool-start", "tool-end"]);
});

test("a window whose end would sit in the queue claims nothing", async () => {
  const { windows, recorder, sent, stall } = rig();
  await windows.started(call, turn, {});
  stall();
  recorder.send({ event: "prompt" });
  await afterLimit(windows.returned(call));
  expect(sent).toEqual(["tool-start", "prompt", "tool-abort"]);
});

test("a window that restarts late after a permission prompt claims nothing", async () => {
  const { windows, sent, stall } = rig();
  await windows.started(call, turn, { paths: ["a.txt"] });
  windows.permissionAsked(call, "ask");
  const wake = stall();
  windows.permissionAnswered("ask", true);
  await wake();
  await windows.returned(call);
  expect(sent).toEqual(["tool-start", "tool-abort", "tool-start", "tool-abort"]);
});

test("an aborted tool that never returns claims nothing", async () => {
  const { windows, sent } = rig();
  await windows.started(call, turn, { command: "make" });
  await windows.interrupted(call);
  expect(sent).toEqual(["tool-start"]);
  await vi.runAllTimersAsync();
  await windows.returned(call);
  expect(sent).toEqual(["tool-start", "tool-abort", "command"]);
});

test("the end of a !command opens no window for a call that awaits permission", async () => {
  const { windows, sent } = rig();
  await windows.started(call, turn, {});
  windows.permissionAsked(call, "ask");
  await windows.userShellStarting({ sessionID: "other", callID: "mine" });
  await windows.userShellsEnded("other");
  expect(sent).toEqual(["tool-start", "tool-abort"]);
  windows.permissionAnswered("ask", true);
  expect(sent.at(-1)).toBe("tool-start");
});

test("the user's command pauses the calls that can see its folder, and no others", async () => {
  const [user, above, beside] = ["/w/a", "/w", "/w/ab"].map((dir) => rig(dir));
  for (const { windows } of [above, beside]) await windows.started(call, turn, {});
  await user.windows.userShellStarting({ sessionID: "user", callID: "c" });
  expect(above.sent).toEqual(["tool-start", "tool-end"]);
  await user.windows.userShellsEnded("user");
  expect(above.sent).toEqual(["tool-start", "tool-end", "tool-start"]);
  expect(beside.sent).toEqual(["tool-start"]);
});
