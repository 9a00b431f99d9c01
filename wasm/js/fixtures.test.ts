// Stores that earlier releases wrote. Neither they nor their answers are ever edited: see docs/format.md.

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { answer, fixtures, newcomer, tar } from "../../scripts/testing/fixture.ts";
import { Folder, Sandbox } from "../../scripts/testing/sandbox.ts";

/** An object may gain fields. Every recorded value, and every list's length and order, must stay. */
function expectAnswers(repo: Folder, answers, commands = /./) {
  const chosen = answers.filter(({ args }) => commands.test(args[0]));
  expect(chosen).not.toEqual([]);
  for (const { args, answer: then } of chosen) expect(answer(repo, args), args.join(" ")).toMatchObject(then);
}

describe.each(readdirSync(fixtures))("the frozen store %s", (name) => {
  const answers = JSON.parse(readFileSync(join(fixtures, name, "answers.json"), "utf8"));
  let sandbox: Sandbox;
  let top: Folder;
  let owner: Folder;

  beforeEach(() => {
    sandbox = new Sandbox();
    top = sandbox.folder();
    tar(name, ["--no-same-owner", "-xzf"], top.dir);
    owner = new Folder(top.path("owner"), sandbox.env);
  });
  afterEach(() => sandbox.remove());

  test("answers as it did when it was written", () => expectAnswers(owner, answers.owner));

  test("needs no cache, and syncs without taking anything in twice", () => {
    rmSync(owner.path(".git/tracelet/cache"), { recursive: true });
    expect(answer(owner, ["sync", "--json"])).toMatchObject({ received: 0 });
    expectAnswers(owner, answers.owner, /blame|log/);
  });

  test("has a remote that a fresh clone can read", () => expectAnswers(newcomer(top, sandbox), answers.newcomer));
});
