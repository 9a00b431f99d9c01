import { expect, test } from "vitest";
import { uninterrupted } from "./interrupted.ts";

function failing(...codes) {
  return () => {
    if (codes.length === 0) return "done";
    throw Object.assign(new Error(codes[0]), { code: codes.shift() });
  };
}

test("only an interruption is tried again", () => {
  expect(uninterrupted(failing("EINTR", "EINTR"))).toBe("done");
  expect(() => uninterrupted(failing("EINTR", "ENOSPC"))).toThrow("ENOSPC");
});
