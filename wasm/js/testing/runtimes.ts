// Runs the driver's scenarios in each runtime that hosts the module.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { buildModule, bundle } from "../../../scripts/lib/bundle.ts";
import { root } from "../../../scripts/lib/programs.ts";
import { openCodeBinary } from "../../../scripts/testing/opencode.ts";
import type { Sandbox } from "../../../scripts/testing/sandbox.ts";

export const runtimes = ["Node", "Bun"] as const;

const probe = join(root, ".cache", "probe.wasm");

export async function buildDriver(sandbox: Sandbox): Promise<void> {
  buildModule("./wasm/internal/conformance/probe", probe);
  await bundle("wasm/js/testing/driver.ts", join(sandbox.root, "driver.mjs"), { format: "esm" });
  await bundle("wasm/js/worker.ts", join(sandbox.root, "worker.cjs"), { format: "cjs" });
}

/** Bun is the one inside OpenCode, which is the one that the plugin meets. */
export async function play(sandbox: Sandbox, runtime: (typeof runtimes)[number], scenario: string): Promise<unknown> {
  const { stdout } = await promisify(execFile)(
    runtime === "Bun" ? openCodeBinary(2) : process.execPath,
    [join(sandbox.root, "driver.mjs"), probe, join(sandbox.root, "worker.cjs"), sandbox.folder().dir, scenario],
    {
      cwd: sandbox.root,
      env: { ...sandbox.env, BUN_BE_BUN: "1", DO_NOT_TRACK: "1", TRACELET_CONFORMANCE: "inherited" },
      timeout: 110_000,
      killSignal: "SIGKILL",
    },
  );
  return JSON.parse(stdout);
}
