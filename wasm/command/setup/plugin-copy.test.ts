import { readFileSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { Sandbox } from "../../../scripts/testing/sandbox.ts";
import { PluginCopy } from "./plugin-copy.ts";

test("the copy outlives the extension's folder, follows upgrades, and is never downgraded", () => {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.remove());
  const activate = (version) => {
    const { dir } = sandbox.folder({ "plugin.js": version, "tui.js": "", "worker.cjs": "", "tracelet.wasm": "" });
    const copy = new PluginCopy(dir, version, sandbox.env);
    copy.update();
    rmSync(dir, { recursive: true });
    return readFileSync(copy.plugin, "utf8");
  };
  expect(["0.9.0", "0.10.0", "0.9.0"].map(activate)).toEqual(["0.9.0", "0.10.0", "0.10.0"]);
});
