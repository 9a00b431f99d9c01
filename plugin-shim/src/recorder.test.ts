import { expect, test, vi } from "vitest";
import { CoreError } from "../../wasm/js/client.ts";
import { Recorder, waitLimit } from "./recorder.ts";

const reporter = () => ({ warn: vi.fn(), fault: vi.fn() });

test.each([
  [undefined, 5000, 0],
  ["250", 250, 0],
  ["5s", 5000, 1],
  ["0", 5000, 1],
  ["1e12", 5000, 1],
])("TRACELET_WAIT_MS=%s gives %i ms and %i faults", (text, limit, faults) => {
  const notices = reporter();
  expect(waitLimit({ TRACELET_WAIT_MS: text }, notices)).toBe(limit);
  expect(notices.fault).toHaveBeenCalledTimes(faults);
});

test.each([
  ["no-repository", 0],
  ["no-git", 1],
])("a failure with code %s is not thrown, and makes %i faults", async (code, faults) => {
  const notices = reporter();
  const core = { call: () => Promise.reject(new CoreError(code, "the cause")) };
  expect(await new Recorder(core, "/", notices, 1000).send({ event: "idle" })).toBe(false);
  expect(notices.fault).toHaveBeenCalledTimes(faults);
});

test("the core's warnings are logged, and are no faults", async () => {
  const notices = reporter();
  const core = { call: async () => ({ warnings: ["big.bin is too large"] }) };
  expect(await new Recorder(core, "/", notices, 1000).send({ event: "tool-end" })).toBe(true);
  expect([notices.warn.mock.calls, notices.fault.mock.calls]).toEqual([[["big.bin is too large"]], []]);
});

test("closing gives up on a core that never answers, and says so", async () => {
  const notices = reporter();
  const never = () => new Promise(() => {});
  const recorder = new Recorder({ call: never, close: never }, "/", notices, 1);
  recorder.send({ event: "idle" });
  await recorder.close();
  expect(notices.fault).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("began to exit"));
});

test("a tool-end carries the moment at which the wait for it ends", async () => {
  const core = { call: vi.fn(() => Promise.resolve({})) };
  const before = Date.now();
  await new Recorder(core, "/", reporter(), 1000).sendInTime({ event: "tool-end" });
  const sent = Date.parse(core.call.mock.calls[0][1].event.deadline) - 1000;
  expect(sent).toBeGreaterThanOrEqual(before);
  expect(sent).toBeLessThanOrEqual(Date.now());
});

test("of a prompt that could not be stored, only the cause is told", async () => {
  const notices = reporter();
  const call = (_, { event }) =>
    Promise.reject(new CoreError(event.event === "prompt" ? "failed" : "usage", event.event));
  const recorder = new Recorder({ call }, "/", notices, 1000);
  for (const event of ["prompt", "tool-start"]) await recorder.send({ event, session_id: "s" });
  await recorder.send({ event: "reply", session_id: "other" });
  expect(notices.fault.mock.calls.map(([{ message }]) => message)).toEqual(["prompt", "reply"]);
});
