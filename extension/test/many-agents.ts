import { appendFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { claudeCode } from "../../scripts/testing/players/claude-code.ts";
import { copilot } from "../../scripts/testing/players/copilot.ts";
import { gemini } from "../../scripts/testing/players/gemini.ts";
import { attend } from "../../scripts/testing/players/player.ts";
import { Sandbox } from "../../scripts/testing/sandbox.ts";
import { ScriptedModel } from "../../scripts/testing/scripted-model.ts";
import { blame, column, eventually, panelText, picture, repository, vscode } from "./window.ts";

export function manyAgentsSuite() {
  test("Gemini CLI, Copilot CLI, Claude Code and a person take turns in one file", async () => {
    // The agents have a home of their own, so that the window's other tests do not find them.
    const [sandbox, model] = [new Sandbox(), await ScriptedModel.start()];
    onTestFinished(() => model.stop().then(() => sandbox.remove()));
    const repo = repository({ "shop.py": "# The shop.\nTAX = 0\nFEE = 0\n" });
    sandbox.folder().tracelet("install", "gemini", "copilot", "claude-code");
    const turn = async (start, text, steps) => {
      const agent = await start({ sandbox, model, repo, asks: true });
      await attend(agent, agent.prompt(text, [...steps(agent), { text: "Done." }]), (request) => request.allow());
      await agent.end();
    };

    await turn(gemini, "Set the tax rate", ({ edit }) => [edit("shop.py", "TAX = 0\n", "TAX = rate_of(country)\n")]);
    await turn(copilot, "Add the currency", ({ shell }) => [shell(`echo 'CURRENCY = "EUR"' >> shop.py`)]);
    repo.commit("Add tax and currency");
    appendFileSync(repo.path("shop.py"), "OWNER = 'typed by hand'\n");
    await turn(claudeCode, "Charge a fee", ({ read, edit }) => [
      ...read("shop.py"),
      edit("shop.py", "FEE = 0\n", "FEE = delivery_fee(weight)\n"),
    ]);

    await blame(repo.path("shop.py"));
    await eventually(column).toEqual(["", "Set the tax rate|", "Charge a fee|", "Add the currency|", ""]);
    for (const [line, tool] of [
      [2, "gemini"],
      [3, "claude-code"],
      [4, "copilot"],
    ]) {
      await vscode.goToLine(line);
      await eventually(panelText).toContain(tool);
    }
    expect(await panelText()).toContain("Add the currency");
    await picture("many-agents");
  });
}
