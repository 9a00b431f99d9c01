import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Sandbox, until } from "../../scripts/testing/sandbox.ts";
import { Watch } from "./watch.ts";

test("a file that is missing is no change, and one that appears or goes is", async () => {
  const [sandbox, changed] = [new Sandbox(), vi.fn()];
  const [folder, watch] = [sandbox.folder(), new Watch(changed)];
  onTestFinished(() => {
    watch.set([]);
    sandbox.remove();
  });
  watch.set([folder.path("journal")]);
  await sleep(500);
  expect(changed).not.toHaveBeenCalled();

  folder.write({ journal: "" });
  await until("the file's appearance", () => changed.mock.calls.length > 0);
  changed.mockClear();
  rmSync(folder.path("journal"));
  await until("its removal", () => changed.mock.calls.length > 0);
});
