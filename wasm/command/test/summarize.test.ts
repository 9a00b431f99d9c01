// `tracelet summarize` through each real agent, for a user who has hooks, an MCP server and every permission granted.

import { execFile, execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { claudeCodeBinary } from "../../../scripts/testing/claude-code.ts";
import { codexBinary } from "../../../scripts/testing/codex.ts";
import { offline, openCodeBinary } from "../../../scripts/testing/opencode.ts";
import { Folder, projectRoot, Sandbox } from "../../../scripts/testing/sandbox.ts";
import { ScriptedModel } from "../../../scripts/testing/scripted-model.ts";
import { findProgram } from "../setup/programs.ts";

const command = join(projectRoot, "dist", "tracelet.js");
const reply = { title: "Retry uploads", intent: "Uploads should survive a timeout.", decisions: ["Try three times"] };

let sandbox: Sandbox;
let model: ScriptedModel;
let repo: Folder;
let bin: Folder;
let env: Record<string, string>;

beforeEach(async () => {
  sandbox = new Sandbox();
  model = await ScriptedModel.start();
  model.withoutTools = { text: JSON.stringify(reply) };
  repo = sandbox.repository({ ".tracelet/config": "[redact]\npattern = falcon-[0-9]+\n" });
  bin = sandbox.folder({ "private.txt": "Words of a mentioned file\n" });
  symlinkSync(findProgram("git", process.env), bin.path("git"));

  const server = [process.execPath, command, "mcp"];
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: `: > ${bin.path("hooked")}` }] }] };
  const config = { permission: { "*": "allow" }, mcp: { mine: { type: "local", command: server } } };
  new Folder(sandbox.home, sandbox.env).write({
    ".claude/settings.json": JSON.stringify({ hooks, permissions: { allow: ["Bash", "Edit"] } }),
    ".claude.json": JSON.stringify({ mcpServers: { mine: { command: server[0], args: server.slice(1) } } }),
    ".codex/config.toml": `model_provider = "scripted"
      sandbox_mode = "danger-full-access"
      check_for_update_on_startup = false
      analytics.enabled = false
      model_providers.scripted = { name = "scripted", base_url = "${model.url}/v1", wire_api = "responses" }
      mcp_servers.mine = { command = "${server[0]}", args = ${JSON.stringify(server.slice(1))} }`,
  });
  env = {
    ...offline({ sandbox, model, config }),
    PATH: bin.dir,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "unused",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
});

afterEach(async () => {
  await model.stop();
  sandbox.remove();
});

function work(prompt_id: string, tool: string, model: string): void {
  const record = (event: string, fields: object) => {
    const input = JSON.stringify({ event, session_id: "s", prompt_id, ...fields });
    execFileSync(process.execPath, [command, "record"], { cwd: repo.dir, env, input });
  };
  const text = `Fix the uploads of falcon-4821, as in @${bin.path("private.txt")} please`;
  record("prompt", { type: "build", timestamp: new Date().toISOString(), text, tool, model });
  record("tool-start", { call_id: prompt_id, paths: ["upload.py"] });
  repo.write({ "upload.py": `attempts = ${prompt_id}\n` });
  record("tool-end", { call_id: prompt_id });
}

/** The model runs in this process, so the command must not block it. */
function summarize(...args: string[]): Promise<{ status: unknown; output: string }> {
  return new Promise((resolve) => {
    execFile(process.execPath, [command, "summarize", ...args], { cwd: repo.dir, env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}

const tasklets = () => JSON.parse(repo.tracelet("log", "--json"));

/** The files of the user's that hold some words. */
const holding = (words: string) =>
  readdirSync(sandbox.home, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => join(file.parentPath, file.name))
    .filter((path) => readFileSync(path).includes(words));

test.each([
  ["Claude Code", "claude-code", "claude", claudeCodeBinary, "anthropic/claude-opus-5-6"],
  ["Codex", "codex", "codex", codexBinary, "scripted/gpt-6.3-astra"],
  ["OpenCode 1", "opencode", "opencode", () => openCodeBinary(1), "scripted/demo"],
  ["OpenCode 2", "opencode", "opencode", () => openCodeBinary(2), "scripted/demo"],
])(
  "%s writes a summary with no tools, keeps no session and names a failure",
  async (_, tool, program, binary, used) => {
    symlinkSync(binary(), bin.path(program));
    work("1", tool, used);

    expect(await summarize("--yes")).toEqual({ status: 0, output: expect.stringContaining("Retry uploads") });
    expect(tasklets()).toMatchObject([{ title: reply.title, summary: { ...reply, model: used } }]);
    expect(model.requests).toHaveLength(1);
    const [request] = model.requests;
    expect([request, ...(request.input ?? [])].flatMap(({ tools }) => tools ?? [])).toEqual([]);
    expect(JSON.stringify(request)).toMatch(/You summarise one.*Fix the uploads|Fix the uploads.*You summarise one/);
    expect(JSON.stringify(request)).not.toMatch(/falcon-4821|Words of a mentioned file/);
    expect(holding("Fix the uploads")).toEqual([]);
    expect(existsSync(bin.path("hooked"))).toBe(false);
    expect(readdirSync(join(sandbox.env.XDG_STATE_HOME, "tracelet", "summaries"))).toEqual([]);

    model.withoutTools = { status: 400 };
    const failed = await summarize("--yes", tasklets()[0].id);
    expect(failed).toEqual({ status: 1, output: expect.stringContaining("scripted failure") });
    expect(tasklets()).toMatchObject([{ title: reply.title }]);
  },
);

test("nothing is sent unasked, one bad reply loses no other, and a user's title wins", async () => {
  symlinkSync(claudeCodeBinary(), bin.path("claude"));
  for (const prompt of ["1", "2", "3"]) work(prompt, "claude-code", "anthropic/claude-opus-5-6");
  repo.tracelet("retitle", tasklets()[2].id, "My own");

  const refused = await summarize();
  expect(refused).toEqual({ status: 1, output: expect.stringMatching(/3 tasklets.*Claude Code.*claude-opus-5-6/) });
  const shown = await summarize("--dry-run", "--yes");
  expect(shown).toEqual({ status: 0, output: expect.stringContaining("Fix the uploads of [REDACTED]") });
  expect(model.requests).toEqual([]);

  model.withoutTools = () => ({ text: model.requests.length === 2 ? "I would rather not." : JSON.stringify(reply) });
  expect(await summarize("--yes")).toEqual({ status: 1, output: expect.stringMatching(/holds no summary.*2 of 3/s) });
  expect((await summarize("--yes")).status).toBe(0);
  expect(model.requests).toHaveLength(4);
  expect(tasklets().map(({ title }) => title)).toEqual([reply.title, reply.title, "My own"]);
  expect((await summarize()).output).toBe("No tasklet is waiting for a summary.\n");
});
