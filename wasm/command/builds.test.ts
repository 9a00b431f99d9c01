// The two builds that ship must answer alike, byte for byte.

import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { projectRoot, Sandbox } from "../../scripts/testing/sandbox.ts";
import { findNative } from "./native.ts";

const sandbox = new Sandbox();
afterAll(() => sandbox.remove());

const dist = join(projectRoot, "dist");
const fixture = join(projectRoot, "wasm", "internal", "released", "testdata", "0.1.0");
const released = JSON.parse(readFileSync(join(fixture, "answers.json"), "utf8"));
const ids = released.owner.filter(({ args }) => args[0] === "show").map(({ args }) => args.at(-1));
const [newest, oldest] = [ids[0], ids.at(-1)];

/** What the released command lines leave out: the text for people, and later commands. */
const more = `
  blame cart.py; log; log -n 2; log -S TAX_RATE; show ${oldest}; show --patch ${oldest}; show --stat ${newest}; stats
  search --json tax; review --json HEAD~4; revert --dry-run ${oldest}; import --dry-run codex
  summarize --dry-run; retitle ${newest} Renamed; status --nonsense; help log`;
const steps = [
  ...released.owner.filter(({ args }) => args[0] !== "show"),
  ...more.split(/[;\n]/).flatMap((line) => (line.trim() ? [{ args: line.trim().split(" ") }] : [])),
  ...released.commands,
];

function play(TRACELET_NATIVE: string) {
  const top = join(sandbox.root, "played");
  rmSync(top, { recursive: true, force: true });
  rmSync(sandbox.env.XDG_STATE_HOME, { recursive: true, force: true });
  sandbox.repository({}, top).run(["tar", "--no-same-owner", "-xzf", join(fixture, "repositories.tar.gz")]);
  const options = { cwd: join(top, "owner"), env: { ...sandbox.env, TRACELET_NATIVE }, encoding: "utf8" };
  return steps.map(({ args, stdin: input }) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [join(dist, "tracelet.js"), ...args], {
      ...options,
      input,
    });
    // A sync's records and what gc packs hold the time of day, and are named and sized by it.
    const timed = args[0] === "gc" || (args[0] === "sync" && args.includes("--dry-run"));
    return { args: args.join(" "), status, stderr, stdout: timed ? Object.keys(JSON.parse(stdout)) : stdout };
  });
}

test.skipIf(!findNative(dist, {}))("every command answers natively as in the module", { timeout: 600_000 }, () => {
  const native = play("1");
  expect(native).toEqual(play("0"));
  expect(native.filter(({ status }) => status === 0).length).toBeGreaterThan(60);

  const listed = [
    ...sandbox
      .folder()
      .tracelet("--help")
      .matchAll(/^ {2}([a-z]+) {2,}[A-Z]/gm),
  ].map(([, name]) => name);
  expect(listed).toContain("blame");
  expect(steps.map(({ args }) => args[0])).toEqual(expect.arrayContaining(listed));
});
