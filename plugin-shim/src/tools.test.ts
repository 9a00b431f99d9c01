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
  ["read", { filePath: "a.txt" }, undefined],
  ["tracelet_why", { path: "a.txt" }, undefined],
  ["edit", { filePath: "a.txt" }, { paths: ["a.txt"] }],
  ["apply_patch", { patchText }, { paths: ["a b.txt", "c.txt", "d.txt"] }],
  ["bash", { command: "ls" }, { command: "ls" }],
  ["bash", { command: "ls", workdir: "../x" }, { command: "ls", dir: "../x" }],
  ["files_write", { filePath: "a.txt" }, {}],
  ["write", { path: "another plugin's own write tool" }, {}],
  ["write", { filePath: "" }, {}],
  ["apply_patch", null, {}],
])("reach of %s with %j", (tool, args, expected) => {
  expect(reach(1, tool, args)).toEqual(expected);
});

test.each([
  ["execute", { code: "return 1" }, undefined],
  ["write", { path: "a.txt" }, { paths: ["a.txt"] }],
  ["patch", { patchText }, { paths: ["a b.txt", "c.txt", "d.txt"] }],
  ["shell", { command: "ls", workdir: "../x" }, { command: "ls", dir: "../x" }],
  ["task", { prompt: "another plugin's tool" }, {}],
])("reach of %s with %j in version 2", (tool, args, expected) => {
  expect(reach(2, tool, args)).toEqual(expected);
});
