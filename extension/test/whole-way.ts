import { execFileSync, spawnSync } from "node:child_process";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { offline, openCodeBinary, VERSIONS } from "../../scripts/testing/opencode.ts";
import { serveOpenCode } from "../../scripts/testing/opencode-server.ts";
import { projectRoot, until } from "../../scripts/testing/sandbox.ts";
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

/** Version 1 cannot go back to the data that version 2 has taken over. */
const ownData = (version) => ({ XDG_DATA_HOME: join(sandbox.root, `data-${version}`) });

/** Makes the program that the setting names real OpenCode, kept offline. */
function provideOpenCode(version, model, config = {}) {
  const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;
  const env = Object.entries(offline({ sandbox, model, config, env: ownData(version) })).map((pair) =>
    quote(pair.join("=")),
  );
  const script = `#!/bin/sh\nexec env ${env.join(" ")} ${quote(openCodeBinary(version))} "$@"\n`;
  writeFileSync(openCodePath(), script, { mode: 0o755 });
  onTestFinished(() => {
    if (version === 2) execFileSync(openCodePath(), ["service", "stop"], { env: sandbox.env });
    rmSync(openCodePath());
  });
}

export function wholeWaySuite() {
  test("an empty repository gets the diagnosis of tracelet status, and its mend", async () => {
    const folder = repository({ "price.py": BY_HAND });
    const model = await ScriptedModel.start();
    onTestFinished(() => model.stop());
    provideOpenCode(2, model, { plugin: undefined });
    const plugin = [pathToFileURL(join(sandbox.env.XDG_DATA_HOME, "tracelet", "plugin.js")).href];
    writeFileSync(join(sandbox.env.XDG_CONFIG_HOME, "opencode", "opencode.json"), JSON.stringify({ plugin }));
    const bin = sandbox.folder();
    symlinkSync(openCodePath(), bin.path("opencode"));
    const env = { ...sandbox.env, PATH: `${bin.dir}:${sandbox.env.PATH}` };
    const { stdout } = spawnSync(process.execPath, [join(projectRoot, "dist", "tracelet.js"), "status"], {
      cwd: folder.dir,
      env,
      encoding: "utf8",
    });

    await blame(folder.path("price.py"));
    await press("Check Again");
    await eventually(() => panelTexts(".diagnosis")).toEqual(stdout.split("\n").slice(0, 2));
    expect(stdout).toMatch(/^OpenCode is not being recorded.*OpenCode 2 skips the entry.*\nRun: tracelet install/);
    await press("Install OpenCode Plugin");
    await eventually(() => panelText(".diagnosis")).toContain("Tracelet is set up, and no agent has recorded");
  });

  test.each(VERSIONS)(
    "two plans and a build in OpenCode %i, git commit, AI Blame, and the three prompts are on screen",
    async (version) => {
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
      const opencode = await serveOpenCode({
        version,
        sandbox,
        model,
        env: ownData(version),
        config: { plugin: undefined },
      });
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
      await eventually(() => panelText("h1")).toMatch(/^Line 3\s1 tasklet$/);
      expect(await panelTexts(".type")).toEqual(["Plan", "Plan", "Build"]);
      await eventually(() => panelText(".body > :first-child")).toMatch(
        /^Summary.*Which way do halves go\? → To even/s,
      );
      expect(await panelTexts(".reply")).toEqual([
        "I would round to cents.",
        "Halves will go to even.",
        "Added the function.",
      ]);
      expect(await panelTexts(".question .plain")).toEqual(["Which way do halves go?", "Up", "To even"]);
      expect(await panelTexts(".chosen .plain")).toEqual(["To even"]);
      await eventually(() => panelText("dl")).toContain(commit.slice(0, 7));
    },
  );

  test.each([
    [1, "build"],
    [2, "build"],
    [2, "plan"],
  ])(
    "a prompt sent again runs in the terminal of OpenCode %i as a %s, and its lines are marked",
    async (version, type) => {
      const folder = repository();
      agent(folder).play({ text: "Import the rounding mode", type, files: { "price.py": BY_HAND } });
      const model = await ScriptedModel.start();
      onTestFinished(() => model.stop());
      const edited = "Import the rounding mode, and use it";
      model.script(edited, [{ tools: [tool.bash(`printf '%s' '${BY_AGENT}' >> price.py`)] }, { text: "Done." }]);
      provideOpenCode(version, model);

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
      expect(JSON.parse(folder.tracelet("log", "--json"))[0].prompts).toMatchObject([{ text: edited, type }]);
      await vscode.command("Terminal: Kill All Terminals");
    },
  );
}
