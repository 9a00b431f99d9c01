import { join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { expect, test } from "vitest";
import { projectRoot } from "../../scripts/testing/sandbox.ts";
import { compile } from "./compile.ts";

test("compiling leaves V8's flags as they were, also when it fails", () => {
  const flags = cachedDataVersionTag();
  expect(compile(join(projectRoot, "dist", "tracelet.wasm"))).toBeInstanceOf(WebAssembly.Module);
  expect(cachedDataVersionTag()).toBe(flags);
  expect(() => compile(join(projectRoot, "package.json"))).toThrow("magic");
  expect(cachedDataVersionTag()).toBe(flags);
});
