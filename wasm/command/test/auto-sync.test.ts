import { expect, onTestFinished, test } from "vitest";
import { claudeCode } from "../../../scripts/testing/players/claude-code.ts";
import { until } from "../../../scripts/testing/sandbox.ts";
import { owners, setStage } from "./stage.ts";

test.each([
  ["the native command", "1"],
  ["the module", "0"],
])("what an agent pushes reaches a teammate, through hooks that run %s", async (_, native) => {
  const stage = await setStage({ title: "Claude Code" });
  onTestFinished(async () => expect(await stage.strike()).toBe(""));
  const { sandbox, repo } = stage;
  sandbox.env.TRACELET_NATIVE = native;
  const remote = sandbox.publish(repo);
  repo.git("config", "tracelet.sync.auto", "true");
  stage.install("claude-code");

  const agent = await claudeCode(stage);
  const push = agent.shell("git add --all && git commit --quiet --message Add && git push --quiet");
  // The prompt's own sync comes just before the push, so the next must wait until it is due.
  await agent.prompt("Add it", [agent.write("new.py", "added = 1\n"), push]);
  await agent.end();

  const teammate = sandbox.clone(remote);
  await until("the sync", () => remote.git("for-each-ref", "refs/tracelet"));
  teammate.tracelet("sync");
  expect(owners(teammate, "new.py")).toEqual({ "added = 1": "claude-code: Add it" });
  // The jobs still write in the sandbox until they have seen that nothing more is due.
  await until("the jobs to end", () => !repo.run(["ps", "-eo", "args"]).includes(`"Sync":["${repo.dir}`));
});
