import { expect, onTestFinished, test } from "vitest";
import { OpenCode, runOpenCode } from "../../scripts/testing/opencode.ts";
import { until } from "../../scripts/testing/sandbox.ts";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { faults, texts, traces, useSetup } from "./harness.ts";

const setup = useSetup();
const config = { small_model: "scripted/gpt-patch" };
const WRITTEN = { intent: "Greet the reader", decisions: ["Kept it to one line"], reasons: ["It is a sample"] };
const reply = { text: `\`\`\`json\n${JSON.stringify(WRITTEN)}\n\`\`\``, tokens: { input: 77, output: 7 } };
const asked = () => setup.model.requests.filter((request) => JSON.stringify(request).includes("You summarise"));
const never = () => new Promise(() => {});

function optedIn(files = {}) {
  const repo = setup.sandbox.repository(files);
  repo.git("config", "tracelet.summaries.byModel", "true");
  return repo;
}

async function serve() {
  const server = await OpenCode.start({ ...setup, config });
  onTestFinished(() => server.stop());
  setup.model.requests.length = 0;
  return server;
}

function script(text, path) {
  setup.model.script(text, [{ tools: [tool.write(path, `The text of ${path}\n`)] }, { text: "Done." }]);
  return text;
}

const titles = async (server, repo) => (await server.request(repo.dir, "/session")).map(({ title }) => title);

test("only the user can turn them on, and then they leave no trace but the summary", async () => {
  const server = await serve();
  setup.model.withoutTools = reply;
  const settings = "[summaries]\nbyModel = true\n[tracelet.summaries]\nbyModel = true\n";
  const cloned = setup.sandbox.repository({ ".tracelet/config": settings });
  await (await server.session(cloned.dir)).prompt(script("Write unasked", "a.txt"));
  await server.close(cloned.dir);
  expect(traces(cloned).log()[0].summary).toEqual({ intent: "Write unasked", decisions: [], reasons: [] });
  expect(asked()).toEqual([]);

  const repo = optedIn({ "AGENTS.md": "Always use tabs.\n" });
  const session = await server.session(repo.dir);
  const secret = `ghp_${"a1B2c3".repeat(6)}`;
  setup.model.script("Just look", [{ tools: [tool.bash("ls")] }]);
  await session.prompt("Just look");
  await session.prompt(script(`Write a greeting with ${secret}`, "a.txt"));
  await until("the summary", () => traces(repo).log()[0].summary.model);
  await until("its session to go", async () => (await titles(server, repo)).length === 1);

  const [request, ...others] = asked();
  expect(others).toEqual([]);
  expect(request.model).toBe("gpt-patch");
  expect(request.tools ?? []).toEqual([]);
  expect(JSON.stringify(request)).toContain("Write a greeting with [REDACTED]");
  expect(JSON.stringify(request)).not.toMatch(/ghp_|Always use tabs/);

  setup.model.withoutTools = { text: "I would rather not." };
  await session.prompt(script("Write another", "b.txt"));
  await until("the second request", () => asked().length === 2);
  await until("its session to go", async () => (await titles(server, repo)).length === 1);
  await server.close(repo.dir);
  const log = traces(repo).log();
  expect(log.map(texts)).toEqual([["Just look", `Write a greeting with ${secret}`], ["Write another"]]);
  expect(log.map(({ summary }) => summary.model)).toEqual(["scripted/gpt-patch", undefined]);
  expect(log[0]).toMatchObject({ summary: WRITTEN, model: "scripted/demo", tokens: { input: 4000 } });
  expect(await titles(server, repo)).toEqual(["Scripted"]);
  expect(faults(setup.sandbox)).toEqual([]);
});

test("a model that never answers holds up neither the next prompt nor the exit", async () => {
  const server = await serve();
  setup.model.withoutTools = never;
  const repo = optedIn();
  const session = await server.session(repo.dir);
  await session.prompt(script("Write first", "a.txt"));
  await until("the request", () => asked().length === 1);
  await session.prompt(script("Write second", "b.txt"));
  await server.close(repo.dir);
  expect(traces(repo).log().map(texts)).toEqual([["Write first"], ["Write second"]]);
  expect(await titles(server, repo)).toEqual(["Scripted"]);
});

test("opencode run, which would exit before the answer, asks for none", async () => {
  const repo = optedIn();
  setup.model.requests.length = 0;
  const run = await runOpenCode({ ...setup, config }, repo.dir, [script("Write once", "a.txt")]);
  expect(run.status).toBe(0);
  expect(traces(repo).log().map(texts)).toEqual([["Write once"]]);
  expect(asked()).toEqual([]);
});
