import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { pastSession } from "../../../../scripts/testing/past-session.ts";
import { type Folder, projectRoot, Sandbox } from "../../../../scripts/testing/sandbox.ts";
import { findProgram } from "../programs.ts";

const OFFER = "Found 1 past session of this repository. To give its lines an answer, run: tracelet import";

let sandbox: Sandbox;
let repo: Folder;
/** The whole of PATH, so that the user's own agents and editors are out of reach. */
let bin: Folder;

beforeEach(() => {
  sandbox = new Sandbox();
  repo = sandbox.repository({ "README.md": "A sample.\n" });
  bin = sandbox.folder();
  symlinkSync(findProgram("git", process.env), bin.path("git"));
  pastSession(sandbox, repo, { text: "Add tax", writes: { "tax.py": "tax = rate * price_of(item)\n" } });
});
afterEach(() => sandbox.remove());

function tracelet(folder: Folder, ...args: string[]) {
  const options = { cwd: folder.dir, env: { ...sandbox.env, PATH: bin.dir }, encoding: "utf8" } as const;
  return spawnSync(process.execPath, [join(projectRoot, "dist", "tracelet.js"), ...args], options);
}

test("install ends by offering the import, until it is done", () => {
  const install = () => tracelet(repo, "install", "claude-code");
  expect(install()).toMatchObject({ status: 0, stderr: "", stdout: expect.stringMatching(`\n\n${OFFER}\n$`) });
  pastSession(sandbox, repo, { text: "Explain the tax" });
  expect(install().stdout).toContain("Found 2 past sessions of this repository. To give their lines");
  tracelet(repo, "import");
  expect(install().stdout).not.toContain("past session");
});

test("install offers nothing outside a repository, in another one, or in one that git cannot read", () => {
  const damaged = sandbox.repository();
  damaged.write({ ".git/config": "[" });
  for (const folder of [sandbox.folder(), sandbox.repository(), damaged]) {
    const ran = tracelet(folder, "install", "claude-code");
    expect(ran).toMatchObject({ status: 0, stderr: "", stdout: expect.not.stringContaining("import") });
  }
});

test("status and doctor offer the import, and take it for no proof of recording", () => {
  tracelet(repo, "install", "claude-code");
  const before = JSON.parse(tracelet(repo, "status", "--json").stdout);
  expect(before.next).toContain(OFFER);
  expect(tracelet(repo, "status").stdout).toContain(`\n${OFFER}\n\n`);
  expect(tracelet(repo, "doctor").stdout).toMatch(/Past sessions +Found 1 past session.*\n.*run: tracelet import\n/);

  expect(tracelet(repo, "import").stdout).toContain("Imported 1 session");
  const after = JSON.parse(tracelet(repo, "status", "--json").stdout);
  expect(after).toEqual({
    ...before,
    next: before.next.replace(`\n${OFFER}`, ""),
    checks: [...before.checks, expect.objectContaining({ name: "Disk", status: "ok" })],
    disk: expect.objectContaining({ budget: 2 ** 31 }),
  });
  const { stdout } = tracelet(repo, "doctor");
  expect(stdout).toContain("never recorded in this repository");
  expect(stdout).not.toMatch(/last recorded|tracelet import/);
});
