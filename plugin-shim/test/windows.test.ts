import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { VERSIONS } from "../../scripts/testing/opencode.ts";
import { until } from "../../scripts/testing/sandbox.ts";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { gate, openWindows, texts, useOpenCode } from "./harness.ts";

const one = (call) => ({ tools: [call] });
const OLD = "An old line\n";
const BY_HAND = "Typed by a person\n";
const mcp = {
  notes: { type: "local", command: [process.execPath, fileURLToPath(new URL("mcp-server.js", import.meta.url))] },
};
describe.each(VERSIONS)("OpenCode %i", (version) => {
  const start = useOpenCode(version);

  test("apply_patch is traced through adds, updates, moves and deletions, from a subfolder", async () => {
    const files = { "app/a.txt": OLD, "app/from.txt": "A line that moves house\n", "app/gone.txt": "Obsolete\n" };
    const { ask, quit, log, blame } = await start({ files, folder: "app" });
    const patch = tool.patch(
      ...["*** Add File: new file.txt", "+Brand new"],
      ...["*** Update File: a.txt", "@@", " An old line", "+Patched in"],
      ...["*** Update File: from.txt", "*** Move to: ../to.txt", "@@", " A line that moves house", "+Added on the way"],
      "*** Delete File: gone.txt",
    );
    await ask("Patch it", [one(patch)], "build", "gpt-patch");
    await quit();

    expect(log()).toMatchObject([
      {
        model: "scripted/gpt-patch",
        files: ["app/a.txt", "app/from.txt", "app/gone.txt", "app/new file.txt", "to.txt"],
      },
    ]);
    expect(blame("app/a.txt")).toEqual([null, "Patch it"]);
    expect(blame("to.txt")).toEqual([null, "Patch it"]);
  });

  test("a plan turn that writes through the shell is a tasklet, and its denied edit is nothing", async () => {
    const { ask, quit, log, blame } = await start();
    await ask("Only plan", [one(tool.write("denied.txt", "No\n")), one(tool.bash("echo A sketch > plan.txt"))], "plan");
    await quit();

    expect(log()).toMatchObject([{ files: ["plan.txt"], prompts: [{ type: "plan" }] }]);
    expect(blame("plan.txt")).toEqual(["Only plan"]);
  });

  test("parallel tools are all traced", async () => {
    const { ask, repo, quit, log, blame } = await start({ files: { "a.txt": OLD } });
    const tools = [
      tool.bash("until [ -e b.txt ]; do sleep 0.05; done; echo The slow shell > c.txt"),
      tool.edit("a.txt", OLD, `${OLD}Edited in\n`),
      tool.write("b.txt", "Written whole\n"),
      tool.bash("echo The quick shell > d.txt"),
    ];
    await ask("All at once", [{ tools }]);
    await quit();
    repo.commit("Parallel work");

    expect(log()).toMatchObject([{ files: ["a.txt", "b.txt", "c.txt", "d.txt"] }]);
    expect(["a.txt", "b.txt", "c.txt", "d.txt"].flatMap(blame)).toEqual([null, ...Array(4).fill("All at once")]);
  });

  test("a failing tool claims what it wrote, and nothing that a person writes afterwards", async () => {
    const { ask, repo, quit, log, blame } = await start({ files: { "a.txt": OLD } });
    await ask("Fail a lot", [
      one(tool.edit("a.txt", "not in the file", "anything")),
      one({ name: "write", args: { content: "No path is given" } }),
      one({ name: "no_such_tool", args: {} }),
      one(tool.bash("echo Before the failure > b.txt; exit 3")),
    ]);
    repo.write({ "a.txt": OLD + BY_HAND });
    await quit();

    expect(log()).toMatchObject([{ files: ["b.txt"] }]);
    expect([blame("a.txt"), blame("b.txt")]).toEqual([[null, null], ["Fail a lot"]]);
  });

  test("what the formatter makes of an edit is the agent's", async () => {
    const header = { command: ["sh", "-c", 'echo "Added by the formatter" >> "$0"', "$FILE"], extensions: [".note"] };
    const { ask, repo, quit, blame } = await start({ config: { formatter: { header } } });
    await ask("Write a note", [one(tool.write("a.note", "From the model\n"))]);
    await quit();

    expect(repo.read("a.note")).toBe("From the model\nAdded by the formatter\n");
    expect(blame("a.note")).toEqual(["Write a note", "Write a note"]);
  });

  test("an MCP tool may write, even one that then fails", async () => {
    const { ask, quit, blame } = await start({ config: { mcp } });
    await ask("Save a note", [one(tool.mcp("notes", "save", { text: "The first note\n" }))]);
    await ask("Save and fail", [one(tool.mcp("notes", "save", { text: "Another remark\n", fail: true }))]);
    await quit();

    expect(blame("notes.txt")).toEqual(["Save a note", "Save and fail"]);
  });

  const ASK = { mcp, permission: { edit: "ask", bash: "ask", notes_save: "ask" } };

  test.each([
    ["write", tool.write("notes.txt", `${OLD}${BY_HAND}By the agent\n`)],
    ["bash", tool.bash("echo By the agent >> notes.txt")],
    ["an MCP tool", tool.mcp("notes", "save", { text: "By the agent\n" })],
  ])("what a person edits before granting permission to %s stays theirs", async (_, call) => {
    const { ask, session, repo, quit, log, blame } = await start({ config: ASK, files: { "notes.txt": OLD } });
    const turn = ask("Ask first", [one(call)]);
    await session.asked("permission");
    repo.write({ "notes.txt": OLD + BY_HAND, "mine.txt": BY_HAND });
    await session.permit("once");
    await turn;
    await quit();

    expect(log()).toMatchObject([{ files: ["notes.txt"] }]);
    expect(blame("notes.txt")).toEqual([null, null, "Ask first"]);
  });

  test('"always" lets several waiting calls go, and each is traced', async () => {
    const { ask, session, quit, log } = await start({ config: ASK });
    const turn = ask("Ask twice", [
      { tools: [tool.write("a.txt", "The first\n"), tool.write("b.txt", "The other\n")] },
    ]);
    await until("both prompts", async () => (await session.pending("permission")).length === 2);
    await session.permit("always");
    await turn;
    await quit();

    expect(log()).toMatchObject([{ files: ["a.txt", "b.txt"] }]);
  });

  test.each([
    ["denied", (session) => session.permit("reject")],
    ["aborted", (session) => session.abort()],
  ])("a call %s at its permission prompt claims nothing", async (_, refuse) => {
    const { ask, session, repo, quit, log } = await start({ config: { permission: { bash: "ask" } } });
    const turn = ask("Ask in vain", [one(tool.bash("echo Never > a.txt"))]);
    await session.asked("permission");
    repo.write({ "a.txt": BY_HAND });
    await refuse(session);
    await turn;
    await ask("Try another way", [one(tool.write("b.txt", "Allowed\n"))]);
    await quit();

    expect(log()).toMatchObject([
      { files: ["b.txt"], prompts: [{ text: "Ask in vain" }, { text: "Try another way" }] },
    ]);
  });

  test.each([
    ["dies at once", ""],
    ["ignores the signal", "trap '' TERM; "],
  ])("an aborted shell that %s keeps what it wrote, and no more", async (_, prefix) => {
    const { ask, session, repo, quit, log, blame } = await start();
    const pause = gate(repo);
    const turn = ask("Start something", [one(tool.bash(`${prefix}echo Half done > a.txt; ${pause.command}`))]);
    await pause.reached();
    await session.abort();
    await turn;
    await until("the tool to return", () => log().length > 0);
    repo.write({ "a.txt": `Half done\n${BY_HAND}` });
    await quit();

    expect(blame("a.txt")).toEqual(["Start something", null]);
  });

  test.runIf(version === 1)("a write that lands after an abort is still traced", async () => {
    const hold = `import { existsSync, writeFileSync } from "node:fs";
    export default { id: "hold", server: async ({ directory }) => ({
      "tool.execute.before": async () => {
        writeFileSync(directory + "/.git/gate-reached", "");
        while (!existsSync(directory + "/.git/gate-opened")) await new Promise((go) => setTimeout(go, 20));
      },
    }) };`;
    const { ask, session, repo, quit, log, blame } = await start({
      files: { "hold.js": hold },
      config: { plugin: ["./hold.js"] },
    });
    const pause = gate(repo);
    const turn = ask("Too late to stop", [one(tool.write("a.txt", "Written regardless\n"))]);
    await pause.reached();
    await session.abort();
    await turn;
    expect(existsSync(repo.path("a.txt"))).toBe(false);
    pause.open();
    await until("the write to be traced", () => log().length > 0);
    await quit();

    expect(blame("a.txt")).toEqual(["Too late to stop"]);
  });

  test("the user's own !command is a person's edit, and no prompt", async () => {
    const { ask, session, quit, log, blame } = await start();
    await ask("Write first", [one(tool.write("a.txt", "Written whole\n"))]);
    await session.shell("echo Run by a person >> a.txt");
    await ask("Then append", [one(tool.bash("echo From the shell >> a.txt"))]);
    await quit();

    expect(log().map(texts)).toEqual([["Write first"], ["Then append"]]);
    expect(blame("a.txt")).toEqual(["Write first", null, "Then append"]);
  });

  test("a !command is not claimed by the shell of a session in another folder", async () => {
    const { ask, server, repo, quit, log, blame } = await start();
    repo.write({ "sub/kept.txt": "A file\n" });
    const pause = gate(repo);
    const turn = ask("A slow job", [
      one(tool.bash(`echo Early work > a.txt; ${pause.command}; echo Late work > b.txt`)),
    ]);
    await pause.reached();
    const other = await server.session(repo.path("sub"));
    await other.shell("echo Run by a person > ../mine.txt");
    await until("the agent's window to open again", async () => (await openWindows(repo)) > 0);
    pause.open();
    await turn;
    await quit();

    expect(log()).toMatchObject([{ files: ["a.txt", "b.txt"] }]);
    expect(blame("mine.txt")).toEqual([null]);
  });

  test("an agent's shell that starts during a !command does not claim it", async () => {
    const { ask, server, repo, quit, log } = await start();
    const [mine, agents] = [gate(repo, "mine"), gate(repo, "agents")];
    const other = await server.session(repo.dir);
    const shell = other.shell(`${mine.command}; echo Run by a person > mine.txt`);
    await mine.reached();
    const turn = ask("Meanwhile", [one(tool.bash(agents.command)), one(tool.write("a.txt", "Written whole\n"))]);
    await agents.reached();
    mine.open();
    await shell;
    agents.open();
    await turn;
    await quit();

    expect(log()).toMatchObject([{ files: ["a.txt"] }]);
  });
});
