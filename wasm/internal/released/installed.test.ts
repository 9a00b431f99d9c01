// What earlier releases installed must keep working, and be recognised, upgraded and removed.

import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { Folder, projectRoot, Sandbox } from "../../../scripts/testing/sandbox.ts";

const testdata = fileURLToPath(new URL("testdata", import.meta.url));
const releases = readdirSync(testdata).filter((name) => name !== "format-1");
const dist = join(projectRoot, "dist");
const agents = ["opencode", "claude-code", "codex"];

describe.each(releases)("the entries of %s", (release) => {
  const then = JSON.parse(readFileSync(join(testdata, release, "installed.json"), "utf8"));
  const names = Object.keys(then.files);
  let sandbox: Sandbox;
  let home: Folder;
  let repo: Folder;

  const files = () => names.map((name) => (existsSync(home.path(name)) ? home.read(name) : ""));
  const run = ([program, ...args]: string[], input = "") =>
    spawnSync(program, args, { cwd: repo.dir, env: sandbox.env, input, encoding: "utf8" });

  /** Writes the release's files, as if it had been in `folder`. */
  function restore(folder: string): void {
    for (const name of names) {
      home.write({ [name]: then.files[name].replaceAll("$DIST", folder).replaceAll("$BIN", home.path("bin")) });
    }
  }

  beforeEach(() => {
    sandbox = new Sandbox();
    home = new Folder(sandbox.home, sandbox.env);
    repo = sandbox.repository({ "app.txt": "by a person\n" });
    // No agent and no editor is on PATH.
    mkdirSync(home.path("bin"));
    symlinkSync(process.execPath, home.path("bin/node"));
    symlinkSync(run(["sh", "-c", "command -v git"]).stdout.trim(), home.path("bin/git"));
    sandbox.env.PATH = home.path("bin");
    restore(dist);
  });
  afterEach(() => sandbox.remove());

  test.each([".claude/settings.json", ".codex/hooks.json"])("in %s still record an edit", (name) => {
    const { hooks } = JSON.parse(home.read(name));
    function fire(event: string, fields: object): void {
      const payload = { hook_event_name: event, session_id: "s", turn_id: "t", cwd: repo.dir, ...fields };
      const ran = run(["/bin/sh", "-c", hooks[event][0].hooks[0].command], JSON.stringify(payload));
      expect(ran, event).toMatchObject({ status: 0, stdout: "", stderr: "" });
    }
    const call = { tool_name: "Bash", tool_use_id: "c", tool_input: { command: "make" } };
    fire("UserPromptSubmit", { prompt: "Add a line" });
    fire("PreToolUse", call);
    repo.write({ "app.txt": "by a person\nby an agent\n" });
    fire("PostToolUse", call);
    expect(JSON.parse(repo.tracelet("log", "--json"))).toMatchObject([
      { files: ["app.txt"], prompts: [{ text: "Add a line" }] },
    ]);
  });

  test("name a plugin that still loads", () => {
    const [entry] = JSON.parse(home.read(".config/opencode/opencode.json")).plugin;
    const script = "console.log(typeof (await import(process.argv[1])).default.server)";
    expect(run([process.execPath, "--input-type=module", "-e", script, entry]).stdout).toBe("function\n");
  });

  test("are found by doctor, whose JSON keeps its fields", () => {
    const doctor = () => run([process.execPath, join(dist, "tracelet.js"), "doctor", "--json"]);
    const { status, stdout } = doctor();
    const now = JSON.parse(stdout);
    expect([status, now.ok]).toEqual([then.status, then.doctor.ok]);
    const fields = ({ checks }) =>
      checks.flatMap((row) => Object.entries(row).map(([key, value]) => `${key} ${typeof value}`));
    expect(fields(now)).toEqual(expect.arrayContaining(fields(then.doctor)));
    expect(doctor().stdout).toBe(stdout);
    for (const name of names) {
      home.write({ [name]: "{}" });
      expect(doctor().stdout, `without ${name}`).not.toBe(stdout);
      restore(dist);
    }
  });

  describe.each(["this folder", "another folder"])("from %s", (place) => {
    beforeEach(() => {
      if (place === "this folder") return;
      const other = home.path("lib/node_modules/tracelet");
      cpSync(dist, join(other, "dist"), { recursive: true });
      cpSync(join(projectRoot, "package.json"), join(other, "package.json"));
      restore(join(other, "dist"));
    });

    test("become those of a fresh install, and lose no hook", () => {
      const before = files().map((text) => JSON.parse(text));
      repo.tracelet("install", ...agents);
      const upgraded = files().map((text) => JSON.parse(text));
      for (const name of names) home.write({ [name]: "{}" });
      repo.tracelet("install", ...agents);
      expect(upgraded).toMatchObject(files().map((text) => JSON.parse(text)));
      const events = (all) => all.flatMap(({ hooks = {} }, i) => Object.keys(hooks).map((event) => names[i] + event));
      expect(events(upgraded)).toEqual(expect.arrayContaining(events(before)));
    });

    test("are removed", () => {
      repo.tracelet("uninstall", ...agents);
      for (const text of files()) expect(text).not.toMatch(/tracelet|file:/);
    });
  });
});
