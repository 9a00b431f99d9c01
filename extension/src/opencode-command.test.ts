import { expect, test } from "vitest";
import { openCodeCommand } from "./opencode-command.ts";

test("a plan stays a plan, and a dash starts no option", async () => {
  expect(
    await openCodeCommand({ text: "--help", type: "plan" }, { env: { PATH: "/none" }, openCodePath: "oc" }),
  ).toEqual({
    shellPath: "oc",
    shellArgs: ["--agent=plan", "--prompt=--help"],
  });
});

test.each([
  ["go", "", /not on PATH/],
  ["go", "C:\\npm\\opencode.CMD", /only a shell/],
  [" \n", "oc", /empty/],
  ["a\0b", "oc", /NUL/],
  ["é".repeat(70_000), "oc", /too long/],
])("refusal %# names its cause", async (text, openCodePath, cause) => {
  await expect(openCodeCommand({ text, type: "build" }, { env: { HOME: "/none" }, openCodePath })).rejects.toThrow(
    cause,
  );
});
