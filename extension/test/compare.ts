import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { agent, blame, column, eventually, notifications, panelText, press, repository, vscode } from "./window.ts";

const [COMMITTED, BEFORE, AFTER, NOW] = ["rate = 1\n", "rate = 2\n", "rate = 2\ntax = rate * price\n", "# Tax\n"];

/** A person changed tax.py before the tasklet without committing, and again after it. */
function taxed() {
  const folder = repository({ "tax.py": COMMITTED });
  folder.write({ "tax.py": BEFORE });
  agent(folder).play({ text: "Add tax", files: { "tax.py": AFTER, "notes.md": "Tax is added last.\n" } });
  const commit = folder.commit("Add tax");
  folder.write({ "tax.py": AFTER + NOW });
  return { folder, commit };
}

const textOf = (editor) =>
  vscode.page.locator(`.editor-group-container.active ${editor} .view-lines:not(.line-delete)`).evaluateAll((all) =>
    all.map((lines) =>
      [...lines.children]
        .sort((a, b) => a.offsetTop - b.offsetTop)
        .map((line) => line.textContent.replaceAll("\u00a0", " "))
        .join("\n"),
    ),
  );
export const sides = async () => [...(await textOf(".editor.original")), ...(await textOf(".editor.modified"))];
export const tab = () => vscode.page.locator(".editor-group-container.active .tab.active").innerText();

export function compareSuite() {
  test("the panel opens each of the four forms, and keeps the tasklet beside them", async () => {
    const { folder } = taxed();
    await blame(folder.path("tax.py"));
    await vscode.goToLine(2);
    await vscode.panel.locator(".files").getByRole("button", { name: "tax.py", exact: true }).click();
    await eventually(sides).toEqual([BEFORE, AFTER]);
    expect(await tab()).toContain("tax.py (before ↔ after) · Add tax");

    await press("Compare the previous tax.py with now");
    await eventually(sides).toEqual([BEFORE, AFTER + NOW]);

    await press("Open the previous version of tax.py");
    await eventually(tab).toContain("tax.py (before) · Add tax");
    await eventually(() => textOf(".editor-instance > .monaco-editor")).toEqual([BEFORE]);
    await press("Open the previous version of notes.md");
    await eventually(notifications).toContain("the tasklet created it");

    await press("All changes");
    await eventually(() => textOf(".multiDiffEntry .editor.modified")).toEqual(["Tax is added last.\n", AFTER]);
    expect(folder.read("tax.py")).toBe(AFTER + NOW);
  });

  test("a diff opened by a command keeps the tasklet in the panel, and its width for the code", async () => {
    const { folder } = taxed();
    await blame(folder.path("tax.py"));
    await vscode.goToLine(2);
    await vscode.command("Tracelet: Compare Previous Version with Current File");
    await eventually(sides).toEqual([BEFORE, AFTER + NOW]);
    const cell = vscode.page.locator('.editor.modified .view-line [class*="TextEditorDecorationType"]').first();
    await eventually(async () => (await cell.boundingBox())?.width).toBeLessThan(40);

    await vscode.open(folder.path("tax.py"));
    await vscode.goToLine(2);
    await eventually(column).toContain("Add tax|");
    await vscode.command("Tracelet: Compare Before and After");
    await eventually(sides).toEqual([BEFORE, AFTER]);
    expect(await panelText()).toContain("Add tax");
  });

  test("survival and the current file follow a rename", async () => {
    const { folder } = taxed();
    folder.git("mv", "tax.py", "levy.py");
    folder.git("rm", "--quiet", "notes.md");
    await blame(folder.path("levy.py"));
    await vscode.goToLine(2);
    await eventually(() => panelText("dl")).toMatch(/1 of 2 lines remains\s+1 in levy\.py/);
    await press("Compare the previous tax.py with now");
    await eventually(sides).toEqual([BEFORE, AFTER + NOW]);
  });

  test("without a checkpoint the commit's parent stands in, and it says so", async () => {
    const { folder, commit } = taxed();
    const journal = ".git/tracelet/evidence.jsonl";
    folder.write({ [journal]: folder.read(journal).replace(/"before":"\w{40}","after":"\w{40}",/g, "") });
    rmSync(folder.path(".git/tracelet/cache"), { recursive: true, force: true });
    // Blame is off: the command finds the tasklet at the cursor.
    await vscode.open(folder.path("tax.py"));
    await vscode.goToLine(2);
    await vscode.command("Tracelet: Compare Before and After");
    await eventually(sides).toEqual([COMMITTED, AFTER]);
    expect(await tab()).toContain(`parent of ${commit.slice(0, 7)}`);
    await eventually(notifications).toContain("no checkpoint");
    await vscode.command("Notifications: Clear All Notifications");
  });
}
