// What is particular to the agents that stop a tool when its hook fails. What all agents share is in conformance.test.ts.

import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { copilot, copilotBinary, offlineCopilot } from "../../../scripts/testing/players/copilot.ts";
import { geminiScript, offlineGemini } from "../../../scripts/testing/players/gemini.ts";
import { attend, call } from "../../../scripts/testing/players/player.ts";
import { cursorFields, firing } from "../../../scripts/testing/players/stand-ins.ts";
import { Folder, projectRoot } from "../../../scripts/testing/sandbox.ts";
import { AGENTS } from "../../js/agents.ts";
import { owners, setStage, tasklets } from "./stage.ts";

async function staged(title: string, problems = /^$/, asks = false) {
  const stage = await setStage({ title }, { "app.py": "first = 1\n\nmiddle = 2\n\nlast = 3\n" }, asks);
  onTestFinished(async () => expect(await stage.strike()).toMatch(problems));
  return stage;
}

/** Installs from a copy of the package, at a path that a shell would misread. */
function installCopy({ sandbox, bin, repo }, ...names: string[]) {
  const copy = join(sandbox.root, `it's "my" $HOME é`, "tracelet");
  for (const name of ["package.json", "dist"]) cpSync(join(projectRoot, name), join(copy, name), { recursive: true });
  const place = new Folder(repo.dir, { ...sandbox.env, PATH: bin.dir });
  place.run([process.execPath, join(copy, "dist", "tracelet.js"), "install", ...names]);
  return copy;
}

const together = (...answers) => ({ tools: answers.flatMap(({ tools }) => tools) });

const gemini = {
  tool: "gemini",
  command: (stage) => [offlineGemini(stage), process.execPath, geminiScript],
  headless: ["--yolo"],
  resume: ["--resume", "latest"],
  addServer: ["mcp", "add", "--scope", "user", "tracelet"],
  why: "mcp_tracelet_tracelet_why",
  write: (repo, file_path, content) => call("write_file", { file_path: repo.path(file_path), content }),
  offered: (request) => request.tools[0].functionDeclarations.map(({ name }) => name),
  writing: "mcp_tracelet_tracelet_write_predicate replace run_shell_command write_file",
};
const copilotCLI = {
  tool: "copilot",
  command: (stage) => [offlineCopilot(stage), copilotBinary],
  headless: ["--allow-all-tools", "--trust-folder"],
  resume: ["--continue"],
  addServer: ["mcp", "add", "tracelet", "--"],
  why: "tracelet-tracelet_why",
  write: (repo, path, file_text) => call("create", { path: repo.path(path), file_text }),
  offered: (request) => request.tools.map((tool) => tool.function.name),
  writing: "bash create edit tracelet-tracelet_write_predicate",
};

async function run(agent, stage, ...args: string[]) {
  const [env, program, ...words] = agent.command(stage);
  const running = promisify(execFile)(program, [...words, ...args], { cwd: stage.repo.dir, env });
  running.child.stdin.end();
  const { stdout, stderr } = await running;
  return stdout + stderr;
}

function ask(agent, stage, text: string, steps, ...args: string[]) {
  stage.model.script(text, [...steps, { text: "Done." }]);
  const allowing = agent.headless.filter((flag) => flag !== "--trust-folder" || args.length === 0);
  return run(agent, stage, ...allowing, ...args, "--prompt", text);
}

describe.each([gemini, copilotCLI])("$tool", (agent) => {
  test("headless it is recorded, resumed and given the MCP tools, and goes on once Tracelet is gone", async () => {
    const stage = await staged(agent.tool);
    const { repo, model } = stage;
    const copy = installCopy(stage, agent.tool);
    await run(agent, stage, ...agent.addServer, process.execPath, join(projectRoot, "dist", "tracelet.js"), "mcp");
    await ask(agent, stage, "Write it", [agent.write(repo, "new.py", "written = 1\n")]);

    const why = call(agent.why, { path: "new.py" });
    await ask(agent, stage, "Ask why", [why, agent.write(repo, "more.py", "more = 1\n")], ...agent.resume);
    const result = JSON.stringify((model.requests.at(-2).contents ?? model.requests.at(-2).messages).at(-1));
    expect(result).toContain("Write it");
    // A tool that is not known to only read gets a window on the whole work tree, and with it a person's edits.
    const { readOnly } = AGENTS.find(({ names }) => names[0] === agent.tool).tools[0];
    const unlisted = agent.offered(model.requests.at(-1)).filter((name) => !readOnly.includes(name));
    expect(unlisted.sort().join(" ")).toBe(agent.writing);

    rmSync(copy, { recursive: true });
    const output = await ask(agent, stage, "Go on", [agent.write(repo, "last.py", "unseen = 1\n")]);
    expect(output).not.toMatch(/tracelet.*(not found|No such file)/);
    expect(owners(repo, "new.py", "more.py", "last.py")).toEqual({
      "written = 1": `${agent.tool}: Write it`,
      "more = 1": `${agent.tool}: Ask why`,
      "unseen = 1": "",
    });
    const [first, second] = tasklets(repo);
    expect(second).toMatchObject({
      session_id: first.session_id,
      prompts: [{ reply: "Done.", tokens: { input: 3000 } }],
    });
  });
});

test("Copilot CLI is recorded once, whether a repository's Claude Code hooks run beside its own or alone", async () => {
  const stage = await staged("copilot");
  const { repo, sandbox } = stage;
  stage.install("claude-code");
  // Copilot cannot read the patterns that tracelet install writes for Claude Code.
  const settings = readFileSync(join(sandbox.home, ".claude", "settings.json"), "utf8");
  repo.write({ ".claude/settings.json": settings.replace(/"matcher": "[^"]*", /g, "") });
  const command = (name) => call("bash", { command: `echo '${name} = 1' > ${name}.py`, description: "Write" });
  await ask(copilotCLI, stage, "Alone", [command("alone")]);
  stage.install("copilot");
  await ask(copilotCLI, stage, "Beside", [command("beside"), command("beside")]);

  expect(owners(repo, "alone.py", "beside.py")).toEqual({
    "alone = 1": "copilot: Alone",
    "beside = 1": "copilot: Beside",
  });
  expect(tasklets(repo).flatMap(({ prompts }) => prompts.map(({ commands }) => commands.length))).toEqual([1, 2]);
});

test("Copilot CLI: calls that overlap, and a subagent's subagent", async () => {
  const stage = await staged("copilot", /^$/, true);
  const { repo } = stage;
  stage.install("copilot");
  const agent = await copilot(stage);
  const turn = (text, steps) => attend(agent, agent.prompt(text, steps), (request) => request.allow());
  await turn("Do all", [
    together(
      agent.shell("sleep 1; echo 'slow = 1' > slow.py"),
      agent.edit("app.py", "first", "opening"),
      agent.write("new.py", "created = 1\n"),
      agent.shell("echo 'quick = 1' > quick.py"),
    ),
    ...agent.delegate(agent.delegate([agent.write("deep.py", "deep = 1\n")])),
    { text: "Done." },
  ]);
  await agent.end();

  expect(owners(repo, "app.py", "new.py", "slow.py", "quick.py", "deep.py")).toEqual({
    "opening = 1": "copilot: Do all",
    "middle = 2": "",
    "last = 3": "",
    "created = 1": "copilot: Do all",
    "slow = 1": "copilot: Do all",
    "quick = 1": "copilot: Do all",
    "deep = 1": "copilot: Do all",
  });
  expect(tasklets(repo)).toMatchObject([{ prompts: [{ reply: "Done.", tokens: { input: 7000 } }] }]);
});

test("Cursor gets JSON that neither allows nor denies, and is recorded once beside Claude Code's hooks", async () => {
  const stage = await staged("cursor", /not valid JSON/);
  const { repo, sandbox } = stage;
  for (const name of [".claude", ".cursor"]) mkdirSync(join(sandbox.home, name));
  const copy = installCopy(stage);
  const fire = firing(stage, ".cursor/hooks.json", cursorFields(stage));
  const both = (event: string, fields = {}) => {
    const input = JSON.stringify({ hook_event_name: event, ...cursorFields(stage), ...fields });
    return [...fire(event, fields), repo.traceletWith(input, "hook", "claude-code")].map((text) => JSON.parse(text));
  };
  const write = {
    tool_name: "Write",
    tool_use_id: "1",
    tool_input: { file_path: repo.path("a.py"), content: "a = 1\n" },
  };

  expect(both("beforeSubmitPrompt", { prompt: "Write it" })).toEqual([{ continue: true }, { continue: true }]);
  expect(both("preToolUse", { tool_name: "Read" })).toEqual([{}, {}]);
  expect(both("preToolUse", write)).toEqual([{}, {}]);
  repo.write({ "a.py": "a = 1\n" });
  both("postToolUse", write);
  expect(tasklets(repo)).toMatchObject([{ tool: "cursor", prompts: [{ text: "Write it" }] }]);

  expect(repo.traceletWith("{", "hook", "cursor")).toBe("{}");
  rmSync(copy, { recursive: true });
  expect(fire("preToolUse", write)).toEqual(["{}\n"]);
});
