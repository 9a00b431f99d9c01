// What is particular to Claude Code and Codex, with their default models. What all agents share is in conformance.test.ts.

import { appendFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, beforeEach, expect, test } from "vitest";
import { ClaudeCode, claudeCodeBinary } from "../../../scripts/testing/claude-code.ts";
import { applyPatch, Codex, codexBinary, inScript } from "../../../scripts/testing/codex.ts";
import { loopbackOnly } from "../../../scripts/testing/json-lines.ts";
import { runOpenCode } from "../../../scripts/testing/opencode.ts";
import { Folder, projectRoot, Sandbox, until } from "../../../scripts/testing/sandbox.ts";
import { ScriptedModel, tool } from "../../../scripts/testing/scripted-model.ts";
import { problemLog } from "../../hosts/problems.ts";
import { AGENTS } from "../../js/agents.ts";
import { findProgram } from "../setup/programs.ts";
import { owners as ownersOf, tasklets as taskletsOf } from "./stage.ts";

let sandbox: Sandbox;
let model: ScriptedModel;
let repo: Folder;
let bin: Folder;
/** Runs a copy of the command from a path that a shell would misread, where it cannot find the user's `code`. */
let setUp: (command: string) => string;

beforeEach(async () => {
  sandbox = new Sandbox();
  model = await ScriptedModel.start();
  repo = sandbox.repository({
    "app.py": "first = 1\n\nmiddle = 2\n\nlast = 3\n",
    "lib/old.py": "kept_from_the_start = 1\n",
  });
  const copy = join(sandbox.root, `it's "my" $HOME é`, "tracelet");
  for (const name of ["package.json", "dist"]) cpSync(join(projectRoot, name), join(copy, name), { recursive: true });
  for (const name of [".claude", ".codex"]) mkdirSync(join(sandbox.home, name));
  bin = sandbox.folder();
  symlinkSync(findProgram("git", process.env), bin.path("git"));
  const place = new Folder(repo.dir, { ...sandbox.env, ...loopbackOnly(model), PATH: bin.dir });
  setUp = (command) => place.run([process.execPath, join(copy, "dist", "tracelet.js"), command]);
});

afterEach(async () => {
  const log = problemLog(sandbox.env);
  const problems = existsSync(log) ? readFileSync(log, "utf8") : "";
  await model.stop();
  sandbox.remove();
  expect(problems).toBe("");
});

const call = (name: string, args: object, namespace?: string) => ({ tools: [{ name, args, namespace }] });
const write = (path: string, content: string) => call("Write", { file_path: repo.path(path), content });
const read = (path: string) => call("Read", { file_path: repo.path(path) });
const edit = (path: string, old_string: string, new_string: string) =>
  call("Edit", { file_path: repo.path(path), old_string, new_string });
const patch = (...lines: string[]) => ({ tools: [applyPatch(...lines)] });
const exec = (cmd: string, more = {}) => call("exec_command", { cmd, ...more });
/** Codex's default model calls those two from a script. */
const script = (...lines: string[]) => ({ tools: [{ name: "exec", args: lines.join(";\n") }] });
const inner = ({ tools }) => inScript(tools[0]);
const inTurn = (...steps) => script(...steps.map((step) => `await ${inner(step)}.catch(text)`));
/** The number in Codex's latest result that follows some words. */
const numberAfter = (words: string) =>
  new RegExp(`${words}(\\d+)`).exec(JSON.stringify(model.requests.at(-1).input.findLast(({ output }) => output)))[1];
const tasklets = () => taskletsOf(repo);
const owners = (...paths: string[]) => ownersOf(repo, ...paths);

/** A person edits while a permission prompt is open, and takes a moment to return to it. */
async function editMeanwhile(change: () => void) {
  change();
  await sleep(1500);
}

async function trustedCodex() {
  const codex = await Codex.start(sandbox, model, repo.dir);
  await codex.trustHooks();
  return codex;
}

test("one repository, edited in turn by OpenCode, Claude Code, Codex and a person", async () => {
  expect(setUp("install")).toContain("enter /hooks");
  model.script("Name the first", [{ tools: [tool.edit(repo.path("app.py"), "first = 1", "opening = 'opencode'")] }]);
  await runOpenCode({ version: 2, sandbox, model, config: { plugin: undefined } }, repo.dir, ["Name the first"]);

  model.script("Name the middle", [read("app.py"), edit("app.py", "middle = 2", "centre = 'claude'")]);
  const claude = new ClaudeCode(sandbox, model, repo.dir, "--permission-mode=acceptEdits");
  await claude.prompt("Name the middle");
  repo.commit("Name two");

  const codex = await Codex.start(sandbox, model, repo.dir);
  expect(new Set((await codex.hooks()).map(({ trustStatus }) => trustStatus))).toEqual(new Set(["untrusted"]));
  symlinkSync(codexBinary(), bin.path("codex"));
  symlinkSync(claudeCodeBinary(), bin.path("claude"));
  expect(() => setUp("status")).toThrow(
    expect.objectContaining({ stdout: expect.stringMatching(/^Codex is not being recorded.*untrusted/) }),
  );
  await codex.trustHooks();
  expect(setUp("doctor")).toMatch(
    /^ok +Claude Code +2\.1\.\d+,.*\nok +Claude Code hooks.*\n +last recorded.*\nok +Codex +0\.\d+.*\nwarning +Codex hooks.*Codex says that it runs them\n +never recorded/m,
  );
  await codex.open();
  model.script("Name the last", [inTurn(patch("*** Update File: app.py", "@@", "-last = 3", "+closing = 'codex'"))]);
  await codex.prompt("Name the last");

  appendFileSync(repo.path("app.py"), "by_hand = True\n");
  model.script("Add a title", [read("app.py"), edit("app.py", "opening", "# The title\nopening")]);
  await claude.prompt("Add a title");
  await Promise.all([claude.end(), codex.end()]);

  const expected = {
    "# The title": "claude-code: Add a title",
    "opening = 'opencode'": "opencode: Name the first",
    "centre = 'claude'": "claude-code: Name the middle",
    "closing = 'codex'": "codex: Name the last",
    "by_hand = True": "",
  };
  expect(owners("app.py")).toEqual(expected);
  repo.commit("Name the rest");
  expect(owners("app.py")).toEqual(expected);

  setUp("uninstall");
  const after = await Codex.start(sandbox, model, repo.dir);
  expect(await after.hooks()).toEqual([]);
  await after.end();
});

test("Claude Code: a subagent that outlasts its turn, a background command and an interrupt", async () => {
  setUp("install");
  const claude = new ClaudeCode(sandbox, model, repo.dir, "--permission-mode=acceptEdits", "--allowedTools=Bash");
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const delegation = { description: "Help", prompt: "Be the helper", subagent_type: "general-purpose" };
  model.script("Delegate it", [call("Agent", { ...delegation, run_in_background: true }), { text: "Started." }]);
  model.script("Be the helper", [() => released.then(() => write("helper.py", "helped = 1\n")), { text: "Report" }]);
  await claude.prompt("Delegate it");

  model.script("Keep going", [
    call("Bash", { command: "cd lib && echo 'moved = 1' > here.py" }),
    call("Bash", { command: 'until [ -e "$HOME/stop" ]; do sleep 0.1; done', run_in_background: true }),
    { text: "Waiting." },
  ]);
  await claude.prompt("Keep going");
  repo.write({ "mine.py": "during_background = 1\n" });
  model.script("<task-notification>", [write("notified.py", "notified = 1\n")]);
  release();
  await claude.turnEnded();

  model.script("Run long", [call("Bash", { command: "echo 'begun = 1' > ../begun.py; sleep 60" })]);
  const turn = claude.prompt("Run long");
  await until("the command", () => existsSync(repo.path("begun.py")));
  claude.interrupt();
  await turn;
  await sleep(300);
  repo.write({ "later.py": "after_interrupt = 1\n" });
  await claude.prompt("Never mind");
  appendFileSync(join(sandbox.home, "stop"), "");
  await claude.end();

  expect(owners("helper.py", "lib/here.py", "mine.py", "notified.py", "begun.py", "later.py")).toEqual({
    "helped = 1": "claude-code: Delegate it",
    "moved = 1": "claude-code: Keep going",
    "during_background = 1": "",
    "notified = 1": "claude-code: Keep going",
    "begun = 1": "claude-code: Run long",
    "after_interrupt = 1": "",
  });
  const delegated = tasklets().find(({ title }) => title === "Delegate it");
  expect(delegated.prompts).toMatchObject([{ reply: "Started.", tokens: { input: 4000 } }]);
});

test("a call that was stopped in Claude Code does not hold back Codex", async () => {
  setUp("install");
  const claude = new ClaudeCode(sandbox, model, repo.dir, "--permission-mode=default");
  model.script("Try it", [call("Bash", { command: "echo 'never = 1' > tried.py" })]);
  const turn = claude.prompt("Try it");
  await claude.asked();
  claude.interrupt();
  await turn;

  const codex = await trustedCodex();
  await codex.open();
  model.script("Do it instead", [inTurn(exec("echo 'instead = 1' > tried.py"))]);
  await codex.prompt("Do it instead");
  await Promise.all([claude.end(), codex.end()]);
  expect(owners("tried.py")).toEqual({ "instead = 1": "codex: Do it instead" });
});

test("Codex, direct calls: moves, a patch through the shell, long commands, a subagent and an interrupt", async () => {
  setUp("install");
  const codex = await trustedCodex();
  await codex.open({ model: "gpt-5.5" });
  const byShell =
    "cd lib && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: shell.py\n+piped = 1\n*** End Patch\nEOF";
  model.script("Do much", [
    patch("*** Update File: lib/old.py", "*** Move to: lib/new.py", "@@", " kept_from_the_start = 1", "+moved = 1"),
    exec(byShell),
    exec("sleep 1.5; echo 'awaited = 1' > awaited.py", { yield_time_ms: 250 }),
    () => call("write_stdin", { session_id: Number(numberAfter("session ID ")), chars: "", yield_time_ms: 30_000 }),
    exec("sleep 60", { yield_time_ms: 250 }),
    async () => {
      await sleep(300);
      repo.write({ "mine.py": "during_background = 1\n" });
      return call("spawn_agent", { message: "Be the helper" }, "multi_agent_v1");
    },
    () => {
      const { output } = model.requests.findLast(({ input }) => input.at(-1).output?.includes("agent_id")).input.at(-1);
      return call("wait_agent", { targets: [JSON.parse(output).agent_id] }, "multi_agent_v1");
    },
    { text: "Done." },
  ]);
  model.script("Be the helper", [
    patch("*** Add File: helper.py", "+helped = 1"),
    () =>
      editMeanwhile(() => appendFileSync(repo.path("mine.py"), "during_wait = 1\n")).then(() => ({ text: "Report" })),
  ]);
  await codex.prompt("Do much");

  model.script("Run long", [exec("echo 'begun = 1' > begun.py; sleep 60")]);
  const turn = codex.prompt("Run long");
  await until("the command", () => existsSync(repo.path("begun.py")));
  await codex.interrupt();
  await turn;
  repo.write({ "later.py": "after_interrupt = 1\n" });
  await codex.end();

  expect(owners("lib/new.py", "lib/shell.py", "awaited.py", "mine.py", "helper.py", "begun.py", "later.py")).toEqual({
    "kept_from_the_start = 1": "",
    "moved = 1": "codex: Do much",
    "piped = 1": "codex: Do much",
    "awaited = 1": "codex: Do much",
    "during_background = 1": "",
    "during_wait = 1": "",
    "helped = 1": "codex: Do much",
    "begun = 1": "codex: Run long",
    "after_interrupt = 1": "",
  });
  expect(tasklets()[0].prompts).toMatchObject([{ text: "Do much", reply: "Done." }]);
  expect(tasklets()[0].prompts[0].commands).toMatchObject([
    { text: "sleep 1.5; echo 'awaited = 1' > awaited.py", exit_code: 0, stale: true },
    { text: "sleep 60", stale: true },
  ]);
});

test("Codex, code mode: calls in turn and in parallel, a script that yields, background commands and an interrupt", async () => {
  setUp("install");
  const codex = await trustedCodex();
  await codex.open();
  const serve = exec(`echo 'served = 1' > served.py; until [ -e "$HOME/stop" ]; do sleep 0.1; done`, {
    yield_time_ms: 1000,
  });
  const parallel = [exec("sleep 0.3; echo 'left = 1' > left.py"), exec("echo 'right = 1' > right.py")];
  model.script("Do much", [
    script(`await Promise.all([${parallel.map(inner)}])`),
    script(
      '// @exec: {"yield_time_ms": 100}\n',
      `await ${inner(exec("sleep 1; echo 'awaited = 1' > awaited.py"))}`,
      `await ${inner(patch("*** Add File: patched.py", "+patched = 1"))}`,
    ),
    () => call("wait", { cell_id: numberAfter("cell ID "), yield_time_ms: 60_000 }),
    inTurn(serve),
    async () => {
      await sleep(300);
      repo.write({ "mine.py": "during_background = 1\n" });
      return inTurn(exec('touch "$HOME/stop"; sleep 0.5'));
    },
  ]);
  await codex.prompt("Do much");

  model.script("Run long", [inTurn(exec("echo 'begun = 1' > begun.py; sleep 60"))]);
  const turn = codex.prompt("Run long");
  await until("the command", () => existsSync(repo.path("begun.py")));
  await codex.interrupt();
  await turn;
  repo.write({ "later.py": "after_interrupt = 1\n" });
  await codex.end();

  const files = ["left", "right", "awaited", "patched", "served", "mine", "begun", "later"];
  expect(owners(...files.map((name) => `${name}.py`))).toEqual({
    "left = 1": "codex: Do much",
    "right = 1": "codex: Do much",
    "awaited = 1": "codex: Do much",
    "patched = 1": "codex: Do much",
    "served = 1": "codex: Do much",
    "during_background = 1": "",
    "begun = 1": "codex: Run long",
    "after_interrupt = 1": "",
  });
});

test("Codex, code mode: a person edits while a script goes on", async () => {
  setUp("install");
  const codex = await trustedCodex();
  await codex.open();
  const pause = "await new Promise((resolve) => setTimeout(resolve, 2000))";
  model.script("Fail", [
    // No hook and no line of the transcript tells that this patch has failed.
    script(`await ${inner(patch("*** Update File: app.py", "@@", "-absent = 0", "+never = 1"))}.catch(text)`, pause),
    inTurn(patch("*** Add File: other.py", "+other = 1")),
  ]);
  let turn = codex.prompt("Fail");
  await until("the patch's window", () =>
    readdirSync(repo.path(".git"), { recursive: true }).some((name) => /windows.main-/.test(name)),
  );
  appendFileSync(repo.path("app.py"), "after_failure = 1\n");
  await turn;

  const serve = `echo 'served = 1' > served.py; until [ -e "$HOME/stop" ]; do sleep 0.1; done`;
  model.script("Serve", [inTurn(exec(serve, { yield_time_ms: 1500 }), exec('touch "$HOME/stop"; sleep 0.5'))]);
  turn = codex.prompt("Serve", "default", "untrusted");
  (await codex.asked())({ decision: "accept" });
  const answer = await codex.asked();
  await sleep(300);
  await editMeanwhile(() => repo.write({ "mine.py": "during_prompt = 1\n" }));
  answer({ decision: "accept" });
  await turn;
  await codex.end();

  expect(owners("app.py", "other.py", "served.py", "mine.py")).toMatchObject({
    "after_failure = 1": "",
    "other = 1": "codex: Fail",
    "served = 1": "codex: Serve",
    "during_prompt = 1": "",
  });
});

test("Codex, code mode: a person edits while it sleeps or waits for a subagent, which is then given more work", async () => {
  setUp("install");
  const codex = await trustedCodex();
  await codex.open();
  const team = (name: string, args = {}) => call(name, args, "collaboration");
  /** A subagent's task is no user's message, so the two agents' requests are told apart by who got the last task. */
  const together = (parent: object[], helper: object[]) =>
    [...parent, ...helper].map(() => () => {
      const helping = model.requests.at(-1).input.some(({ recipient }) => recipient === "/root/helper");
      const step = (helping ? helper : parent).shift();
      return typeof step === "function" ? step() : step;
    });
  const person = (name: string) => appendFileSync(repo.path("mine.py"), `${name} = 1\n`);
  const nap = () => {
    setTimeout(() => person("during_sleep"), 1500);
    return call("sleep", { duration_ms: 2000 }, "clock");
  };
  model.script(
    "Delegate",
    together(
      [nap, team("spawn_agent", { task_name: "helper", message: "Help" }), team("wait_agent"), { text: "Done." }],
      [
        inTurn(patch("*** Add File: helper.py", "+helped = 1")),
        () => editMeanwhile(() => person("during_wait")).then(() => ({ text: "Report" })),
      ],
    ),
  );
  await codex.prompt("Delegate");
  const questions = [{ title: "Is that all?", options: ["Yes"] }];
  model.script(
    "Delegate",
    together(
      [
        team("followup_task", { target: "helper", message: "More" }),
        team("wait_agent"),
        call("request_user_input_async", { questions }),
        {},
      ],
      [inTurn(exec("echo 'again = 1' > again.py")), { text: "Report" }],
    ),
  );
  await codex.prompt("Delegate again");
  await codex.end();

  expect(owners("mine.py", "helper.py", "again.py")).toEqual({
    "during_sleep = 1": "",
    "during_wait = 1": "",
    "helped = 1": "codex: Delegate",
    "again = 1": "codex: Delegate again",
  });
  expect(tasklets().flatMap(({ prompts }) => prompts)).toMatchObject([
    { reply: "Done.", tokens: { input: 6000 } },
    { reply: "Is that all?\n- Yes", tokens: { input: 6000 } },
  ]);
});

// A tool that is not known to only read gets a window on the whole work tree, and with it a person's edits.
test("of the tools that the agents offer by default, only those that can write get a window", async () => {
  const unlisted = (agent: string, offered: string[]) => {
    const { readOnly } = AGENTS.find(({ names }) => names.includes(agent)).tools[0];
    return offered
      .filter((name) => !readOnly.includes(name))
      .sort()
      .join(" ");
  };
  const claude = new ClaudeCode(sandbox, model, repo.dir);
  await claude.prompt("Hello");
  await claude.end();
  const { tools, messages } = model.requests.at(-1);
  const deferred = /before calling them:((?:\\n\w+)+)/.exec(JSON.stringify(messages))[1].split("\\n").slice(1);
  // Of these, the question and the plan are recorded without a window, and the placeholder cannot be called.
  expect(unlisted("claude-code", [...tools.map(({ name }) => name), ...deferred])).toBe(
    "AskUserQuestion Bash DeferredToolPlaceholder Edit EnterWorktree ExitPlanMode ExitWorktree Monitor NotebookEdit Write",
  );

  const codex = await Codex.start(sandbox, model, repo.dir);
  await codex.open();
  model.script("List", [script('text("<" + ALL_TOOLS.map(({ name }) => name) + ">")')]);
  await codex.prompt("List");
  await codex.end();
  const { input } = model.requests.at(-1);
  const nested = /<(.*)>/.exec(JSON.stringify(input.at(-1)))[1].split(",");
  const direct = input[0].tools.flatMap((group) => group.tools.map(({ name }) => `${group.name}__${name}`));
  // A hook joins the group to the name, except for these groups. Of the result, exec, wait and write_stdin fire no hook.
  const asInHooks = (name: string) => name.replace(/^(functions|goals|message_user)__|__/, "");
  expect(unlisted("codex", [...direct, ...nested].map(asInHooks))).toBe(
    "apply_patch exec exec_command request_user_input wait write_stdin",
  );
});

test("both agents are traced from above the repository, and Claude Code through the renaming of its folder", async () => {
  setUp("install");
  const above = dirname(repo.dir);
  const codex = await Codex.start(sandbox, model, above);
  await codex.trustHooks();
  await codex.open();
  model.script("From above", [inTurn(exec(`echo 'above = 1' > ${basename(repo.dir)}/above.py`))]);
  await codex.prompt("From above");
  await codex.end();

  for (const [dir, text, command] of [
    [above, "Also from above", `cd ${basename(repo.dir)} && echo 'too = 1' > too.py`],
    [repo.path("lib"), "Rename it", "cd .. && mv lib money && echo 'renamed = 1' > renamed.py"],
  ]) {
    model.script(text, [call("Bash", { command }), { text: "It is done." }]);
    const claude = new ClaudeCode(sandbox, model, dir, "--permission-mode=default");
    const turn = claude.prompt(text);
    (await claude.asked())("allow");
    await turn;
    await claude.end();
  }

  expect(owners("above.py", "too.py", "renamed.py")).toEqual({
    "above = 1": "codex: From above",
    "too = 1": "claude-code: Also from above",
    "renamed = 1": "claude-code: Rename it",
  });
  expect(tasklets().at(-1).prompts).toMatchObject([{ reply: "It is done." }]);
});

test("both agents show a failure to record once, and keep it from the model", async () => {
  setUp("install");
  repo.write({ ".git/tracelet": "A file in the store's place\n" });
  const [claude, codex] = [new ClaudeCode(sandbox, model, repo.dir), await trustedCodex()];
  await codex.open();
  for (const agent of [claude, codex]) {
    for (const text of ["Say hello", "Say goodbye"]) await agent.prompt(text);
    await agent.end();
    expect(
      agent.lines.unread.filter((message) => JSON.stringify(message).includes("cannot create the store")),
    ).toHaveLength(1);
  }
  expect(JSON.stringify(model.requests)).not.toContain("cannot create the store");
  rmSync(problemLog(sandbox.env));
});
