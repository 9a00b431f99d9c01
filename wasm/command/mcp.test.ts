import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Recorder } from "../../scripts/testing/recorder.ts";
import { projectRoot, Sandbox } from "../../scripts/testing/sandbox.ts";
import { TOOLS } from "../js/tools.ts";

const bin = join(projectRoot, "dist", "tracelet.js");
const sandbox = new Sandbox();
afterAll(() => sandbox.remove());

const CART = "def total(items):\n    return sum(item.cents for item in items)\n";

function traced() {
  const repo = sandbox.repository({ "README.md": "A cart.\n" });
  new Recorder(sandbox, repo).play({ text: "Add up the cart in whole cents", files: { "cart.py": CART } });
  return repo;
}

async function connect(cwd, args = [], options = {}) {
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  const server = { command: process.execPath, args: [bin, "mcp", ...args], cwd, env: sandbox.env };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  const call = async (name, args) => {
    const { content, isError } = await client.callTool({ name: `tracelet_${name}`, arguments: args });
    return `${isError ? "FAILED " : ""}${content[0].text}`;
  };
  return { client, call };
}

test("the SDK's client gets the plugin's tools, and each of them works", async () => {
  const repo = traced();
  const { client, call } = await connect(repo.dir);
  const { tools } = await client.listTools();
  expect(tools.map((tool) => [tool.name, tool.inputSchema, !tool.annotations.readOnlyHint])).toEqual(
    TOOLS.map((tool) => [tool.name, tool.input_schema, tool.writes]),
  );

  const [why, found, pack] = await Promise.all([
    call("why", { path: "cart.py", start_line: 2 }),
    call("search"),
    call("pack", { path: "cart.py" }),
  ]);
  for (const answer of [why, found, pack]) expect(answer).toMatch(/^(?!FAILED).*Add up the cart in whole cents/s);
  expect(pack).toContain("item.cents");

  const predicate = { one_liner: "Sums <a> cart", short: "Cents avoid rounding.", long: "Floats drift." };
  expect(await call("write_predicate", { path: "cart.py", ...predicate })).not.toContain("FAILED");
  expect(repo.read(".cart.py.predicate")).toContain("Sums &lt;a&gt; cart");
  expect(await call("read_predicate", { path: "cart.py" })).toContain("Floats drift.");
});

test("a mistake is an answer, an unknown tool is an error, and the server goes on", async () => {
  const repo = traced();
  const other = sandbox.repository({ "secret.py": "x = 1\n" });
  const { client, call } = await connect(sandbox.root, [repo.dir], { versionNegotiation: { mode: "auto" } });
  expect(client.getProtocolEra()).toBe("modern");
  expect(await call("why", { path: 7 })).toMatch(/^FAILED .*path/s);
  expect(await call("why", { path: other.path("secret.py") })).toMatch(/^FAILED .*outside the work tree/s);
  await expect(call("guess")).rejects.toMatchObject({ code: -32602 });
  expect(await call("why", { path: "cart.py" })).toContain("whole cents");
});

test("outside a repository each call says so", async () => {
  const { call } = await connect(sandbox.root);
  expect(await call("search")).toMatch(/^FAILED .*not in a git work tree/s);
});

test("requests that precede the end of the input are answered, and stdout holds nothing else", () => {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const messages = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "tracelet_why", arguments: { path: "cart.py" } } },
  ];
  const input = `not JSON\n${messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("")}`;
  const options = { cwd: traced().dir, env: sandbox.env, input, encoding: "utf8" };
  const { status, stdout } = spawnSync(process.execPath, [bin, "mcp"], options);
  const answers = stdout.trimEnd().split("\n").map(JSON.parse);
  expect([status, ...answers.map(({ id }) => id)]).toEqual([0, 1, 2]);
  expect(answers[1].result.content[0].text).toContain("whole cents");

  expect(spawnSync(process.execPath, [bin, "mcp", "--help"], options).stdout).toContain("Model Context Protocol");
  const missing = spawnSync(process.execPath, [bin, "mcp", "nowhere"], options);
  expect([missing.status, missing.stderr]).toEqual([1, "tracelet: there is no folder nowhere\n"]);
});

test.each([
  ["its stdout is closed", `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n`, /EPIPE/],
  ["a message is too large", "x".repeat(11 << 20), /maximum size/],
])("the server exits when %s, though stdin stays open", async (_, input, cause) => {
  const server = spawn(process.execPath, [bin, "mcp"], { cwd: sandbox.root, env: sandbox.env });
  onTestFinished(() => server.kill());
  server.stdout.destroy();
  server.stdin.on("error", () => {}).write(input);
  const [stderr] = await Promise.all([server.stderr.toArray(), once(server, "exit")]);
  expect(stderr.join("")).toMatch(cause);
});
