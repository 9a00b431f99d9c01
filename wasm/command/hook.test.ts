import { spawnSync } from "node:child_process";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { projectRoot, Sandbox } from "../../scripts/testing/sandbox.ts";
import { problemLog } from "../hosts/problems.ts";
import { AGENTS } from "../js/agents.ts";
import { TOOLS } from "../js/tools.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.remove());
const log = problemLog(sandbox.env);
beforeEach(() => rmSync(log, { force: true }));

const bin = join(projectRoot, "dist", "tracelet.js");
const repo = sandbox.repository();
const payload = (fields = {}) =>
  JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", cwd: repo.dir, prompt: "Go", ...fields });

/** Returns what it logged. */
function hook(script: string, args: string[], input: string, env = {}, shown = false): string {
  const run = spawnSync(process.execPath, [script, "hook", ...args], { env: { ...sandbox.env, ...env }, input });
  expect([run.status, run.error]).toEqual([0, undefined]);
  expect(run.stdout.toString()).toEqual(shown ? expect.stringMatching(/^{"systemMessage":"Tracelet: .*"}$/) : "");
  return existsSync(log) ? readFileSync(log, "utf8") : "";
}

function withoutModule() {
  const folder = sandbox.folder();
  copyFileSync(bin, folder.path("tracelet.mjs"));
  return { script: folder.path("tracelet.mjs"), module: folder.path("tracelet.wasm") };
}

test.each([
  ["no payload", ["claude"], "", "not valid JSON"],
  ["null", ["codex"], "null", "needs hook_event_name"],
  ["no agent", [], payload(), "needs an agent"],
  ["an unknown agent and flag", ["doctor", "--json"], payload(), "needs an agent"],
  ["a payload past the limit", ["codex"], " ".repeat(65 << 20), "longer than 64 MiB"],
])("%s is logged by either build, and the agent goes on", (_, args, input, problem) => {
  for (const TRACELET_NATIVE of ["1", "0"]) {
    rmSync(log, { force: true });
    expect(hook(bin, args, input, { TRACELET_NATIVE })).toContain(problem);
  }
});

test("a missing git is logged, and doctor shows it", () => {
  const empty = sandbox.folder();
  expect(hook(bin, ["codex"], payload(), { PATH: empty.dir }, true)).toContain("git");
  const env = { ...sandbox.env, PATH: empty.dir };
  const { checks } = JSON.parse(spawnSync(process.execPath, [bin, "doctor", "--json"], { env }).stdout.toString());
  expect(checks.at(-1)).toMatchObject({ name: "Hook problems", detail: expect.stringContaining("UserPromptSubmit") });
});

test("outside a repository, only the state folder is written", () => {
  const [state, folder] = [sandbox.folder(), sandbox.folder()];
  hook(bin, ["claude"], payload({ cwd: folder.dir }), { XDG_STATE_HOME: state.dir });
  expect([readdirSync(state.path("tracelet")), readdirSync(folder.dir)]).toEqual([["held", "hooks"], []]);
});

test("a module that does not load is shown to the user once in a session", () => {
  const { script } = withoutModule();
  const input = payload({ permission_mode: "default" });
  hook(script, ["claude"], input, {}, true);
  expect(hook(script, ["claude"], input).match(/tracelet\.wasm/g)).toHaveLength(1);
});

test("only a tool that may write needs the module", () => {
  const { script } = withoutModule();
  const call = (tool_name: string) => payload({ hook_event_name: "PreToolUse", tool_name });
  expect(hook(script, ["claude"], call("Read"))).toBe("");
  expect(hook(script, ["codex"], call("view_image"))).toBe("");
  expect(hook(script, ["claude-code"], call("Edit"))).toContain("tracelet.wasm");
});

test.each(AGENTS.filter(({ setup, tools }) => setup && tools[0].readOnly.length > 0))(
  "$names.0 knows which of Tracelet's own tools only read",
  ({ tools: [{ readOnly }] }) => {
    const own = TOOLS.filter(({ writes }) => !writes).map(({ name }) => name);
    expect(readOnly.flatMap((name) => /tracelet_[a-z_]+$/.exec(name.replace(/tracelet[-_]+/, "")) ?? [])).toEqual(own);
  },
);

test("a module that traps is logged", () => {
  const { script, module } = withoutModule();
  // One function, exported as _initialize, whose body is `unreachable`.
  const name = Buffer.from("_initialize").toString("hex");
  writeFileSync(module, Buffer.from(`0061736d0100000001040160000003020100070f010b${name}00000a05010300000b`, "hex"));
  expect(hook(script, ["codex"], payload())).toContain("the core stopped: unreachable");
});

test.skipIf(process.platform === "win32")("a deleted folder and an unusable log stop nothing", () => {
  const [gone, other] = [sandbox.folder(), sandbox.repository()];
  symlinkSync("loop", other.path("loop"));
  const { status, stdout } = spawnSync(
    "sh",
    ["-c", 'rmdir "$PWD"; exec "$@"', "sh", process.execPath, bin, "hook", "codex"],
    {
      cwd: gone.dir,
      env: { ...sandbox.env, XDG_STATE_HOME: other.path("loop") },
      input: payload({ cwd: other.dir }),
      encoding: "utf8",
    },
  );
  expect([status, stdout, existsSync(other.path(".git/tracelet/sessions"))]).toEqual([0, "", true]);
});

test.skipIf(process.platform === "win32")("the script in docs/agents.md traces another agent", () => {
  const [, script] = /```js\n(.*?)```/s.exec(readFileSync(join(projectRoot, "docs", "agents.md"), "utf8"));
  const tools = sandbox.folder({
    "traced.mjs": script,
    "my-agent": '#!/bin/sh\necho Hello > hi.txt; echo "Did: $2"\n',
  });
  chmodSync(tools.path("my-agent"), 0o755);
  symlinkSync(bin, tools.path("tracelet"));
  const work = sandbox.repository();
  const env = { ...sandbox.env, PATH: `${tools.dir}:${sandbox.env.PATH}` };
  const args = [tools.path("traced.mjs"), 'Add a "greeting"', "my-agent", "--yes"];
  expect(spawnSync(process.execPath, args, { cwd: work.dir, env }).status).toBe(0);
  const [id] = JSON.parse(work.tracelet("blame", "--json", "hi.txt")).ranges[0].tasklets;
  expect(JSON.parse(work.tracelet("show", "--json", id))).toMatchObject({
    tool: "my-agent",
    prompts: [{ text: 'Add a "greeting"', reply: 'Did: Add a "greeting"' }],
  });
});
