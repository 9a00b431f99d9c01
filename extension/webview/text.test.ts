import { expect, test } from "vitest";
import { pieces } from "./text.ts";

test.each([
  ["lines", "a line of a log\n".repeat(10_000), /\n$/],
  ["one line of wide characters", `x${"😀".repeat(50_000)}`, /😀$/u],
])("cuts %s without loss", (_, text, ending) => {
  const cut = pieces(text);
  expect(cut.length).toBeGreaterThan(4);
  expect(cut.join("")).toBe(text);
  for (const piece of cut) expect(piece).toMatch(ending);
});
