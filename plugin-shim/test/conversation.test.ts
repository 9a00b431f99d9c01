import { describe, expect, test } from "vitest";
import { VERSIONS } from "../../scripts/testing/opencode.ts";
import { until } from "../../scripts/testing/sandbox.ts";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { gate, texts, useOpenCode, writes } from "./harness.ts";

describe.each(VERSIONS)("OpenCode %i", (version) => {
  const start = useOpenCode(version, { OPENCODE_EXPERIMENTAL_PLAN_MODE: "1" });

  test("a tasklet has OpenCode's own ids, and the cost of every request", async () => {
    const { ask, model, session, quit, repo, log } = await start();
    const began = Date.now();
    const first = await ask("How to greet?", [{ text: "With a file." }], "plan");
    await ask("go ahead", [{ text: "Writing it.", ...writes("greeting.txt") }, { text: "Written." }]);
    await quit();
    const commit = repo.commit("Greet");

    const [tasklet, ...others] = log();
    // Version 2 may remind the model of plan mode in a request of its own.
    const requests = model.requests.length;
    expect(others).toEqual([]);
    expect(tasklet).toMatchObject({
      title: "Add greeting.txt",
      tool: "opencode",
      model: "scripted/demo",
      files: ["greeting.txt"],
      commits: [commit],
      tokens: { input: requests * 1000, output: requests * 100 },
      prompts: [
        { prompt_id: first.promptID, session_id: session.id, type: "plan", reply: "With a file.", questions: [] },
        { type: "build", text: "go ahead", reply: expect.stringMatching(/^Writing it\.\s+Written\.$/) },
      ],
    });
    expect(tasklet.cost).toBeCloseTo((requests * (1000 * 3 + 100 * 15)) / 1e6, 6);
    expect(Date.parse(tasklet.prompts[0].timestamp)).toBeGreaterThan(began - 1000);
  });

  test("questions keep their own answers, and a rejected one has none", async () => {
    const { ask, session, quit, log } = await start();
    const questions = ["Tabs?", "Colour?"].flatMap((text) => tool.question(text, ["Yes", "No"]).args.questions);
    const steps = [
      { tools: [{ name: "question", args: { questions } }] },
      { tools: [tool.question("Sure?", ["Yes"])] },
    ];
    const turn = ask("Interview me", steps, "plan");
    await session.answer("No", "Only in a terminal");
    await session.answer();
    await turn;
    await ask("Write it anyway", [writes("a.txt")]);
    await quit();

    expect(log()[0].prompts[0].questions).toEqual([
      { text: "Tabs?", options: ["Yes", "No"], answers: ["No"] },
      { text: "Colour?", options: ["Yes", "No"], answers: ["Only in a terminal"] },
      { text: "Sure?", options: ["Yes"], answers: [] },
    ]);
  });

  test("a subagent's edits and cost belong to the prompt that started it, also when it is resumed", async () => {
    const { ask, model, session, quit, log, blame } = await start();
    model.script("First errand", [writes("a.txt"), { text: "A report for the parent." }]);
    await ask("Delegate it", [{ tools: [tool.task("First errand")] }, { text: "My helper did it." }]);
    const [child] = await session.children();
    await quit();

    model.script("Second errand", [writes("b.txt")]);
    await ask("Delegate again", [{ tools: [tool.task("Second errand", child.id)] }]);
    expect(await session.children()).toHaveLength(1);
    await quit();

    expect(log()).toMatchObject([
      {
        session_id: session.id,
        tokens: { input: 4000 },
        prompts: [{ text: "Delegate it", reply: "My helper did it." }],
      },
      { session_id: session.id, prompts: [{ text: "Delegate again" }] },
    ]);
    expect([blame("a.txt"), blame("b.txt")]).toEqual([["Delegate it"], ["Delegate again"]]);
  });

  test("commands are kept with their exit codes, a subagent's too, and a refused one is not", async () => {
    const permission = { bash: { "*": "allow", "rm *": "deny" } };
    const { ask, model, quit, log } = await start({ config: { permission } });
    const run = (command: string) => ({ tools: [tool.bash(command)] });
    model.script("An errand", [run("test -f a.txt"), { text: "It is there." }]);
    await ask("Check it", [run("ls; exit 3"), writes("a.txt"), run("rm a.txt"), { tools: [tool.task("An errand")] }]);
    await quit();

    expect(log()[0].prompts[0].commands).toEqual([
      { text: "ls; exit 3", exit_code: 3, stale: true },
      { text: "test -f a.txt", exit_code: 0 },
    ]);
  });

  test("a provider's error loses neither the prompt nor the edits before it, and a retry doubles nothing", async () => {
    const { ask, quit, log, blame } = await start();
    const refused = await ask("Refused outright", [{ status: 400 }]);
    const cut = await ask("Cut short", [writes("a.txt"), { status: 400 }]);
    await ask("Retried", [{ status: 500 }, writes("b.txt"), { text: "There." }]);
    await quit();

    expect([refused.failed, cut.failed]).toEqual([true, true]);
    expect(log()).toMatchObject([
      { prompts: [{ text: "Refused outright", reply: "" }, { text: "Cut short" }] },
      { prompts: [{ text: "Retried", reply: "There." }], tokens: { input: 2000 } },
    ]);
    expect(blame("a.txt")).toEqual(["Cut short"]);
  });

  test("an undone prompt joins no later tasklet, even after a restart, and a redone one does", async () => {
    const { ask, session, quit, log } = await start();
    const kept = await ask("A plan to keep", [{ text: "Good." }], "plan");
    await session.undo(kept.promptID);
    await session.redo();
    const undone = await ask("A plan to regret", [{ text: "Bad." }], "plan");
    await ask("More of the same", [{ text: "Worse." }], "plan");
    await session.undo(undone.promptID);
    await quit();
    await ask("Build the plan", [writes("a.txt")]);
    await quit();

    expect(log().map(texts)).toEqual([["A plan to keep", "Build the plan"]]);
  });

  test("undoing edits gives their lines back, and no prompt is credited with that", async () => {
    const { ask, session, repo, quit, log, blame } = await start({ files: { "a.txt": "Written by a person\n" } });
    const undone = await ask("Overwrite it", [writes("a.txt")]);
    await session.undo(undone.promptID);
    await ask("Append instead", [{ tools: [tool.bash("echo An appended line >> a.txt")] }]);
    await quit();

    expect(repo.read("a.txt")).toBe("Written by a person\nAn appended line\n");
    expect(blame("a.txt")).toEqual([null, "Append instead"]);
    expect(texts(log().at(-1))).toEqual(["Append instead"]);
  });

  test("work after a compaction stays with its prompt, and the summary is no reply", async () => {
    const { ask, session, quit, log } = await start();
    const overflow = { ...writes("a.txt"), tokens: { input: 99_000, output: 100 } };
    await ask("A long job", [overflow, writes("b.txt"), { text: "Finished." }]);
    const stored = await session.stored();
    await session.compact();
    await quit();

    expect(stored).toContain('"compaction"');
    expect(log()).toMatchObject([{ files: ["a.txt", "b.txt"], prompts: [{ text: "A long job", reply: "Finished." }] }]);
  });

  test.runIf(version === 1)("text that a program adds is not the user's", async () => {
    const { model, session, repo, quit, log } = await start({ files: { "notes.txt": "Attached contents\n" } });
    for (const mark of ["ignored", "synthetic"]) {
      await session.call("message", { noReply: true, parts: [{ type: "text", text: "From a plugin", [mark]: true }] });
    }
    model.script("Use @notes.txt", [writes("a.txt")]);
    const file = { type: "file", mime: "text/plain", filename: "notes.txt", url: `file://${repo.path("notes.txt")}` };
    await session.call("message", { parts: [{ type: "text", text: "Use @notes.txt" }, file] });
    await quit();

    expect(log().map(texts)).toEqual([["Use @notes.txt"]]);
  });

  test("a fork's replayed messages are not recorded again", async () => {
    const { ask, model, session, quit, log } = await start();
    await ask("Before the fork", [writes("a.txt"), { text: "Once." }]);
    const fork = await session.fork();
    model.script("In the fork", [writes("b.txt")]);
    await fork.prompt("In the fork");
    await quit();

    expect(log()).toMatchObject([
      { session_id: session.id, tokens: { input: 2000 }, prompts: [{ text: "Before the fork", reply: "Once." }] },
      { session_id: fork.id, tokens: { input: 2000 }, prompts: [{ text: "In the fork", reply: "" }] },
    ]);
  });

  test("a queued prompt takes over at the next step, and not before", async () => {
    const { ask, session, repo, quit, log, blame } = await start();
    const queued = (text) => until("the prompt to be queued", async () => (await session.stored()).includes(text));
    const pause = gate(repo);
    const turns = [];
    // The second prompt arrives before the first one's tool starts, and the third while it runs.
    const step = async () => {
      turns.push(ask("Second in line", []));
      await queued("Second in line");
      return { tools: [tool.bash(`${pause.command}; echo The first job > a.txt`)] };
    };
    turns.push(ask("First in line", [step]));
    await pause.reached();
    turns.push(ask("Third in line", [writes("b.txt")]));
    await queued("Third in line");
    pause.open();
    await Promise.all(turns);
    await quit();

    expect(log().map(texts)).toEqual([["First in line"], ["Second in line", "Third in line"]]);
    expect([blame("a.txt"), blame("b.txt")]).toEqual([["First in line"], ["Third in line"]]);
  });

  test("a custom agent keeps its name, and plans if it may not edit", async () => {
    const agent = { architect: { mode: "primary", permission: { edit: "deny" } }, writer: { mode: "primary" } };
    const { ask, quit, log } = await start({ config: { agent } });
    await ask("Sketch it", [{ text: "A sketch." }], "architect");
    await ask("Write it up", [writes("a.txt")], "writer");
    await quit();

    expect(log()[0].prompts).toMatchObject([
      { agent: "architect", type: "plan" },
      { agent: "writer", type: "build" },
    ]);
  });

  test.runIf(version === 1)(
    "a slash command is recorded as typed and as expanded, also when it runs as a subtask",
    async () => {
      const command = {
        draft: { template: "Write a draft of $ARGUMENTS" },
        errand: { template: "Go and see to $ARGUMENTS", subtask: true },
      };
      const { model, session, quit, log } = await start({ config: { command } });
      model.script("Write a draft", [writes("a.txt")]);
      await session.command("draft", "the intro");
      model.script("Go and see", [writes("b.txt")]);
      await session.command("errand", "the index");
      await quit();

      expect(log()).toMatchObject([
        { files: ["a.txt"], prompts: [{ text: "/draft the intro\n\nWrite a draft of the intro" }] },
        { files: ["b.txt"], prompts: [{ text: "/errand the index\n\nGo and see to the index" }] },
      ]);
    },
  );

  test.runIf(version === 1)("edits that follow an approved plan_exit belong to the plan prompt", async () => {
    const { ask, session, quit, log, blame } = await start();
    const steps = [{ tools: [{ name: "plan_exit", args: {} }] }, writes("a.txt")];
    await Promise.all([ask("Plan, then do it", steps, "plan"), session.answer("Yes")]);
    await quit();

    expect(log()).toMatchObject([{ prompts: [{ type: "plan", questions: [{ answers: ["Yes"] }] }] }]);
    expect(blame("a.txt")).toEqual(["Plan, then do it"]);
  });
});
