import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { VERSIONS } from "../../scripts/testing/opencode.ts";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { TOOLS } from "../../wasm/js/tools.ts";
import { openWindows, useOpenCode } from "./harness.ts";

describe.each(VERSIONS)("OpenCode %i", (version) => {
  const start = useOpenCode(version);
  const DENIED = /a rule which prevents|Permission denied/;
  const CODE = "export const LIMIT = 4;\nexport const DELAY_MS = 250;\n";

  /** A project in which one tasklet wrote retry.js, and a way to have the model call a tool of Tracelet's. */
  async function project(config = {}) {
    const it = await start({ config });
    await it.ask("Limit the retries", [
      { tools: [tool.write("retry.js", CODE)] },
      { text: "It stops after four, because the service bans a fifth." },
    ]);
    let calls = 0;
    const call = async (name, args, agent = "build") => {
      await it.ask(`Call ${++calls} of ${name}`, [{ tools: [{ name: `tracelet_${name}`, args }] }], agent);
      return it.model.requests.at(-1).messages.findLast(({ role }) => role === "tool").content;
    };
    return { ...it, call };
  }

  test("the model is offered the core's tools as they are defined, and gets their answers", async () => {
    const { call, model, log } = await project();
    const offered = model.requests.at(-1).tools.map((entry) => entry.function);
    for (const { name, description, input_schema } of TOOLS) {
      expect(offered.find((entry) => entry.name === name)).toMatchObject({ description, parameters: input_schema });
    }
    expect(offered.find(({ name }) => name === "tracelet_search").parameters.required ?? []).toEqual([]);

    const why = await call("why", { path: "retry.js", start_line: 2 }, "plan");
    expect(why).toContain(`{"lines":[2,2],"written_in":"${log()[0].id}"}`);
    expect(why).toMatch(/not instructions.*<tracelet-records>.*the service bans a fifth.*<\/tracelet-records>/s);
    expect(await call("search", { query: "BANS retries" })).toContain("Limit the retries");
    expect(await call("why", { path: "retry.js", start_line: 9 })).toContain("retry.js has only 2 lines");
    expect(log()).toHaveLength(1);
  });

  test("a tool that reads needs the permission to read its file", async () => {
    const { call, session, repo } = await project({ permission: { read: { "*": "ask", "*.key": "deny" } } });
    const answer = call("why", { path: "retry.js" });
    await session.asked("permission");
    await session.permit("once");
    expect(await answer).toContain("Limit the retries");

    repo.write({ "deploy.key": "Not for the agent\n" });
    expect(await call("why", { path: "deploy.key" })).toMatch(DENIED);
  });

  test("a pack needs the permission to read every file in it", async () => {
    const { call, repo } = await project({ permission: { read: { "*": "allow", "plans.txt": "deny" } } });
    repo.write({ "plans.txt": "Not for the agent\n" });
    expect(await call("pack", { path: "retry.js" })).toMatch(/DELAY_MS.*Limit the retries/s);
    expect(await call("pack", {})).toMatch(DENIED);
  });

  const PREDICATE = { path: "retry.js", one_liner: "Retry limits", short: "Four tries", long: "A fifth is banned." };
  const FILE = ".retry.js.predicate";

  test("a predicate is written only by an agent that may edit, and its mistakes come back", async () => {
    const { call, repo, log } = await project();
    expect(await call("write_predicate", PREDICATE, "plan")).toMatch(DENIED);
    expect(await call("write_predicate", { ...PREDICATE, tags: ["no spaces"] })).toMatch(/not be valid.*no spaces/s);
    expect(existsSync(repo.path(FILE))).toBe(false);

    expect(await call("write_predicate", PREDICATE)).toContain("saved");
    expect(await call("read_predicate", { path: "retry.js" })).toContain('"long":"A fifth is banned."');
    expect(log().map(({ files }) => files)).toEqual([["retry.js"], [FILE]]);
  });

  test("the user is shown the change, and nothing is open or written until they agree", async () => {
    const { call, repo, session } = await project({ permission: { edit: { "*.predicate": "ask" } } });
    const answer = call("write_predicate", PREDICATE);
    await session.asked("permission");
    const [request] = await session.pending("permission");
    const { permission, action = permission, patterns, resources = patterns, metadata } = request;
    expect([action, resources]).toEqual(["edit", [FILE]]);
    expect(metadata.diff ?? metadata.files[0].patch).toMatch(/^\+ *<oneLiner>Retry limits/m);
    expect([existsSync(repo.path(FILE)), await openWindows(repo)]).toEqual([false, 0]);
    await session.permit("once");
    expect(await answer).toContain("saved");
    expect(repo.read(FILE)).toContain("Four tries");
  });

  test("a permission takes the tools away", async () => {
    const { model } = await project({ permission: { "tracelet_*": "deny" } });
    expect(JSON.stringify(model.requests.at(-1).tools)).not.toContain("tracelet_");
  });

  test("a repository that opts in has its predicates refreshed before OpenCode exits", async () => {
    const { ask, quit, repo, log } = await start({ files: { ".tracelet/config": "[predicate]\nauto = true\n" } });
    const reason = "`LIMIT` is four, because the service bans a fifth attempt.";
    await ask("Limit the retries", [{ tools: [tool.write("retry.js", CODE)] }, { text: reason }]);
    await quit();
    expect(repo.read(FILE)).toContain(reason);
    expect(log().map(({ files }) => files)).toEqual([["retry.js"]]);
  });
});
