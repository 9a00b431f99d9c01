import { expect, test } from "vitest";
import { reach } from "./tools.ts";

const patchText = [
  "*** Begin Patch",
  "*** Update File: a b.txt ",
  "*** Move to:c.txt",
  "+*** Add File: only text in a hunk",
  "*** Delete File: d.txt",
  "*** Add File: d.txt",
  "*** End Patch",
].join("\r\n");

test.each([
  ["read", { filePath: "a.txt" }, "none"],
  ["edit", { filePath: "a.txt" }, ["a.txt"]],
  ["apply_patch", { patchText }, ["a b.txt", "c.txt", "d.txt"]],
  ["bash", { command: "ls" }, "any"],
  ["files_write", { filePath: "a.txt" }, "any"],
  ["write", { path: "another plugin's own write tool" }, "any"],
  ["write", { filePath: "" }, "any"],
  ["apply_patch", null, "any"],
])("reach of %s with %j", (tool, args, expected) => {
  expect(reach(tool, args)).toEqual(expected);
});
