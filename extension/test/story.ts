import { expect, test } from "vitest";
import { agent, blame, column, eventually, panelText, panelTexts, press, repository, vscode } from "./window.ts";

const CODE = { "app.py": "print('a line that an agent wrote')\n" };

const open = (kind, text = "") => vscode.panel.locator(`.${kind} > summary`, { hasText: text }).click();

export function storySuite() {
  test("a pasted log and the turns on each side are one click away", async () => {
    const folder = repository();
    const log = "ERROR <b>upload</b> timed out\n".repeat(9);
    agent(folder).play(
      { text: "Write the notes", reply: "The gateway is slow.", files: { "notes.md": "Slow.\n" } },
      { text: `Retry the uploads\n${log}Three times is enough`, files: CODE },
      { text: "Why three?", reply: "The gateway gives up after that." },
    );
    await blame(folder.path("app.py"));
    await eventually(() => panelText(".input")).toMatch(/^Retry the uploads\s+pasted output, 9 lines\s+Three times/);
    await open("fold");
    await eventually(() => panelText(".fold")).toContain("<b>upload</b>");
    await open("neighbour", "Later");
    await open("neighbour", "Earlier");
    await eventually(() => panelTexts(".reply")).toEqual(["The gateway is slow.", "The gateway gives up after that."]);
    await press("Go to its code");
    await eventually(column).toEqual(["Write the notes|"]);
  });

  test("it says how the tests went after the last edit, and lists the commands", async () => {
    const folder = repository();
    const session = agent(folder);
    session.play({ text: "Write it", files: CODE });
    session.ran(["pytest -q", 1]);
    await blame(folder.path("app.py"));
    await eventually(() => panelText(".tests")).toContain("Failed after the last edit");
    session.ran(["pytest -q", 0], ["echo '<b>'", 0]);
    // Commands come with the turn's next words.
    session.reply("Fixed.");
    await eventually(() => panelText(".tests")).toContain("Passed after the last edit");
    await open("commands", "3 commands · 1 failed");
    await eventually(() => panelTexts(".commands .outcome")).toEqual(["exit 1", "ok", "ok"]);
    expect(await vscode.panel.locator("main b").count()).toBe(0);
  });

  test("a tasklet takes the user's title, and gives it up again", async () => {
    const folder = repository();
    agent(folder).play({ text: "Write it", files: CODE });
    await blame(folder.path("app.py"));
    for (const [typed, title] of [
      ["Greet the user", "Greet the user"],
      ["", "Write it"],
    ]) {
      await press("Retitle…");
      await vscode.page.getByText("Retitle Tasklet", { exact: true }).waitFor();
      await vscode.page.locator(".quick-input-box input").fill(typed);
      await vscode.page.keyboard.press("Enter");
      await eventually(column).toEqual([`${title}|`]);
      await eventually(async () => (await panelText(".facts")).includes("retitled")).toBe(typed !== "");
    }
  });
}
