import { expect, test } from "vitest";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { TOOLS } from "../../wasm/js/tools.ts";
import { useOpenCode } from "./harness.ts";

const start = useOpenCode();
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
  expect(await call("why", { path: "deploy.key" })).toContain("a rule which prevents");
});
