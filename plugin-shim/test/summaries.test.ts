import { describe, expect, onTestFinished, test } from "vitest";
import { runOpenCode, VERSIONS } from "../../scripts/testing/opencode.ts";
import { serveOpenCode } from "../../scripts/testing/opencode-server.ts";
import { until } from "../../scripts/testing/sandbox.ts";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { problems, texts, traces, useSetup } from "./harness.ts";

describe.each(VERSIONS)("OpenCode %i", (version) => {
  const setup = useSetup(version);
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
    const server = await serveOpenCode({ ...setup, config });
    onTestFinished(() => server.stop());
    setup.model.requests.length = 0;
    return server;
  }

  function script(text, path) {
    setup.model.script(text, [{ tools: [tool.write(path, `The text of ${path}\n`)] }, { text: "Done." }]);
    return text;
  }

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
    await until("its session to go", async () => (await server.titles(repo.dir)).length === 1);

    const [request, ...others] = asked();
    expect(others).toEqual([]);
    expect(request.model).toBe("gpt-patch");
    expect(request.tools ?? []).toEqual([]);
    expect(JSON.stringify(request)).toContain("Write a greeting with [REDACTED]");
    expect(JSON.stringify(request)).not.toMatch(/ghp_|Always use tabs/);

    setup.model.withoutTools = { text: "I would rather not." };
    await session.prompt(script("Write another", "b.txt"));
    await until("the second request", () => asked().length === 2);
    await until("its session to go", async () => (await server.titles(repo.dir)).length === 1);
    await server.close(repo.dir);
    const log = traces(repo).log();
    expect(log.map(texts)).toEqual([["Just look", `Write a greeting with ${secret}`], ["Write another"]]);
    expect(log.map(({ summary }) => summary.model)).toEqual(["scripted/gpt-patch", undefined]);
    expect(log[0]).toMatchObject({ summary: WRITTEN, model: "scripted/demo", tokens: { input: 4000 } });
    expect(await server.titles(repo.dir)).toEqual(["Scripted"]);
    expect(problems(setup.sandbox)).toEqual([expect.stringContaining("holds no summary")]);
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
    expect(await server.titles(repo.dir)).toEqual(["Scripted"]);
  });

  test("opencode run asks for one only where it can wait for the answer", async () => {
    setup.model.withoutTools = reply;
    const repo = optedIn();
    setup.model.requests.length = 0;
    const run = await runOpenCode({ ...setup, config }, repo.dir, [script("Write once", "a.txt")]);
    expect(run.status).toBe(0);
    expect(traces(repo).log().map(texts)).toEqual([["Write once"]]);
    expect([asked().length, traces(repo).log()[0].summary.model]).toEqual(
      version === 1 ? [0, undefined] : [1, "scripted/gpt-patch"],
    );
  });
});
