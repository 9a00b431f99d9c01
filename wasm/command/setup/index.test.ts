import { expect, test } from "vitest";
import { Folder, projectRoot } from "../../../scripts/testing/sandbox.ts";
import { isSetupCommand, targets } from "./index.ts";

test.each([
  "install",
  "uninstall",
  "install --dry-run codex cursor",
  "status --json",
  "doctor --json",
  "doctor --json=true",
  "--color never doctor",
  "install --color=always",
])("%s is carried out here", (line) => expect(isSetupCommand(line.split(" "))).toBe(true));

test.each([
  "install --help",
  "doctor -h",
  "help install",
  "blame install",
  "log --grep doctor",
  "__complete doctor",
  "install now",
  "install --json",
  "doctor --dry-run",
  "log --grep status",
  "doctor --color=red",
])("%s is left to the module", (line) => expect(isSetupCommand(line.split(" "))).toBe(false));

test("the module offers the names that are carried out here", () => {
  const offered = new Folder(projectRoot, {}).tracelet("__complete", "install", "").split("\n:")[0];
  expect(offered.split("\n")).toEqual([...new Set(targets.map(({ id }) => id))]);
});
