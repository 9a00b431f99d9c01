// One story, told in every agent. The real ones must give the same blame, and the table in docs/agents.md must say what each gave.

import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { REAL } from "../../../scripts/testing/players/index.ts";
import { ALLOWED, attend, OPTIONS, type Player } from "../../../scripts/testing/players/player.ts";
import { STAND_INS } from "../../../scripts/testing/players/stand-ins.ts";
import { type Folder, projectRoot, until } from "../../../scripts/testing/sandbox.ts";
import { AGENTS } from "../../js/agents.ts";
import { owners, setStage, tasklets } from "./stage.ts";

const START = {
  "app.py": "first = 1\n\nmiddle = 2\n\nlast = 3\n",
  "long.sh": "echo 'begun = 1' > begun.py\nexec sleep 60\n",
};
// It writes well before its end, so that only knowing its start tells its work from the person's.
const FAILING = "echo 'failing = 1' > failed.py; sleep 2; exit 3";

/** Each line's prompt. */
const BLAME = {
  "first = 1": "",
  "middle = 2": "",
  "final = 'edited'": "Build it",
  "failing = 1": "Build it",
  "while_asked_about_the_command = 1": "",
  "after_the_failed_edit = 1": "",
  "between_turns = 1": "",
  "while_refusing = 1": "",
  "helped = 1": "Delegate it",
  "begun = 1": "Run long",
  "after_the_interruption = 1": "",
  "tidied = 1": "Tidy up",
};
/** Typed into the file that is about to be edited. OpenCode and Copilot CLI write over it. */
const AT_RISK = "while_asked_about_the_edit = 1";
const FILES = ["app", "failed", "mine", "refused", "helper", "begun", "later", "tidy"].map((name) => `${name}.py`);

async function tell(agent: Player, repo: Folder) {
  /** What the person does at the next permission prompt. They refuse if it returns false. */
  let meanwhile: (() => unknown) | undefined;
  const answer = async (request) => {
    if (request.kind === "question") return request.choose("Safe");
    if (request.kind === "plan") return request.close();
    const act = meanwhile;
    meanwhile = undefined;
    return (await act?.()) === false ? request.deny() : request.allow();
  };
  const turn = (text: string, steps, mode?: "plan") => attend(agent, agent.prompt(text, steps.flat(), mode), answer);
  const asking = (step, act: () => unknown) => () => {
    meanwhile = act;
    return step;
  };

  const question = { reasoning: "Private thoughts", text: "One question.", ...agent.ask("Which way?") };
  await turn("Plan it", [question, agent.propose("Rename the last.", "I will wait.")], "plan");

  await turn("Build it", [
    agent.read("app.py"),
    asking(agent.edit("app.py", "last = 3\n", "final = 'edited'\n"), () =>
      repo.write({ "app.py": `${AT_RISK}\n${repo.read("app.py")}` }),
    ),
    asking(agent.shell(FAILING), () => {
      repo.write({ "mine.py": "while_asked_about_the_command = 1\n" });
      return sleep(1500);
    }),
    agent.edit("app.py", "absent = 0\n", "after_the_failed_edit = 1\n"),
    { text: "Built." },
  ]);
  appendFileSync(repo.path("app.py"), "\nafter_the_failed_edit = 1\nbetween_turns = 1\n");

  await turn("Try it", [
    asking(agent.shell("echo 'never = 1' > refused.py"), () => {
      repo.write({ "refused.py": "while_refusing = 1\n" });
      return false;
    }),
  ]);
  await turn("Delegate it", [agent.delegate([agent.write("helper.py", "helped = 1\n")]), { text: "Delegated." }]);

  const long = turn("Run long", [agent.shell(ALLOWED)]);
  await Promise.race([long, until("the command", () => repo.has("begun.py"))]);
  await sleep(1500);
  await agent.interrupt();
  await long;
  await sleep(500);
  repo.write({ "later.py": "after_the_interruption = 1\n" });

  await turn("Tidy up", [agent.write("tidy.py", "tidied = 1\n"), { text: "Tidied." }]);
  await agent.end();
}

/** An agent's column of the table in the docs. */
function documented(title: string) {
  const page = readFileSync(join(projectRoot, "docs", "agents.md"), "utf8");
  const table = /^\| Recorded \|.*\n(?:\|.*\n)+/m.exec(page)[0].trim().split("\n");
  const [head, , ...rows] = table.map((row) => row.split("|").map((cell) => cell.trim()));
  const column = head.findIndex((name) => name !== "" && title.startsWith(name));
  return Object.fromEntries(rows.map((row) => [row[1], row[column]]));
}

test("every agent is in the story", () => {
  const told = new Set([...REAL, ...STAND_INS].map(({ tool }) => tool));
  expect([...told].sort()).toEqual(AGENTS.map(({ names }) => names[0]).sort());
});

describe.each([...REAL, ...STAND_INS])("$title", (cast) => {
  let stage: Awaited<ReturnType<typeof setStage>>;
  let found: Record<string, string>;
  const expected = Object.fromEntries(Object.entries(BLAME).map(([line, by]) => [line, by && `${cast.tool}: ${by}`]));

  beforeAll(async () => {
    stage = await setStage(cast, START, true);
    stage.install(cast.tool);
    await tell(await cast.start(stage), stage.repo);
    found = owners(stage.repo, ...FILES);
    if (AT_RISK in found) expected[AT_RISK] = "";
    stage.repo.commit("Tell the story");
  });
  afterAll(async () => expect(await stage.strike()).toBe(""));

  test.runIf(REAL.includes(cast))("every line has its owner, before and after a commit", () => {
    expect(found).toEqual(expected);
    expect(owners(stage.repo, ...FILES)).toEqual(expected);
  });

  test.runIf(!REAL.includes(cast))("no line has a wrong owner", () => {
    expect(Object.keys(found).sort()).toEqual(Object.keys(expected).sort());
    expect(Object.entries(found).filter(([line, owner]) => owner && owner !== expected[line])).toEqual([]);
  });

  test("the conversation holds what the user typed, once, and no reasoning or refused command", () => {
    const all = tasklets(stage.repo);
    const prompts = all.flatMap(({ prompts }) => prompts);
    expect(prompts.map(({ text }) => text)).toEqual([
      "Plan it",
      "Build it",
      "Try it",
      "Delegate it",
      "Run long",
      "Tidy up",
    ]);
    expect(all[0].prompts).toHaveLength(2);
    expect(prompts[1].commands.filter(({ text }) => text === FAILING)).toHaveLength(1);
    expect(JSON.stringify(prompts)).not.toMatch(/Private thoughts|never = 1|A report/);
  });

  test("the docs say what is recorded", () => {
    const all = tasklets(stage.repo);
    const [plan, build, , delegation] = all.flatMap(({ prompts }) => prompts);
    const traced = (line: string, among = found) => among[line] === expected[line];
    const priced = !stage.repo.tracelet("stats").includes("The cost is unknown");
    rmSync(stage.repo.path(".git/tracelet"), { recursive: true });
    stage.run(stage.repo, "import");
    const asked = [{ text: "Which way?", options: OPTIONS, answers: ["Safe"] }];
    const recorded = {
      "Prompts and replies": build.reply === "Built." && /One question.*Rename the last/s.test(plan.reply),
      "Plan mode": plan.type === "plan" && build.type === "build",
      "Questions and answers": expect.objectContaining({ questions: asked }).asymmetricMatch(plan),
      Model: /^[\w-]+\/./.test(all[0].model),
      Tokens: delegation.tokens?.input === 4000 || delegation.tokens?.input === 5000,
      Cost: all[0].cost > 0 || priced,
      Edits: traced("final = 'edited'") && traced("tidied = 1"),
      "Edits by a command": traced("failing = 1"),
      "A failed command's exit code": build.commands.some(({ exit_code }) => exit_code === 3),
      "A subagent's edits": traced("helped = 1"),
      "What an interrupted command wrote": traced("begun = 1"),
      "Past sessions": traced("final = 'edited'", owners(stage.repo, "app.py")),
    };
    const cells = Object.entries(recorded).map(([row, is]) => [row, is ? "yes" : "no"]);
    expect(documented(cast.title)).toEqual(Object.fromEntries(cells));
  });
});
