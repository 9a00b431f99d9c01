import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, beforeEach, expect, test } from "vitest";
import { openCodeBinary, runOpenCode, VERSIONS } from "../../../../scripts/testing/opencode.ts";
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

function provideCode(script: string, name = "code") {
  bin.write({ [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(bin.path(name), 0o755);
}

function provideOpenCode(version) {
  rmSync(bin.path("opencode"), { force: true });
  symlinkSync(openCodeBinary(version), bin.path("opencode"));
}

/** Has OpenCode write a file, with the plugins of the user's settings. */
async function ask(version, prompt: string, file: string) {
  const model = await ScriptedModel.start();
  model.script(prompt, [{ tools: [tool.write(repo.path(file), "print('hello')\n")] }, { text: "Done." }]);
  const run = await runOpenCode({ version, sandbox, model, config: { plugin: undefined } }, repo.dir, [prompt]);
  await model.stop();
  expect(existsSync(repo.path(file)), run.output).toBe(true);
}

/** The sandbox's files and their contents. */
function everything() {
  const files = readdirSync(sandbox.home, { recursive: true }).map((name) => join(sandbox.home, name));
  return Object.fromEntries(
    files.filter((file) => statSync(file).isFile()).map((file) => [file, readFileSync(file, "utf8")]),
  );
}

test.each(VERSIONS)(
  "OpenCode %i traces after install, beside the user's plugin, and stops after uninstall",
  async (version) => {
    provideOpenCode(version);
    const loaded = join(sandbox.root, "loaded");
    const mine = `{\n  "$schema": "https://opencode.ai/config.json",\n  "plugin": [\n    "./mine" // first\n  ]\n}\n`;
    settings.write({
      "opencode.json": mine,
      "opencode.jsonc": '{"$schema": "https://opencode.ai/config.json"}',
      "mine/index.js": `import { writeFileSync } from "node:fs";
      const start = async () => void writeFileSync(${JSON.stringify(loaded)}, "");
      export default { id: "mine", setup: start, server: () => start().then(() => ({})) };`,
    });
    expect(doctor()).toMatchObject({ ok: false, "OpenCode plugin": { fix: "Run: tracelet install" } });
    expect(tracelet("install")).toMatchObject({ status: 0, stderr: "" });
    expect(doctor()).toMatchObject({
      ok: true,
      OpenCode: { status: "ok", detail: expect.stringMatching(`^${version}\\.`) },
      "OpenCode plugin": { status: "warning", detail: expect.stringMatching(/OpenCode loads it\nnever recorded/) },
    });
    rmSync(loaded);
    await ask(version, "Greet", "hello.py");
    expect(existsSync(loaded)).toBe(true);
    expect(tracelet("blame", "hello.py").stdout).toMatch(/^[0-9a-f]{8} {2}Greet 1\) print/);
    expect(doctor()).toMatchObject({
      Store: { detail: `1 tasklet in ${repo.path(".git/tracelet")}` },
      "OpenCode plugin": { status: "ok", detail: expect.stringContaining("last recorded here") },
    });
    expect(tracelet("status")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^OpenCode last recorded here/),
    });

    writeFileSync(join(dist, "plugin.js"), 'throw new Error("damaged")');
    expect(doctor()).toMatchObject({
      ok: false,
      "OpenCode plugin": { detail: expect.stringContaining("does not load it") },
    });
    cpSync(join(projectRoot, "dist", "plugin.js"), join(dist, "plugin.js"));

    expect(tracelet("uninstall")).toMatchObject({ status: 0, stdout: expect.stringContaining(".git/tracelet") });
    expect(settings.read("opencode.json")).toBe(mine);
    await ask(version, "Again", "again.py");
    expect(JSON.parse(tracelet("log", "--json").stdout)).toHaveLength(1);
  },
);

test("the first release's entry works in OpenCode 1, fails doctor in OpenCode 2, and is upgraded", async () => {
  const started = join(sandbox.root, "started");
  const plugin = [pathToFileURL(join(dist, "plugin.js")).href];
  settings.write({ "opencode.json": JSON.stringify({ plugin }) });
  provideOpenCode(1);
  await ask(1, "Before", "one.py");
  expect(doctor()).toMatchObject({ ok: true, "OpenCode plugin": { status: "warning", fix: "Run: tracelet install" } });

  provideOpenCode(2);
  settings.write({
    "opencode.json": JSON.stringify({
      plugin,
      mcp: { mine: { type: "local", command: ["/bin/sh", "-c", `: > ${started}`] } },
    }),
  });
  expect(doctor()).toMatchObject({
    ok: false,
    "OpenCode plugin": { detail: expect.stringContaining("skips the entry") },
  });
  expect(JSON.parse(tracelet("status", "--json").stdout)).toMatchObject({ ok: false, next: "Run: tracelet install" });
  expect(tracelet("install").stdout).toContain("replaced an older entry");
  expect(doctor()["OpenCode plugin"].detail).toContain("OpenCode loads it");
  expect(existsSync(started)).toBe(false);
  await ask(2, "After", "two.py");
  expect(existsSync(started)).toBe(true);
  expect(JSON.parse(tracelet("log", "--json").stdout).map(({ title }) => title)).toEqual(["After", "Before"]);
});

test("a dry run lists the files that the real one changes, and names limit both", () => {
  new Folder(sandbox.home, sandbox.env).write({ ".claude/settings.json": "{}", ".codex/config.toml": "" });
  for (const args of [["install", "codex"], ["install"], ["uninstall", "opencode", "claude-code"]]) {
    const before = everything();
    const planned = [...tracelet(...args, "--dry-run").stdout.matchAll(/would \w+ (.*)/g)].map(([, file]) => file);
    expect(everything()).toEqual(before);
    expect(tracelet(...args).status).toBe(0);
    const changed = Object.entries(everything()).flatMap(([file, text]) => (before[file] === text ? [] : [file]));
    expect([planned.length, planned.sort()]).toEqual([args[1] === "codex" ? 1 : 2, changed.sort()]);
  }
  expect(tracelet("install", "emacs")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("choose from opencode"),
  });
  expect(tracelet("install", "cursor")).toMatchObject({ status: 1, stdout: expect.stringContaining("not on PATH") });
});

test("each fork of VS Code gets the extension once, even one that has taken over the command code", () => {
  const editor =
    'if [ "$1" = --list-extensions ]; then echo tracelet.tracelet@0.1.0; else echo "$0" >> "$HOME/ran"; fi';
  for (const name of ["cursor", "code-insiders"]) provideCode(editor, name);
  symlinkSync(bin.path("cursor"), bin.path("code"));
  expect(tracelet("install", "--dry-run").stdout).toContain(
    join(sandbox.home, ".cursor/extensions/tracelet.tracelet-"),
  );
  expect(tracelet("install").stdout.match(/^ok +(.*?) extension/gm)).toHaveLength(2);
  expect(readFileSync(join(sandbox.home, "ran"), "utf8")).toBe(`${bin.path("code-insiders")}\n${bin.path("cursor")}\n`);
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
  expect(doctor()["OpenCode plugin"].detail).toContain("registered in");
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
