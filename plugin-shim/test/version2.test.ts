// What only OpenCode 2 does.

import { chmodSync, existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { openCodeCommand } from "../../scripts/testing/opencode.ts";
import { serveOpenCode } from "../../scripts/testing/opencode-server.ts";
import { until } from "../../scripts/testing/sandbox.ts";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { findProgram } from "../../wasm/js/programs.ts";
import { gate, problems, texts, traces, useOpenCode, useSetup, writes } from "./harness.ts";

const start = useOpenCode(2);
const setup = useSetup(2);
const BY_HAND = "Typed by a person\n";

test("a queued prompt waits for the end of the turn, and one that is taken back was never said", async () => {
  const { ask, model, session, repo, quit, log } = await start();
  const pause = gate(repo);
  const turn = ask("First in line", [{ tools: [tool.bash(pause.command)] }, writes("a.txt"), { text: "One." }]);
  await pause.reached();
  model.script("Second in line", [writes("b.txt"), { text: "Two." }]);
  const regretted = await session.call("prompt", { text: "Taken back", delivery: "queue" });
  await session.call("prompt", { text: "Second in line", delivery: "queue" });
  await session.call(`inbox/${regretted.id}`, undefined, "DELETE");
  pause.open();
  await turn;
  await quit();

  expect(log()).toMatchObject([
    { files: ["a.txt"], prompts: [{ text: "First in line", reply: "One." }] },
    { files: ["b.txt"], prompts: [{ text: "Second in line", reply: "Two." }] },
  ]);
});

test("a background command claims nothing of a person's, and the work that its end sets off stays with its prompt", async () => {
  const { ask, session, repo, quit, log } = await start();
  const pause = gate(repo);
  const steps = [{ tools: [tool.bash(pause.command, { background: true })] }, { text: "Started." }];
  await ask("Run it behind", [...steps, { tools: [tool.bash("echo Woken up > a.txt")] }, { text: "It ended." }]);
  repo.write({ "mine.txt": BY_HAND });
  pause.open();
  await until("the turn to go on", () => existsSync(repo.path("a.txt")));
  await session.idle();
  await quit();

  expect(log()).toMatchObject([
    { files: ["a.txt"], prompts: [{ text: "Run it behind", reply: "Started.\n\nIt ended." }] },
  ]);
});

test("a subagent in the background works for the prompt that started it", async () => {
  const { ask, model, session, quit, log, blame } = await start();
  let release: (value?: unknown) => void;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const { v2 } = tool.task("Slow errand");
  model.script("Slow errand", [() => released.then(() => writes("a.txt")), { text: "A report." }]);
  await ask("Send it off", [{ tools: [{ ...v2, args: { ...v2.args, background: true } }] }, { text: "Sent." }]);
  await ask("Meanwhile", [writes("b.txt"), { text: "Done." }]);
  release();
  await until("its report", async () => (await session.stored()).includes("A report."));
  await session.idle();
  await quit();

  expect(log().map(texts).sort()).toEqual([["Meanwhile"], ["Send it off"]]);
  expect([blame("a.txt"), blame("b.txt")]).toEqual([["Send it off"], ["Meanwhile"]]);
});

test("a script's calls are traced one by one and side by side, and the time between them is not", async () => {
  const command = [process.execPath, fileURLToPath(new URL("mcp-server.js", import.meta.url))];
  const { ask, model, repo, quit, log, blame } = await start({
    config: { mcp: { notes: { type: "local", command } } },
  });
  // The script has no timer, so it waits for a request to the model, which a person's edit answers.
  model.withoutTools = () => {
    repo.write({ "mine.txt": BY_HAND });
    return { text: "Go on" };
  };
  const save = (text) => `tools.notes.save({ text: "${text}\\n" })`;
  const code = `await Promise.all([${save("The first note")}, ${save("Another remark")}]);
    await fetch("${model.url}/v1/chat/completions", { method: "POST", body: '{"messages":[]}' });
    await ${save("A last word")};`;
  await ask("Script it", [{ tools: [{ name: "execute", args: { code } }] }]);
  await quit();

  expect(repo.read("mine.txt")).toBe(BY_HAND);
  expect(log()).toMatchObject([{ files: ["notes.txt"] }]);
  expect(blame("notes.txt")).toEqual(Array(3).fill("Script it"));
});

test("a slash command is recorded as expanded, also when it runs as a subagent", async () => {
  const command = {
    draft: { template: "Write a draft of $ARGUMENTS" },
    errand: { template: "Go and see to $ARGUMENTS", subtask: true },
  };
  const { model, session, quit, log } = await start({ config: { command } });
  model.script("Write a draft", [writes("a.txt")]);
  await session.command("draft", "the intro");
  model.script("Go and see", [writes("b.txt"), { text: "A report." }, { text: "It is seen to." }]);
  await session.command("errand", "the index");
  await until("the reply", async () => (await session.stored()).includes("It is seen to."));
  await session.idle();
  await quit();

  expect(log()).toMatchObject([
    { files: ["a.txt"], prompts: [{ text: "Write a draft of the intro" }] },
    {
      files: ["b.txt"],
      session_id: session.id,
      prompts: [{ text: "Go and see to the index", reply: "It is seen to." }],
    },
  ]);
});

test("a turn goes on being traced after a reload of the plugin, and after its session has moved", async () => {
  const { ask, session, sandbox, server, quit, log } = await start();
  const other = sandbox.repository();
  const reloading = () => server.reload().then(() => ({ tools: [tool.read("a.txt")] }));
  const moving = () => session.call("move", { directory: other.dir }).then(() => ({ tools: [tool.read("a.txt")] }));
  await ask("A long way", [writes("a.txt"), reloading, writes("b.txt"), moving, writes("c.txt")]);
  await Promise.all([quit(), server.close(other.dir)]);

  expect([...log(), ...traces(other).log()]).toMatchObject([
    { files: ["a.txt", "b.txt"], prompts: [{ text: "A long way" }] },
    { files: ["c.txt"], prompts: [{ text: "A long way" }] },
  ]);
});

test("the shared service keeps two projects apart, whatever its first client's environment", async () => {
  const [first, second, plain] = [setup.sandbox.repository(), setup.sandbox.repository(), setup.sandbox.folder()];
  onTestFinished(() => openCodeCommand(setup, setup.sandbox.root, ["service", "stop"]));
  const run = (repo, text, steps, env = {}) => {
    setup.model.script(text, steps);
    return openCodeCommand({ ...setup, env }, repo.dir, ["run", text]);
  };
  const pause = gate(first);
  const slow = [{ tools: [tool.bash(`${pause.command}; echo From the first > a.txt`)] }, { text: "One." }];
  const running = run(first, "In the first", slow, { GIT_DIR: first.path(".git") });
  await pause.reached();
  await run(second, "In the second", [writes("b.txt"), { tools: [tool.bash("echo More > c.txt")] }, { text: "Two." }]);
  await run(plain, "In no repository", [writes("d.txt")]);
  pause.open();
  await running;
  await openCodeCommand(setup, setup.sandbox.root, ["service", "stop"]);

  expect([...traces(first).log(), ...traces(second).log()]).toMatchObject([
    { files: ["a.txt"], tokens: { input: 2000 }, prompts: [{ text: "In the first", reply: "One." }] },
    { files: ["b.txt", "c.txt"], tokens: { input: 3000 }, prompts: [{ text: "In the second", reply: "Two." }] },
  ]);
  expect(problems(setup.sandbox)).toEqual([]);
});

test("a scan that hangs after a permission prompt stalls no other project, and claims nothing", async () => {
  const [stuck, other] = [
    setup.sandbox.repository({ "opencode.json": '{"permission":{"bash":"ask"}}' }),
    setup.sandbox.repository(),
  ];
  const hang = 'case "$*" in *" status "*) while [ -e .git/hang ]; do touch .git/hanging; sleep 0.05; done; esac';
  const bin = setup.sandbox.folder({
    git: `#!/bin/sh\n[ "$GIT_LITERAL_PATHSPECS" ] && ${hang}\nexec ${findProgram("git")} "$@"\n`,
  });
  chmodSync(bin.path("git"), 0o755);
  const server = await serveOpenCode({ ...setup, env: { PATH: `${bin.dir}:${setup.sandbox.env.PATH}` } });
  onTestFinished(() => server.stop());
  const [asking, working] = [await server.session(stuck.dir), await server.session(other.dir)];
  setup.model.script("Ask first", [{ tools: [tool.bash("echo By the agent >> a.txt")] }]);
  const turn = asking.prompt("Ask first");
  await asking.asked("permission");
  stuck.write({ "a.txt": BY_HAND, ".git/hang": "" });
  await asking.permit("once");
  await until("the scan to hang", () => existsSync(stuck.path(".git/hanging")));

  setup.model.script("Carry on", [writes("b.txt")]);
  await Promise.all([turn, working.prompt("Carry on")]);
  expect(traces(other).blame("b.txt")).toEqual(["Carry on"]);
  stuck.run(["rm", ".git/hang"]);
  await server.close(stuck.dir);
  expect(traces(stuck).blame("a.txt")).toEqual([null, null]);
  expect(problems(setup.sandbox)).toEqual([expect.stringContaining("the agent went on without it")]);
});
