import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { afterAll, beforeEach, expect, test } from "vitest";
import { type Folder, Sandbox } from "../../../scripts/testing/sandbox.ts";
import { AGENTS } from "../../js/agents.ts";
import { agents, inspect } from "./agents.ts";
import { Changes } from "./changes.ts";
import { distOf, entries, guardedCommand, hookCommand, withHooks, withoutHooks } from "./hooks-config.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.remove());

const [, claudeCode, codex, copilot, copilotInVSCode, cursor, gemini] = agents;
const agent = AGENTS.find(({ names }) => names.includes("claude-code")).setup;
const inNode = { node: "/old/node", script: "/old/tracelet.js" };
const command = hookCommand({ ...inNode, native: "/opt/é/native/linux-x64/tracelet" }, "claude-code", "linux");
const mine = { matcher: "Bash", hooks: [{ type: "command", command: "lint && tracelet hook claude" }] };
const settings = { model: "opus", hooks: { PreToolUse: [mine], Unheard: [] }, env: {} };
const commandsOf = (text: string, event: string) =>
  JSON.parse(text).hooks[event].flatMap(({ hooks }) => hooks.map((hook) => hook.command));

test.each([
  ["indented", `${JSON.stringify(settings, null, 2)}\n`],
  ["with tabs and CRLF", JSON.stringify(settings, null, "\t").replaceAll("\n", "\r\n")],
  ["on one line", JSON.stringify(settings)],
  ["without hooks", '{\n    "model": "opus"\n}\n'],
  ["empty", "{}"],
])("a file %s keeps its bytes and its hooks' places", (_, original) => {
  const text = withHooks(original, agent, command);
  const own = original.includes("lint") ? [mine.hooks[0].command] : [];
  expect(commandsOf(text, "PreToolUse")).toEqual([...own, command]);
  expect(
    entries(text)
      .map(({ event }) => event)
      .sort(),
  ).toEqual(agent.hooks.map(({ event }) => event).sort());
  expect(withHooks(text, agent, command)).toBe(text);
  expect(withoutHooks(text)).toBe(original);
});

test("an older copy is replaced in place, doubles go, and a build of the user's own stays", () => {
  const handler = (line: string) => ({ type: "command", command: line });
  const old = handler(hookCommand(inNode, "claude", "linux"));
  const hooks = {
    Stop: [{ hooks: [old, handler("notify")] }, { hooks: [old] }],
    SessionEnd: [{ hooks: [handler("/go/bin/tracelet hook claude")] }],
    Retired: [{ hooks: [old] }],
  };
  const text = withHooks(JSON.stringify({ hooks }), agent, command);
  expect(commandsOf(text, "Stop")).toEqual([command, "notify"]);
  expect(commandsOf(text, "SessionEnd")).toEqual(["/go/bin/tracelet hook claude"]);
  expect(JSON.parse(withoutHooks(text))).toEqual({ hooks: { Stop: [{ hooks: [handler("notify")] }] } });
  expect(text).not.toContain("Retired");
});

test.each([
  ["[]", "line 1, column 1: the top-level value must be an object"],
  ['{"hooks": []}', '"hooks" must be an object'],
  ['{"hooks": {\n"Stop": {}}}', 'line 2, column 9: "Stop" must be an array'],
  ['{"hooks": ', "value expected"],
])("%s is refused", (text, message) => expect(() => withHooks(text, agent, command)).toThrow(message));

test.skipIf(process.platform === "win32")("a shell passes any path on whole, and a failure is silent", () => {
  const script = `/a b/it's "$(x)" \`y\` \\ ; é/tracelet.js`;
  const line = hookCommand({ node: "/bin/echo", script }, "codex");
  expect(execFileSync("sh", ["-c", line], { encoding: "utf8" })).toBe(`${script} hook codex\n`);
  expect(entries(withHooks("", agent, line))[0].words).toEqual(["/bin/echo", script]);
  expect(execFileSync("sh", ["-c", hookCommand({ node: "/bin/false", script }, "codex")], { encoding: "utf8" })).toBe(
    "",
  );
});

test.each([
  ["ann", ["C:/Users/ann/native/win32-x64/tracelet.exe"]],
  ["O'Neil A", ["node", "C:/Users/O'Neil A/tracelet.js"]],
])("the command for Windows is recognised again, and quotes no program, for %s", (user, words) => {
  const [native, script] = ["native\\win32-x64\\tracelet.exe", "tracelet.js"].map(
    (name) => `C:\\Users\\${user}\\${name}`,
  );
  const line = hookCommand({ native, node: "C:\\node.exe", script }, "codex", "win32");
  expect(line.startsWith(`${words[0]} `)).toBe(true);
  const [entry] = entries(withHooks("", agent, line));
  expect([entry.words, distOf(entry)]).toEqual([words, `C:/Users/${user}`]);
});

test("Claude Code starts no hook for a tool that only reads", () => {
  const matcher = new RegExp(agent.hooks.find(({ event }) => event === "PreToolUse").matcher);
  const tools = ["Read", "Grep", "Edit", "ReadAndWrite", "mcp__x__Read"];
  expect(tools.filter((tool) => matcher.test(tool))).toEqual(["Edit", "ReadAndWrite", "mcp__x__Read"]);
});

let home: Folder;
let context: { dist: string; version: string; changes: Changes; env: Record<string, string> };
const entryOf = async (target) => (await inspect(target, context)).entry;
beforeEach(() => {
  home = sandbox.folder({ "dist/tracelet.js": "", "bin/other": "" });
  context = {
    dist: home.path("dist"),
    version: "1",
    changes: new Changes(),
    env: { HOME: home.dir, PATH: home.path("bin") },
  };
});

test.each(agents.slice(1))("$name are skipped for an absent agent", async (target) => {
  const findings = [...(await target.install(context)), await entryOf(target), ...(await target.uninstall(context))];
  expect(findings.map(({ status }) => status)).toEqual(["skipped", "skipped", "skipped"]);
  expect(readdirSync(home.dir).sort()).toEqual(["bin", "dist"]);
});

test("doctor follows Claude Code's hooks, in the folder that its variable names", async () => {
  context.env.CLAUDE_CONFIG_DIR = home.path("moved");
  home.write({ "bin/claude": "", "other/tracelet.js": "" });
  chmodSync(home.path("bin/claude"), 0o755);
  const check = () => entryOf(claudeCode);
  expect(await check()).toMatchObject({ status: "broken", detail: "not installed" });
  await claudeCode.install({ ...context, dist: home.path("other") });
  expect(await check()).toMatchObject({ status: "warning", detail: expect.stringContaining("another copy") });
  rmSync(home.path("other/tracelet.js"));
  expect(await check()).toMatchObject({ status: "broken", detail: expect.stringContaining("missing") });
  await claudeCode.install(context);
  expect([(await check()).status, existsSync(home.path(".claude"))]).toEqual(["ok", false]);
  home.write({ "moved/settings.json": home.read("moved/settings.json").replace("{", '{"disableAllHooks": true,') });
  expect(await check()).toMatchObject({ status: "broken", detail: expect.stringContaining("disableAllHooks") });
  home.write({ "moved/settings.json": "{" });
  await expect(claudeCode.install(context)).rejects.toThrow(`${home.path("moved/settings.json")}, line 1`);
});

test("Codex's trust is asked for, and never written", async () => {
  context.env.CODEX_HOME = home.path("moved");
  home.write({ "moved/config.toml": "# mine\n" });
  const asked = { status: "warning", fix: expect.stringContaining("/hooks") };
  expect([...(await codex.install(context)), await entryOf(codex)]).toMatchObject([asked, asked]);
  expect(home.read("moved/config.toml")).toBe("# mine\n");

  const file = JSON.parse(home.read("moved/hooks.json"));
  file.hooks.Stop.push(mine);
  home.write({ "moved/hooks.json": JSON.stringify(file) });
  expect(await codex.uninstall(context)).toMatchObject([asked]);
  expect(JSON.parse(home.read("moved/hooks.json"))).toEqual({ hooks: { Stop: [mine] } });
});

test.each(["linux", "win32"])("a guarded command for %s is recognised again, with any path", (platform) => {
  const native = `/a b/it's "$HOME" $(x)/native/linux-x64/tracelet`;
  const line = guardedCommand({ ...inNode, native }, "gemini", platform);
  expect(entries(withHooks("", agent, line))[0].words).toEqual([native]);
});

test("Cursor's own hooks keep their bytes, and its file stays valid", async () => {
  const original = '{\r\n\t"version": 1,\r\n\t"hooks": {\r\n\t\t"stop": [{"command": "./notify.sh"}]\r\n\t}\r\n}\r\n';
  home.write({ ".cursor/hooks.json": original });
  await cursor.install(context);
  const { stop, preToolUse } = JSON.parse(home.read(".cursor/hooks.json")).hooks;
  expect([stop.length, stop[1]]).toEqual([2, preToolUse[0]]);
  expect((await entryOf(cursor)).status).toBe("ok");
  await cursor.uninstall(context);
  expect(home.read(".cursor/hooks.json")).toBe(original);

  home.write({ ".cursor/hooks.json": '{"note": 1}' });
  await cursor.install(context);
  await cursor.uninstall(context);
  expect(JSON.parse(home.read(".cursor/hooks.json"))).toEqual({ note: 1, version: 1, hooks: {} });
});

test("the two Copilots share one file, and neither passes for the other", async () => {
  home.write({ ".config/Code/User/globalStorage/github.copilot-chat/x": "" });
  await copilotInVSCode.install(context);
  const text = home.read(".copilot/hooks/tracelet.json");
  expect([(await entryOf(copilot)).status, (await entryOf(copilotInVSCode)).status]).toEqual(["skipped", "ok"]);
  await copilot.install({ ...context, named: true });
  expect(home.read(".copilot/hooks/tracelet.json")).toBe(text);

  home.write({ ".copilot/config.json": "", ".copilot/settings.json": '// Mine\n{"disableAllHooks": true}' });
  expect(await entryOf(copilot)).toMatchObject({ status: "broken", fix: expect.stringContaining("settings.json") });
  expect((await copilot.uninstall(context))[0].detail).toContain("serves Copilot in VS Code too");
  expect(readdirSync(home.path(".copilot/hooks"))).toEqual([]);
});

test("doctor follows Gemini CLI's hooks, below the home that its variable names", async () => {
  context.env.GEMINI_CLI_HOME = home.path("moved");
  home.write({ "moved/.gemini/settings.json": '{\n  // Mine\n  "hooksConfig": {"enabled": true}\n}\n' });
  await gemini.install(context);
  expect(await entryOf(gemini)).toMatchObject({ status: "ok", detail: expect.stringContaining("trusted") });
  home.write({ "moved/.gemini/settings.json": home.read("moved/.gemini/settings.json").replace(": true", ": false") });
  expect(await entryOf(gemini)).toMatchObject({ status: "broken", detail: "hooksConfig.enabled turns all hooks off" });
  const byName = home.read("moved/.gemini/settings.json").replace('"enabled": false', '"disabled": ["a", "tracelet"]');
  home.write({ "moved/.gemini/settings.json": byName });
  expect(await entryOf(gemini)).toMatchObject({ status: "broken", detail: "hooksConfig.disabled lists tracelet" });
});
