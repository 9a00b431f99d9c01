import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Sandbox } from "../../scripts/testing/sandbox.ts";
import { buildDriver, play, runtimes } from "./testing/runtimes.ts";

const sandbox = new Sandbox();
beforeAll(() => buildDriver(sandbox));
afterAll(() => sandbox.remove());

// The method "count" answers with the number of calls that its instance has had.
describe.each(runtimes)("in %s", (runtime) => {
  const seen = (scenario) => play(sandbox, runtime, scenario);
  const stopped = (cause) => expect.stringMatching(new RegExp(`^internal: .*${cause}`));

  test("the host passes the conformance suite", async () => {
    const cases = Object.entries(await seen("conformance"));
    expect(cases.length).toBeGreaterThan(20);
    expect(cases.filter(([, failures]) => failures.length > 0)).toEqual([]);
  });

  test("calls run in the order made, blocking or not", async () => {
    expect(await seen("order")).toEqual(Array.from({ length: 300 }, (_, i) => i + 1));
  });

  test("a worker can have a client, and block on it", async () => {
    expect(await seen("nested")).toBe(1);
  });

  test("megabytes of any text cross both ways", async () => {
    expect(await seen("text")).toBe(true);
  });

  test("a call that timed out still runs, and its answer goes to nobody else", async () => {
    expect(await seen("timeout")).toEqual(["timeout: await did not finish within 50 ms", 2]);
  });

  test("a trap fails one call, and the next gets a new instance", async () => {
    const expected = [1, stopped("panic: on purpose"), 1, 2, stopped("exit status 3"), 1, stopped("stack"), 1];
    expect(await seen("traps")).toEqual(expected);
  });

  test.skipIf(process.platform === "win32")("a trap leaves no file open", async () => {
    expect(await seen("descriptors")).toEqual({ held: 50, left: 0 });
  });

  test("a dead worker fails one call, and the next gets a new worker", async () => {
    expect(await seen("death")).toEqual([1, 2, stopped("status 7"), 1, 2]);
  });

  test("an instance above the ceiling answers, and is then replaced", async () => {
    expect(await seen("ceiling")).toEqual([1, 2, 3, 1]);
  });

  test("memory stays flat over 2.4 GB of garbage", async () => {
    expect(await seen("churn")).toSatisfy((megabytes) => megabytes > 0 && megabytes < 150);
  });

  test("a missing file is named", async () => {
    expect(await seen("missing")).toEqual(["no.wasm", "no.wasm", "no.cjs", "no.cjs"].map(stopped));
  });

  test("close waits for the calls made, and a later call starts afresh", async () => {
    expect(await seen("close")).toEqual([1, 2, 1]);
  });

  test("warming does not keep the process alive", async () => {
    expect(await seen("warm")).toBe("ended");
  });
});
