import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { projectRoot, Sandbox } from "../../scripts/testing/sandbox.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.remove());

const bin = join(projectRoot, "dist", "tracelet.js");
const repo = sandbox.repository({ "app.txt": "written by a person\n" });
const options = { cwd: repo.dir, env: sandbox.env, encoding: "utf8" };

/** Records turns until the command is killed, some time after its first, and lists those that it acknowledged. */
async function recordUntilKilled(round, delay) {
  const child = spawn(process.execPath, [bin, "record"], options);
  const closed = once(child, "close");
  child.stdin.on("error", () => {});
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = async (event) => {
    child.stdin.write(`${JSON.stringify(event)}\n`);
    const { done, value } = await answers.next();
    if (!done) expect(JSON.parse(value)).toEqual({ ok: true });
    return !done;
  };
  const acknowledged = [];
  for (let turn = 0; ; turn++) {
    const text = `round ${round} turn ${turn}`;
    const ids = { session_id: "s", prompt_id: text, call_id: text };
    if (!(await send({ event: "prompt", ...ids, type: "build", text, timestamp: "2026-03-14T09:00:00Z" }))) break;
    if (!(await send({ event: "tool-start", ...ids, ...(turn % 2 && { paths: ["app.txt"] }) }))) break;
    appendFileSync(repo.path("app.txt"), `${text}\n`);
    if (!(await send({ event: "tool-end", ...ids }))) break;
    if (acknowledged.push(text) === 1) void sleep(delay).then(() => child.kill("SIGKILL"));
  }
  await closed;
  expect(acknowledged).not.toEqual([]);
  return acknowledged;
}

test("what the command acknowledged survives SIGKILL", { timeout: 180_000 }, async () => {
  const acknowledged = [];
  for (const delay of [0, 7, 19, 43, 97, 211]) acknowledged.push(...(await recordUntilKilled(delay, delay)));
  repo.tracelet("gc");

  const { ranges, tasklets } = JSON.parse(repo.tracelet("blame", "--json", "app.txt"));
  const lines = repo.read("app.txt").split("\n");
  for (const text of acknowledged) {
    const line = lines.indexOf(text) + 1;
    const range = ranges.find(({ start, end }) => start <= line && line <= end);
    expect(tasklets[range.tasklets[0]].prompts.at(-1).text).toBe(text);
  }
  const { checks } = JSON.parse(spawnSync(process.execPath, [bin, "doctor", "--json"], options).stdout);
  expect(checks.find(({ name }) => name === "Store").status).not.toBe("broken");
});
