import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { projectRoot } from "../../scripts/testing/sandbox.ts";
import { Lane } from "./lane.ts";

test("cancelling fails one call, and the others still get their answers", async () => {
  const dist = join(projectRoot, "dist");
  const lane = new Lane({ module: join(dist, "tracelet.wasm"), worker: join(dist, "worker.cjs") });
  onTestFinished(() => lane.dispose());
  const controller = new AbortController();
  const calls = [lane.call("version", {}), lane.call("version", {}, controller.signal), lane.call("guess", {})];
  controller.abort();
  const outcomes = (await Promise.allSettled(calls)).map(({ value, reason }) => reason?.code ?? typeof value.version);
  expect(outcomes).toEqual(["string", "cancelled", "usage"]);
});
