import { chmodSync, existsSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { badRemote } from "../../scripts/testing/bad-remote.ts";
import { runOpenCode, VERSIONS } from "../../scripts/testing/opencode.ts";
import { until } from "../../scripts/testing/sandbox.ts";
import { tool } from "../../scripts/testing/scripted-model.ts";
import { problems, traces, useOpenCode, useSetup } from "./harness.ts";

describe.each(VERSIONS)("OpenCode %i", (version) => {
  const setup = useSetup(version);
  const start = useOpenCode(version);
  const PUSH = "git add --all && git commit --quiet --message Greet && git push --quiet";

  function published(files = {}) {
    const repo = setup.sandbox.repository(files);
    return { repo, remote: setup.sandbox.publish(repo) };
  }

  function run(repo, text, steps, env = {}) {
    setup.model.script(text, steps);
    return runOpenCode({ ...setup, env }, repo.dir, [text]);
  }

  const writeAndPush = [{ tools: [tool.write("a.txt", "Hello to every reader\n")] }, { tools: [tool.bash(PUSH)] }];

  test("nothing is sent while the user has it off", async () => {
    const { repo, remote } = published({ ".tracelet/config": "[sync]\nauto = true\n[tracelet.sync]\nauto = true\n" });
    // With the key present, the core is asked, and so it is the core that must refuse.
    repo.git("config", "tracelet.sync.auto", "false");
    await run(repo, "Greet unasked", writeAndPush);
    expect(remote.git("log", "-1", "--format=%s")).toBe("Greet\n");
    expect(remote.git("for-each-ref", "refs/tracelet")).toBe("");
  });

  test("what the agent pushes reaches a teammate with its prompts", async () => {
    const { repo, session, ask } = await start();
    const remote = setup.sandbox.publish(repo);
    repo.git("config", "tracelet.sync.auto", "true");
    await ask("Greet the reader", [...writeAndPush, { text: `Pushed from ${session.id}.` }]);
    await until("the traces", () => remote.git("for-each-ref", "refs/tracelet"));
    const teammate = setup.sandbox.clone(remote);
    teammate.tracelet("sync");
    expect(traces(teammate).blame("a.txt")).toEqual(["Greet the reader"]);
    expect(traces(teammate).log()[0].prompts[0].reply).toBe(`Pushed from ${session.id}.`);
  });

  test("a silent remote holds up neither recording nor the exit", async () => {
    const silent = await badRemote("silent");
    onTestFinished(silent.stop);
    const { repo, ask, blame } = await start();
    setup.sandbox.publish(repo);
    const other = published().repo;
    for (const each of [repo, other]) {
      each.git("remote", "set-url", "origin", silent.url);
      each.git("config", "tracelet.sync.auto", "true");
      // Longer than this test may take, so waiting for the remote fails it.
      each.git("config", "tracelet.share.timeout", "3000");
    }
    await ask("Say hello", [{ text: "Hello." }]);
    await until("the sync to hang", silent.requests);
    await ask("Write meanwhile", [{ tools: [tool.write("b.txt", "Written while the remote is silent\n")] }]);
    expect(blame("b.txt")).toEqual(["Write meanwhile"]);

    // The turn lasts until a sync, which the timer starts, is waiting for the remote.
    const hanging = tool.bash("until [ -e .git/hanging ]; do sleep 0.1; done");
    const exit = run(other, "Say goodbye", [{ tools: [hanging] }]);
    await until("the second sync to hang", () => silent.requests() === 2);
    other.write({ ".git/hanging": "" });
    expect((await exit).status).toBe(0);
  });

  test("it asks for no password, and says once that it failed", async () => {
    const locked = await badRemote("locked");
    onTestFinished(locked.stop);
    const { repo } = published({ "ask.sh": '#!/bin/sh\ntouch "$0.ran"\n' });
    chmodSync(repo.path("ask.sh"), 0o755);
    repo.git("remote", "set-url", "origin", locked.url);
    repo.git("config", "tracelet.sync.auto", "true");
    // The second step lasts until a sync, which the timer starts, has failed.
    const failed = [{ tools: [tool.bash("until grep -qs failing .git/tracelet/auto-sync.json; do sleep 0.2; done")] }];
    const first = await run(repo, "Wait for it", failed, { GIT_ASKPASS: repo.path("ask.sh") });
    // Version 2 shows nothing of its server's, so there it is the next command that tells.
    const told = version === 1 ? first.output : problems(setup.sandbox).find((line) => line.includes(repo.dir));
    expect(told.match(/Automatic sync failed: cannot reach origin/g)).toHaveLength(1);
    expect(locked.requests()).toBeGreaterThan(0);
    expect(existsSync(repo.path("ask.sh.ran"))).toBe(false);
    expect((await run(repo, "Say no more", [{ text: "No more." }])).output).not.toContain("sync");
  });
});
