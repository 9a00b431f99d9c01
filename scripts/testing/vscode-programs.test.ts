import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Sandbox } from "./sandbox.ts";
import { findPrograms, programsOrSkip } from "./vscode-programs.ts";

let sandbox: Sandbox;

beforeEach(() => {
  sandbox = new Sandbox();
  // With nothing on PATH, nothing can be installed.
  const env = { PATH: "", XDG_CACHE_HOME: sandbox.home, TRACELET_CODE_SERVER: "", TRACELET_CHROMIUM: "", CI: "" };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  sandbox.remove();
});

test("without code-server the tests are skipped, with the mend", () => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  expect(programsOrSkip()).toBeUndefined();
  expect(write).toHaveBeenCalledWith(expect.stringMatching(/SKIPPING[\s\S]*micromamba create/));
});

test("under CI that is a failure", () => {
  vi.stubEnv("CI", "true");
  expect(programsOrSkip).toThrow(/code-server was not found/);
});

test("the environment can name both programs", () => {
  const { dir } = sandbox.folder({ "bin/node": "", "share/code-server/out/node/entry.js": "", browser: "" });
  vi.stubEnv("TRACELET_CODE_SERVER", dir);
  expect(findPrograms()).toContain("TRACELET_CHROMIUM");
  vi.stubEnv("TRACELET_CHROMIUM", join(dir, "browser"));
  expect(findPrograms()).toMatchObject({ chromium: join(dir, "browser") });
});
