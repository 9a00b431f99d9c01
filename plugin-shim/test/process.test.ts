import { existsSync, readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { runOpenCode, VERSIONS } from "../../scripts/testing/opencode.ts";
import { serveOpenCode } from "../../scripts/testing/opencode-server.ts";
import { until } from "../../scripts/testing/sandbox.ts";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { CHANNEL } from "../src/v2/api.ts";
import { copyOfPlugin, problems, texts, traces, useSetup, writes } from "./harness.ts";

describe.each(VERSIONS)("OpenCode %i", (version) => {
  const setup = useSetup(version);

  /** Starts a server of its own with these plugins, and one more that notes each toast. */
  async function serve(plugins, env = {}) {
    const observer = setup.sandbox.folder({
      toasts: "",
      "index.js": `import { appendFileSync } from "node:fs";
      const note = (message) => appendFileSync(new URL("toasts", import.meta.url), JSON.stringify(message) + "\\n");
      const server = async () => ({ event: async ({ event }) => event.type === "tui.toast.show" && note(event.properties.message) });
      const setup = ({ rpc }) => rpc(${JSON.stringify(CHANNEL)}).events.on("notice", ({ data }) => note(data.message));
      export default { id: "observer", server, setup };`,
    });
    const plugin = [pathToFileURL(observer.dir).href, ...plugins];
    const server = await serveOpenCode({ ...setup, env, config: { plugin } });
    onTestFinished(() => server.stop());
    return { server, toasts: () => observer.read("toasts").split("\n").filter(Boolean).map(JSON.parse) };
  }

  test("opencode run loses nothing on exit, and its prompts are recorded as typed", async () => {
    const repo = setup.sandbox.repository();
    // The module starts late, so the whole plan turn is still queued when OpenCode begins to exit.
    const slow = copyOfPlugin(setup, "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 8000)");
    setup.model.script("Think about", [{ text: "A thought." }]);
    const args = ["--agent", "plan", 'Think about "quotes" first'];
    const plan = await runOpenCode({ ...setup, config: { plugin: [slow.entry] } }, repo.dir, args);
    setup.model.script("Now write", [writes("a.txt"), { text: "The last word." }]);
    const build = await runOpenCode(setup, repo.dir, [
      "--continue",
      "--agent",
      "build",
      ...(version === 1 ? ["Now", "write", "the file"] : ["Now write the file"]),
    ]);

    expect([plan.status, build.status]).toEqual([0, 0]);
    expect(plan.output + build.output).not.toContain("tracelet:");
    expect(traces(repo).log()).toMatchObject([
      {
        tokens: { input: 1000 * setup.model.requests.filter(({ tools }) => tools?.length).length },
        prompts: [
          { type: "plan", text: 'Think about "quotes" first', reply: "A thought." },
          { type: "build", text: "Now write the file", reply: "The last word." },
        ],
      },
    ]);
  });

  test("a broken module fails no prompt or tool, and is logged and shown once", async () => {
    const broken = copyOfPlugin(setup);
    broken.write({ "tracelet.wasm": "not a module" });
    const { server, toasts } = await serve([broken.entry]);
    const repo = setup.sandbox.repository();
    const session = await server.session(repo.dir);
    for (const path of ["a.txt", "b.txt"]) {
      setup.model.script(path, [writes(path), { tools: [tool.bash(`echo And more >> ${path}`)] }]);
      expect((await session.prompt(`Write ${path}`)).failed).toBe(false);
      expect(repo.read(path)).toBe(`The text of ${path}\nAnd more\n`);
    }
    await server.close(repo.dir);

    expect(toasts()).toEqual([expect.stringContaining("tracelet doctor")]);
    await until("the fault to be logged", () => problems(setup.sandbox).some((line) => line.includes("tracelet.wasm")));
  });

  test("opencode run reports a fault once, and still succeeds", async () => {
    const broken = copyOfPlugin(setup, 'throw new Error("no worker today")');
    const repo = setup.sandbox.repository();
    setup.model.script("Carry on", [writes("a.txt")]);
    const { status, output } = await runOpenCode({ ...setup, config: { plugin: [broken.entry] } }, repo.dir, [
      "Carry on",
    ]);

    expect(status).toBe(0);
    // Version 2 shows nothing of its server's, so there it is the next command that tells.
    expect(output.match(/tracelet: .*/g)).toEqual(version === 1 ? [expect.stringContaining("no worker today")] : null);
    expect(problems(setup.sandbox).at(-1)).toContain("no worker today");
    expect(repo.read("a.txt")).toBe("The text of a.txt\n");
  });

  test("a stuck module holds no tool, and claims nothing when it wakes", async () => {
    const stuck = copyOfPlugin(
      setup,
      `while (!require("node:fs").existsSync(__dirname + "/awake"))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)`,
    );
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

  test("loaded twice it records once, and a folder that is no repository gets no file", async () => {
    const mark = 'require("node:fs").appendFileSync(__dirname + "/../loads", "x")';
    const [first, second] = [copyOfPlugin(setup, mark), copyOfPlugin(setup, mark)];
    const { server, toasts } = await serve([first.entry, second.entry]);
    const folder = setup.sandbox.folder();
    const session = await server.session(folder.dir);
    setup.model.script("Before git", [writes("a.txt"), { text: "Untraced." }]);
    await session.prompt("Before git");
    expect(readdirSync(folder.dir)).toEqual(["a.txt"]);

    setup.model.script("After git", [{ tools: [tool.bash("git init")] }, writes("b.txt"), { text: "Said once." }]);
    await session.prompt("After git");
    await server.close(folder.dir);

    expect(readFileSync(first.path("../loads"), "utf8")).toBe("x");
    expect(toasts()).toEqual([]);
    expect(traces(folder).log()).toMatchObject([
      {
        files: ["b.txt"],
        tokens: { input: 5000 },
        prompts: [{ text: "Before git" }, { text: "After git", reply: "Said once." }],
      },
    ]);
  });

  test("started above two repositories, it traces each in its own", async () => {
    const above = setup.sandbox.folder();
    const [app, lib] = ["app", "lib"].map((name) => setup.sandbox.repository({}, above.path(name)));
    const steps = [
      writes("app/a.txt"),
      { tools: [tool.bash("cd lib && echo From the shell > b.txt")] },
      { text: "Both done." },
    ];
    setup.model.script("Change both", steps);
    await runOpenCode(setup, above.dir, ["Change both"]);

    const prompts = [{ text: "Change both", reply: "Both done." }];
    expect([...traces(app).log(), ...traces(lib).log()]).toMatchObject([
      { files: ["a.txt"], prompts },
      { files: ["b.txt"], prompts },
    ]);
  });

  test("recording goes on while one of the agent's tools is stuck", async () => {
    // The first worker is the recorder's. Any later one waits for the file "go".
    const slow = copyOfPlugin(
      setup,
      `const fs = require("node:fs"), at = (name) => __dirname + "/" + name;
    if (fs.existsSync(at("first"))) {
      fs.writeFileSync(at("stuck"), "");
      while (!fs.existsSync(at("go"))) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    }
    fs.writeFileSync(at("first"), "")`,
    );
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
});
