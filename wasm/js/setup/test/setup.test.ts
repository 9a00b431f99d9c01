import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { openCodeBinary, runOpenCode } from "../../../../scripts/testing/opencode.ts";
import { Folder, projectRoot, Sandbox } from "../../../../scripts/testing/sandbox.ts";
import { ScriptedModel, tool } from "../../../../scripts/testing/scripted-model.ts";
import { programsOrSkip } from "../../../../scripts/testing/vscode-programs.ts";
import { PluginCopy } from "../plugin-copy.ts";
import { findProgram } from "../programs.ts";

const programs = programsOrSkip();

let sandbox: Sandbox;
let settings: Folder;
let repo: Folder;
/** The whole of PATH, so that the user's own `code` is out of reach. */
let bin: Folder;
/** A copy of the package, in a folder whose name a URL must escape. */
let dist: string;

beforeEach(() => {
  sandbox = new Sandbox();
  settings = new Folder(join(sandbox.env.XDG_CONFIG_HOME, "opencode"), sandbox.env);
  repo = sandbox.repository({ "README.md": "A sample.\n" });
  bin = sandbox.folder();
  symlinkSync(findProgram("git", process.env), bin.path("git"));
  symlinkSync(openCodeBinary(), bin.path("opencode"));
  dist = join(sandbox.root, "my tools é", "tracelet", "dist");
  cpSync(join(projectRoot, "dist"), dist, { recursive: true });
  cpSync(join(projectRoot, "package.json"), join(dist, "..", "package.json"));
});
afterEach(() => sandbox.remove());

function tracelet(...args: string[]) {
  const env = { ...sandbox.env, PATH: bin.dir };
  return spawnSync(process.execPath, [join(dist, "tracelet.js"), ...args], { cwd: repo.dir, env, encoding: "utf8" });
}

function doctor() {
  const { status, stdout } = tracelet("doctor", "--json");
  const { ok, checks } = JSON.parse(stdout);
  expect(status).toBe(ok ? 0 : 1);
  return { ok, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

function provideCode(script: string) {
  bin.write({ code: `#!/bin/sh\n${script}\n` });
  chmodSync(bin.path("code"), 0o755);
}

test("OpenCode traces after install, beside the user's plugin, and stops after uninstall", async () => {
  const loaded = join(sandbox.root, "loaded");
  const mine = `{\n  "$schema": "https://opencode.ai/config.json",\n  "plugin": [\n    "./mine.js" // first\n  ]\n}\n`;
  settings.write({
    "opencode.json": mine,
    "opencode.jsonc": '{"$schema": "https://opencode.ai/config.json"}',
    "mine.js": `import { writeFileSync } from "node:fs";
      export default { id: "mine", server: async () => (writeFileSync(${JSON.stringify(loaded)}, ""), {}) };`,
  });
  const model = await ScriptedModel.start();
  const ask = async (prompt: string, file: string) => {
    model.script(prompt, [{ tools: [tool.write(repo.path(file), "print('hello')\n")] }, { text: "Done." }]);
    const run = await runOpenCode({ sandbox, model, config: { plugin: undefined } }, repo.dir, [prompt]);
    expect(existsSync(repo.path(file)), run.output).toBe(true);
  };
  try {
    expect(doctor()).toMatchObject({ ok: false, "OpenCode plugin": { fix: "Run: tracelet install" } });
    expect(tracelet("install")).toMatchObject({ status: 0, stderr: "" });
    await ask("Greet", "hello.py");
    expect(existsSync(loaded)).toBe(true);
    expect(tracelet("blame", "hello.py").stdout).toMatch(/^[0-9a-f]{8} {2}Greet 1\) print/);
    expect(doctor()).toMatchObject({ ok: true, Store: { detail: `1 tasklet in ${repo.path(".git/tracelet")}` } });

    expect(tracelet("uninstall")).toMatchObject({ status: 0, stdout: expect.stringContaining(".git/tracelet") });
    expect(settings.read("opencode.json")).toBe(mine);
    await ask("Again", "again.py");
    expect(JSON.parse(tracelet("log", "--json").stdout)).toHaveLength(1);
  } finally {
    await model.stop();
  }
});

test.skipIf(!programs)("the extension goes into real VS Code and out again", () => {
  const own = sandbox.folder({ "config.yaml": "auth: none\n" });
  const words = [
    ...programs.codeServer,
    `--config=${own.path("config.yaml")}`,
    `--user-data-dir=${own.path("data")}`,
    `--extensions-dir=${own.path("extensions")}`,
    "--disable-telemetry",
    "--disable-update-check",
  ];
  provideCode(`EXTENSIONS_GALLERY={} exec ${words.map((word) => `'${word}'`).join(" ")} "$@"`);

  expect(tracelet("install")).toMatchObject({ status: 0, stdout: expect.stringMatching(/extension +installed \d/) });
  expect(tracelet("install").status).toBe(0);
  expect(doctor()).toMatchObject({ ok: true, "VS Code extension": { status: "ok" } });
  expect(tracelet("uninstall")).toMatchObject({ status: 0, stdout: expect.stringMatching(/extension +removed/) });
  expect(doctor()).toMatchObject({ "VS Code extension": { status: "broken", detail: "not installed" } });
});

test("a failing code does not keep the plugin from being registered", () => {
  provideCode("echo 'The disk is full.' >&2; exit 3");
  expect(tracelet("install")).toMatchObject({ status: 1, stderr: expect.stringContaining("The disk is full.") });
  expect(doctor()["OpenCode plugin"].status).toBe("ok");
});

test("uninstall deletes the extension's copy of the plugin, and nothing beside it", () => {
  const data = new Folder(join(sandbox.env.XDG_DATA_HOME, "tracelet"), sandbox.env);
  const copy = new PluginCopy(dist, "0.1.0", sandbox.env);
  copy.update();
  settings.write({ "opencode.json": "{" });
  expect(tracelet("uninstall").status).toBe(1);
  expect(existsSync(copy.plugin)).toBe(true);

  settings.write({ "opencode.json": JSON.stringify({ plugin: [copy.plugin] }) });
  expect(tracelet("uninstall")).toMatchObject({ status: 0, stdout: expect.stringContaining(data.dir) });
  expect(JSON.parse(settings.read("opencode.json"))).toEqual({});
  expect(existsSync(data.dir)).toBe(false);

  copy.update();
  data.write({ "notes.txt": "mine", "tracelet.wasm.4321": "cut short" });
  expect(tracelet("uninstall").status).toBe(0);
  expect(readdirSync(data.dir)).toEqual(["notes.txt"]);
});

test("doctor names what is missing", () => {
  tracelet("install");
  expect(doctor()).toMatchObject({ ok: true, "VS Code extension": { status: "skipped" } });
  expect(existsSync(repo.path(".git/tracelet"))).toBe(false);

  rmSync(repo.path(".git"), { recursive: true });
  expect(doctor()).toMatchObject({ ok: true, Store: { status: "skipped" } });

  rmSync(join(dist, "plugin.js"));
  rmSync(bin.path("git"));
  writeFileSync(join(dist, "tracelet.wasm"), "cut short");
  expect(doctor()).toMatchObject({
    ok: false,
    git: { status: "broken" },
    Module: { status: "broken" },
    "OpenCode plugin": { status: "broken", detail: expect.stringContaining("which is missing") },
  });
});

test("doctor repairs what it can, and reports the rest", () => {
  const prompt = { event: "prompt", session_id: "s", prompt_id: "p", type: "build", text: "Greet" };
  const input = JSON.stringify({ ...prompt, timestamp: "2026-03-14T09:00:00Z" });
  spawnSync(process.execPath, [join(dist, "tracelet.js"), "record"], { cwd: repo.dir, env: sandbox.env, input });
  expect(doctor().Store).toMatchObject({ status: "ok", detail: expect.stringContaining("0 tasklets") });

  appendFileSync(repo.path(".git/tracelet/evidence.jsonl"), "not a record\n");
  expect(doctor().Store).toMatchObject({ status: "warning", detail: expect.stringMatching(/^Repaired.*evidence/) });
  expect(doctor().Store.status).toBe("ok");

  appendFileSync(repo.path(".git/tracelet/evidence.jsonl"), '{"window":{}}\n');
  expect(doctor().Store).toMatchObject({ status: "broken", detail: expect.stringContaining("evidence.jsonl") });
});
