import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, describe, expect, test } from "vitest";
import { version } from "../../package.json";
import { projectRoot, Sandbox } from "../../scripts/testing/sandbox.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.remove());

const bin = join(projectRoot, "dist", "tracelet.js");

describe.each([
  ["natively", "1"],
  ["in the module", "0"],
])("%s", (_, TRACELET_NATIVE) => {
  const options = { cwd: sandbox.repository().dir, env: { ...sandbox.env, TRACELET_NATIVE }, encoding: "utf8" };
  const run = (...args) => spawnSync(process.execPath, args, options);
  // Node makes a pipe non-blocking as soon as a program touches its stream.
  const nonBlocking = ["--import", "data:text/javascript,process.stdin;process.stdout"];

  test("results, messages and the exit status come from the core", () => {
    expect(run(bin, "--version")).toMatchObject({ status: 0, stdout: expect.stringContaining(version), stderr: "" });
    expect(run(bin, "guess")).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining("guess") });
  });

  test.skipIf(process.platform === "win32")("it finds its files through the link that npm makes", () => {
    const link = sandbox.folder().path("tracelet");
    symlinkSync(bin, link);
    expect(spawnSync(link, ["--version"], options).stdout).toContain(version);
  });

  test.skipIf(process.platform === "win32")("it reads a descriptor that the shell opened", () => {
    const log = sandbox.folder({ log: "It broke\n" }).path("log");
    const line = ['"$@" pack --stdout --error /dev/fd/3 3<"$0"', log, process.execPath, bin];
    expect(spawnSync("sh", ["-c", ...line], options).stdout).toContain("It broke");
  });

  test("a missing module is named, with no stack trace", () => {
    const copy = sandbox.folder().path("tracelet.mjs");
    copyFileSync(bin, copy);
    const stderr = expect.stringMatching(/^tracelet: .*tracelet\.wasm.*\n$/);
    expect(run(copy, "log")).toMatchObject({ status: 1, stderr });
  });

  test.each([
    ["blocking", []],
    ["non-blocking", nonBlocking],
  ])("record answers each line as it arrives on a %s pipe", async (_, flags) => {
    const child = spawn(process.execPath, [...flags, bin, "record"], options);
    const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    for (let i = 0; i < 20; i++) {
      child.stdin.write("not an event\n");
      expect(JSON.parse((await answers.next()).value).ok).toBe(false);
    }
    child.stdin.end();
    expect(await once(child, "close")).toEqual([1, null]);
  });

  test("no output is lost when a non-blocking pipe fills", async () => {
    const lines = 5000;
    const child = spawn(process.execPath, [...nonBlocking, bin, "record"], options);
    child.stderr.resume();
    child.stdin.end("x\n".repeat(lines));
    await once(child.stdout, "readable");
    // Nothing drains the pipe while this thread runs another program.
    run(bin, "--version");
    expect((await child.stdout.toArray()).join("").match(/\n/g)).toHaveLength(lines);
  });

  test("a reader that has gone ends the command quietly", async () => {
    const child = spawn(process.execPath, [bin, "--help"], options);
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    expect({ status, stderr }).toEqual({ status: 141, stderr: [] });
  });
});
