// The native build, as the npm command and installed hooks run it.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { Folder, projectRoot, Sandbox } from "../../scripts/testing/sandbox.ts";
import { nativePath } from "./native.ts";

describe.skipIf(process.platform === "win32")("an installed package", () => {
  let sandbox: Sandbox;
  let repo: Folder;
  let dist: string;
  let turns = 0;

  beforeEach(() => {
    sandbox = new Sandbox();
    repo = sandbox.repository({ "app.txt": "by a person\n" });
    dist = join(sandbox.root, "it's here", "dist");
    cpSync(join(projectRoot, "dist"), dist, { recursive: true });
    cpSync(join(projectRoot, "package.json"), join(dist, "..", "package.json"));
  });
  afterEach(() => sandbox.remove());

  const run = ([program, ...args]: string[], input = "") =>
    spawnSync(program, args, { cwd: repo.dir, env: sandbox.env, input, encoding: "utf8" });
  const tracelet = (...args: string[]) => run([process.execPath, join(dist, "tracelet.js"), ...args]);
  const check = (name: string) =>
    JSON.parse(tracelet("doctor", "--json").stdout).checks.find((row) => row.name === name);
  const hook = (): string =>
    JSON.parse(new Folder(sandbox.home, sandbox.env).read(".claude/settings.json")).hooks.Stop[0].hooks[0].command;

  /** Plays a turn through the installed hooks, none of which may hinder the agent, and tells whether it was traced. */
  function traces(): boolean {
    const prompt = `Add line ${++turns}`;
    function fire(hook_event_name: string, fields: object): void {
      const payload = JSON.stringify({ hook_event_name, session_id: prompt, cwd: repo.dir, ...fields });
      expect(run(["/bin/sh", "-c", hook()], payload)).toMatchObject({ status: 0, stdout: "" });
    }
    const call = { tool_name: "Edit", tool_use_id: prompt, tool_input: { file_path: repo.path("app.txt") } };
    fire("UserPromptSubmit", { prompt });
    fire("PreToolUse", call);
    repo.write({ "app.txt": `${repo.read("app.txt")}line ${turns} by an agent\n` });
    fire("PostToolUse", call);
    return repo.tracelet("log").includes(prompt);
  }

  test("needs the module neither for a command nor for a hook, and Node for no hook", () => {
    tracelet("install", "claude-code");
    rmSync(join(dist, "tracelet.wasm"));
    expect(tracelet("blame", "app.txt")).toMatchObject({ status: 0, stdout: expect.stringContaining("by a person") });
    rmSync(join(dist, "tracelet.js"));
    expect(traces()).toBe(true);
  });

  test.each([
    ["absent", () => rmSync(join(dist, "native"), { recursive: true }), "skipped"],
    ["not executable", () => chmodSync(nativePath(dist), 0o644), "skipped"],
    ["turned off", () => Object.assign(sandbox.env, { TRACELET_NATIVE: "0" }), "skipped"],
    ["unable to start", () => writeFileSync(nativePath(dist), "#!/absent/loader\n"), "broken"],
  ])("falls back on the module if the native build is %s", (_, spoil, status) => {
    spoil();
    expect(tracelet("install", "claude-code").status).toBe(0);
    expect(hook()).toContain("tracelet.js");
    expect(traces()).toBe(true);
    expect(check("Native command").status).toBe(status);
  });

  test("blocks no agent once it is moved or gone, and install mends the hooks", () => {
    tracelet("install", "claude-code");
    renameSync(join(dist, ".."), join(sandbox.root, "moved"));
    dist = join(sandbox.root, "moved", "dist");
    expect(traces()).toBe(false);
    expect(check("Claude Code hooks")).toMatchObject({ status: "broken", fix: "Run: tracelet install" });
    tracelet("install", "claude-code");
    expect(traces()).toBe(true);
  });

  test("has hooks that doctor calls broken if the native build cannot be run", () => {
    tracelet("install", "claude-code");
    chmodSync(nativePath(dist), 0o644);
    expect(traces()).toBe(false);
    expect(check("Claude Code hooks")).toMatchObject({
      status: "broken",
      detail: expect.stringContaining("cannot be run"),
    });
  });

  test("blocks no agent if the native build crashes", () => {
    tracelet("install", "claude-code");
    writeFileSync(nativePath(dist), "#!/bin/sh\nexit 2\n");
    expect(traces()).toBe(false);
    expect([tracelet("hook", "codex").status, tracelet("log").status]).toEqual([0, 2]);
  });

  test("leaves no process behind when the npm command is killed", async () => {
    // Node would close a pipe to stdin when the command dies, which would end it anyway.
    const feeder = spawn("cat", { stdio: ["pipe", "pipe", "ignore"] });
    const options = { cwd: repo.dir, env: sandbox.env, stdio: [feeder.stdout, "pipe", "ignore"] };
    const command = spawn(process.execPath, [join(dist, "tracelet.js"), "record"], options);
    feeder.stdin.write('{"event":"idle","session_id":"s"}\n');
    await once(command.stdout, "data");
    command.kill("SIGKILL");
    // This comes only when no process has its stdout open.
    expect(await once(command, "close")).toEqual([null, "SIGKILL"]);
    feeder.kill();
  });
});
