// Drives dist/tracelet.vsix in real VS Code. The suites are in one test file so that they can share a window.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe } from "vitest";
import { projectRoot } from "../../scripts/testing/sandbox.ts";
import { programsOrSkip } from "../../scripts/testing/vscode-programs.ts";
import { browseSuite } from "./browse.ts";
import { columnSuite } from "./column.ts";
import { compareSuite } from "./compare.ts";
import { firstRunSuite } from "./first-run.ts";
import { forgetSuite } from "./forget.ts";
import { formsSuite } from "./forms.ts";
import { importSuite } from "./import.ts";
import { manyAgentsSuite } from "./many-agents.ts";
import { notesSuite } from "./notes.ts";
import { onDemandSuite } from "./on-demand.ts";
import { packSuite } from "./pack.ts";
import { panelSuite } from "./panel.ts";
import { reuseSuite } from "./reuse.ts";
import { reviewSuite } from "./review.ts";
import { stayingSuite } from "./staying.ts";
import { storySuite } from "./story.ts";
import { teamSuite } from "./team.ts";
import { wholeWaySuite } from "./whole-way.ts";
import { closeWindow, openWindow, vscode } from "./window.ts";

const programs = programsOrSkip();

describe.skipIf(!programs)("in VS Code", () => {
  beforeAll(() => openWindow(programs));
  afterAll(closeWindow);
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    const folder = join(projectRoot, ".cache", "failures");
    mkdirSync(folder, { recursive: true });
    await vscode.page.screenshot({ path: join(folder, `${task.name.replace(/\W+/g, "-")}.png`) });
  });

  // This one is first, since it needs a window in which blame was never asked for.
  describe("first run", firstRunSuite);
  describe("on demand", onDemandSuite);
  describe("the column", columnSuite);
  describe("other forms", formsSuite);
  describe("the panel", panelSuite);
  describe("the story", storySuite);
  describe("before and after", compareSuite);
  describe("reuse", reuseSuite);
  describe("browsing", browseSuite);
  describe("forgetting", forgetSuite);
  describe("packs", packSuite);
  describe("git-ai notes", notesSuite);
  describe("importing", importSuite);
  describe("the whole way", wholeWaySuite);
  describe("many agents", manyAgentsSuite);
  describe("reviewing", reviewSuite);
  // These are last, since they reload the window.
  describe("in a team", teamSuite);
  describe("staying on", stayingSuite);
});
