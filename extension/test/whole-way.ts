import { writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { OpenCode, offline, openCodeBinary } from "../../scripts/testing/opencode.ts";
import { until } from "../../scripts/testing/sandbox.ts";
import { ScriptedModel, tool } from "../../scripts/testing/scripted-model.ts";
import {
  agent,
  blame,
  column,
  eventually,
  notifications,
  openCodePath,
  panelText,
  panelTexts,
  press,
  repository,
  sandbox,
  vscode,
} from "./window.ts";

const PROMPTS = ["Plan how to round prices", "What about exact halves?", "go ahead"];
const BY_HAND = "from decimal import ROUND_HALF_EVEN, Decimal\n";
const BY_AGENT = 'def rounded(price):\n    return price.quantize(Decimal("0.01"), ROUND_HALF_EVEN)\n';

export function wholeWaySuite() {
  test("two plans and a build in OpenCode, git commit, AI Blame, and the three prompts are on screen", async () => {
    const folder = repository({ "price.py": BY_HAND });
    const model = await ScriptedModel.start();
    onTestFinished(() => model.stop());
    model.script(PROMPTS[0], [{ reasoning: "A private thought.", text: "I would round to cents." }]);
    model.script(PROMPTS[1], [
      { tools: [tool.question("Which way do halves go?", ["Up", "To even"])] },
      { text: "Halves will go to even." },
    ]);
    model.script(PROMPTS[2], [
      { tools: [tool.read(folder.path("price.py"))] },
      { tools: [tool.write(folder.path("price.py"), BY_HAND + BY_AGENT)] },
      { text: "Added the function." },
    ]);

    // OpenCode gets the plugin from the .vsix alone.
    await vscode.command("Tracelet: Install OpenCode Plugin");
    await eventually(notifications).toContain("opencode.json");
    const opencode = await OpenCode.start({ sandbox, model, config: { plugin: undefined } });
    onTestFinished(() => opencode.stop());
    const session = await opencode.session(folder.dir);
    await session.prompt(PROMPTS[0], "plan");
    await Promise.all([session.prompt(PROMPTS[1], "plan"), session.answer("To even")]);
    await session.prompt(PROMPTS[2], "build");
    await opencode.close(folder.dir);
    const commit = folder.commit("Round prices");

    await blame(folder.path("price.py"));
    await eventually(column).toEqual(["", `${PROMPTS[0]}|`, expect.stringMatching(/ · demo\|$/)]);
    await vscode.clickMarker(3);
    await eventually(() => panelTexts(".input:visible")).toEqual(PROMPTS);
    expect(await panelText("h1")).toMatch(/^Line 3\s1 tasklet$/);
    expect(await panelTexts(".type")).toEqual(["Plan", "Plan", "Build"]);
    expect(await panelText(".body > :first-child")).toMatch(/^Summary.*Which way do halves go\? → To even/s);
    expect(await panelTexts(".reply")).toEqual([
      "I would round to cents.",
      "Halves will go to even.",
      "Added the function.",
    ]);
    expect(await panelTexts(".question .plain")).toEqual(["Which way do halves go?", "Up", "To even"]);
    expect(await panelTexts(".chosen .plain")).toEqual(["To even"]);
    expect(await panelText("dl")).toContain(commit.slice(0, 7));
  });

  test("a prompt sent again runs in OpenCode's terminal, and its lines are marked", async () => {
    const folder = repository();
    agent(folder).play({ text: "Import the rounding mode", files: { "price.py": BY_HAND } });
    const model = await ScriptedModel.start();
    onTestFinished(() => model.stop());
    const edited = "Import the rounding mode, and use it";
    model.script(edited, [
      { tools: [tool.read(folder.path("price.py"))] },
      { tools: [tool.write(folder.path("price.py"), BY_HAND + BY_AGENT)] },
      { text: "Done." },
    ]);
    // The program that the setting names is real OpenCode, kept offline.
    const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;
    const env = Object.entries(offline({ sandbox, model })).map((pair) => quote(pair.join("=")));
    writeFileSync(openCodePath(), `#!/bin/sh\nexec env ${env.join(" ")} ${quote(openCodeBinary())} "$@"\n`, {
      mode: 0o755,
    });

    await blame(folder.path("price.py"));
    await press("Edit Prompt and Send to OpenCode");
    const send = vscode.titleButton(/^Send to OpenCode/);
    await send.waitFor();
    await vscode.goToLine(1);
    await vscode.page.keyboard.press("End");
    await vscode.page.keyboard.insertText(", and use it");
    await send.click();
    await until("OpenCode to write the file", () => folder.read("price.py") === BY_HAND + BY_AGENT);
    await vscode.open(folder.path("price.py"));
    await eventually(column).toEqual(["Import the rounding mode|", `${edited}|`, expect.stringMatching(/demo\|$/)]);
    await vscode.command("Terminal: Kill All Terminals");
  });
}
