import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { OpenCode, pluginEntry, runOpenCode } from "../../scripts/testing/opencode.ts";
import { projectRoot, until } from "../../scripts/testing/sandbox.ts";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { faults, texts, traces, useSetup } from "./harness.ts";

const setup = useSetup();
const writes = (path) => ({ tools: [tool.write(path, `The text of ${path}\n`)] });

/** A copy of the built plugin, in which `worker` runs ahead of the real worker. */
function copyOfPlugin(worker = "") {
  const copy = setup.sandbox.folder({ "worker.cjs": `${worker}; require("./real-worker.cjs");` });
  const names = { "plugin.js": "plugin.js", "tracelet.wasm": "tracelet.wasm", "worker.cjs": "real-worker.cjs" };
  for (const [from, to] of Object.entries(names)) cpSync(join(projectRoot, "dist", from), copy.path(to));
  return Object.assign(copy, { entry: pathToFileURL(copy.path("plugin.js")).href });
}

/** Starts a server of its own with these plugins, and one more that notes each toast. */
async function serve(plugins, env = {}) {
  const observer = setup.sandbox.folder({
    toasts: "",
    "observer.js": `import { appendFileSync } from "node:fs";
      export default { id: "observer", server: async () => ({ event: async ({ event }) => {
        if (event.type !== "tui.toast.show") return;
        appendFileSync(new URL("toasts", import.meta.url), JSON.stringify(event.properties.message) + "\\n");
      } }) };`,
  });
  const plugin = [...plugins, pathToFileURL(observer.path("observer.js")).href];
  const server = await OpenCode.start({ ...setup, env, config: { plugin } });
  onTestFinished(() => server.stop());
  return { server, toasts: () => observer.read("toasts").split("\n").filter(Boolean).map(JSON.parse) };
}

test("opencode run loses nothing on exit, and its prompts are recorded as typed", async () => {
  const repo = setup.sandbox.repository();
  // The module starts late, so the whole plan turn is still queued when OpenCode begins to exit.
  const slow = copyOfPlugin("Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 8000)");
  setup.model.script("Think about", [{ text: "A thought." }]);
  const args = ["--agent", "plan", 'Think about "quotes" first'];
  const plan = await runOpenCode({ ...setup, config: { plugin: [slow.entry] } }, repo.dir, args);
  setup.model.script("Now write", [writes("a.txt"), { text: "The last word." }]);
  const build = await runOpenCode(setup, repo.dir, ["--continue", "Now", "write", "the file"]);

  expect([plan.status, build.status]).toEqual([0, 0]);
  expect(plan.output + build.output).not.toContain("tracelet:");
  expect(traces(repo).log()).toMatchObject([
    {
      tokens: { input: 3000 },
      prompts: [
        { type: "plan", text: 'Think about "quotes" first', reply: "A thought." },
        { type: "build", text: "Now write the file", reply: "The last word." },
      ],
    },
  ]);
});

test("a broken module fails no prompt or tool, and is logged and shown once", async () => {
  const broken = copyOfPlugin();
  broken.write({ "tracelet.wasm": "not a module" });
  const { server, toasts } = await serve([broken.entry]);
  const repo = setup.sandbox.repository();
  const session = await server.session(repo.dir);
  for (const path of ["a.txt", "b.txt"]) {
    setup.model.script(path, [writes(path), { tools: [tool.bash(`echo And more >> ${path}`)] }]);
    expect((await session.prompt(`Write ${path}`)).info.error).toBeUndefined();
    expect(repo.read(path)).toBe(`The text of ${path}\nAnd more\n`);
  }
  await server.close(repo.dir);

  expect(toasts()).toEqual([expect.stringContaining("tracelet doctor")]);
  await until("the fault to be logged", () => faults(setup.sandbox).some((line) => line.includes("tracelet.wasm")));
});

test("opencode run reports a fault once on stderr, and still succeeds", async () => {
  const broken = copyOfPlugin('throw new Error("no worker today")');
  const repo = setup.sandbox.repository();
  setup.model.script("Carry on", [writes("a.txt")]);
  const { status, output } = await runOpenCode({ ...setup, config: { plugin: [broken.entry] } }, repo.dir, [
    "Carry on",
  ]);

  expect(status).toBe(0);
  expect(output.match(/tracelet: .*/g)).toEqual([expect.stringContaining("no worker today")]);
  expect(repo.read("a.txt")).toBe("The text of a.txt\n");
});

test("a stuck module holds no tool, and claims nothing when it wakes", async () => {
  const stuck = copyOfPlugin(`while (!require("node:fs").existsSync(__dirname + "/awake"))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)`);
  const { server, toasts } = await serve([stuck.entry], { TRACELET_WAIT_MS: "3000" });
  const repo = setup.sandbox.repository();
  const session = await server.session(repo.dir);
  setup.model.script("While stuck", [{ tools: [tool.bash("echo Unseen > a.txt")] }, writes("b.txt")]);
  await session.prompt("While stuck");
  expect(repo.read("b.txt")).toBe("The text of b.txt\n");
  repo.write({ "mine.txt": "Typed by a person\n" });
  stuck.write({ awake: "" });

  // Tracing starts again by itself, once the module has caught up.
  let attempt = 0;
  const [tasklet] = await until("tracing to resume", async () => {
    setup.model.script("Once awake", [writes(`later-${attempt++}.txt`)]);
    await session.prompt("Once awake");
    const tasklets = traces(repo).log();
    return tasklets.length > 0 && tasklets;
  });
  expect(tasklet.files).toEqual([expect.stringMatching(/^later-/)]);
  expect(texts(tasklet)[0]).toBe("While stuck");
  expect(toasts()).toEqual([expect.stringContaining("TRACELET_WAIT_MS")]);
});

test("loaded twice it records once, and outside a repository it does nothing until there is one", async () => {
  const mark = 'require("node:fs").appendFileSync(__dirname + "/loads", "x")';
  const [first, second] = [copyOfPlugin(mark), copyOfPlugin(mark)];
  const { server, toasts } = await serve([first.entry, second.entry, pluginEntry]);
  const folder = setup.sandbox.folder();
  const session = await server.session(folder.dir);
  setup.model.script("Before git", [writes("a.txt"), { text: "Unrecorded." }]);
  await session.prompt("Before git");
  expect(readdirSync(folder.dir)).toEqual(["a.txt"]);
  expect(existsSync(first.path("loads"))).toBe(false);

  folder.git("init", "--quiet");
  setup.model.script("After git", [writes("b.txt"), { text: "Said once." }]);
  await session.prompt("After git");
  await server.close(folder.dir);

  expect([first.read("loads"), existsSync(second.path("loads"))]).toEqual(["x", false]);
  expect(toasts()).toEqual([]);
  expect(traces(folder).log()).toMatchObject([
    { files: ["b.txt"], tokens: { input: 2000 }, prompts: [{ text: "After git", reply: "Said once." }] },
  ]);
});

test("recording goes on while one of the agent's tools is stuck", async () => {
  // The first worker is the recorder's. Any later one waits for the file "go".
  const slow = copyOfPlugin(`const fs = require("node:fs"), at = (name) => __dirname + "/" + name;
    if (fs.existsSync(at("first"))) {
      fs.writeFileSync(at("stuck"), "");
      while (!fs.existsSync(at("go"))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    }
    fs.writeFileSync(at("first"), "")`);
  const { server, toasts } = await serve([slow.entry]);
  const repo = setup.sandbox.repository();
  const [asking, writing] = [await server.session(repo.dir), await server.session(repo.dir)];
  expect(existsSync(slow.path("first"))).toBe(false);
  setup.model.script("Look back", [writes("a.txt"), { tools: [{ name: "tracelet_search", args: {} }] }]);
  const asked = asking.prompt("Look back");
  await until("the tool to be stuck", () => existsSync(slow.path("stuck")));

  setup.model.script("Write meanwhile", [writes("b.txt")]);
  await writing.prompt("Write meanwhile");
  expect(traces(repo).blame("b.txt")).toEqual(["Write meanwhile"]);
  slow.write({ go: "" });
  await asked;
  expect(setup.model.requests.at(-1).messages.at(-1).content).toContain("Write meanwhile");
  expect(toasts()).toEqual([]);
});
