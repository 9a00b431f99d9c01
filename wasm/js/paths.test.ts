import { expect, test } from "vitest";
import { encodeParams, toCorePath } from "./paths.ts";

test.each([
  ["c:\\work\\app", "C:/work/app"],
  ["C:/work\\app", "C:/work/app"],
  ["\\\\?\\d:\\long", "D:/long"],
  ["\\\\server\\share\\app", "//server/share/app"],
  ["\\\\?\\UNC\\server\\share", "//server/share"],
  ["src\\app.py", "src/app.py"],
])("on Windows %s is %s", (path, expected) => {
  expect(toCorePath(path, "win32")).toBe(expected);
  expect(toCorePath(path, "linux")).toBe(path);
});

test("only the paths among the parameters are converted", () => {
  const params = { dir: "c:\\app", path: "a\\b", grep: "\\d", event: { text: "c:\\x", paths: ["c:\\app\\f"] } };
  expect(JSON.parse(encodeParams(params, "win32"))).toEqual({
    dir: "C:/app",
    path: "a/b",
    grep: "\\d",
    event: { text: "c:\\x", paths: ["C:/app/f"] },
  });
  expect(JSON.parse(encodeParams(params, "darwin"))).toEqual(params);
});
