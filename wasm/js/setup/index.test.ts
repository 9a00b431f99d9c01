import { expect, test } from "vitest";
import { isSetupCommand } from "./index.ts";

test.each([
  "install",
  "uninstall",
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
  "doctor --color=red",
])("%s is left to the module", (line) => expect(isSetupCommand(line.split(" "))).toBe(false));
