import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import {
  agent,
  blame,
  CART,
  column,
  eventually,
  notifications,
  panelText,
  press,
  repository,
  vscode,
} from "./window.ts";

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

export const textOf = (editor) =>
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
    await eventually(async () => (await vscode.rows(vscode.side("modified")))[1]).toMatchObject({
      label: undefined,
      after: "Add tax",
    });

    await vscode.open(folder.path("tax.py"));
    await vscode.goToLine(2);
    await eventually(column).toContain("Add tax|");
    await vscode.command("Tracelet: Compare Before and After");
    await eventually(sides).toEqual([BEFORE, AFTER]);
    await eventually(panelText).toContain("Add tax");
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

  test("a file that the tasklet renamed has its old text as its previous version", async () => {
    const folder = repository({ "a.py": CART });
    const edited = CART.replace('cents"', 'pence"');
    await agent(folder).shell("Rename the cart", async () => {
      folder.git("mv", "a.py", "b.py");
      folder.write({ "b.py": edited });
    });
    await vscode.open(folder.path("b.py"));
    await vscode.goToLine(6);
    await vscode.command("Tracelet: Open Previous Version");
    await eventually(tab).toContain("a.py (before) · Rename the cart");
    await eventually(() => textOf(".editor-instance > .monaco-editor")).toEqual([CART]);
    await vscode.open(folder.path("b.py"));
    await vscode.goToLine(6);
    await vscode.command("Tracelet: Compare Before and After");
    await eventually(sides).toEqual([CART, edited]);
    expect(await tab()).toContain("a.py → b.py (before ↔ after)");
  });

  test("of a tasklet's two files, the one that was renamed later is found from either name", async () => {
    const folder = repository({ "old.py": "# Totals\n", "gone.py": "print('no longer needed')\n" });
    const [small, large] = ["# Totals\ndef tax(amount):\n    return round(amount * RATE)\n", CART];
    await agent(folder).shell("Add tax and a cart", async () => {
      folder.write({ "old.py": small, "cart.py": large });
      rmSync(folder.path("gone.py"));
    });
    folder.commit("Both");
    folder.git("mv", "old.py", "new.py");
    await vscode.open(folder.path("new.py"));
    await vscode.goToLine(2);
    await vscode.command("Tracelet: Compare Before and After");
    await eventually(sides).toEqual(["# Totals\n", small]);

    await vscode.open(folder.path("cart.py"));
    await vscode.command("Tracelet: Group Tasklets by File");
    const rows = vscode.page.getByRole("tree", { name: "Tasklets" }).getByRole("treeitem");
    await rows.filter({ hasText: "old.py" }).click();
    await rows.filter({ hasText: "Add tax and a cart" }).click();
    await eventually(tab).toContain("new.py");
    await eventually(() => panelText("h1")).toContain("Line 2");
    await rows.filter({ hasText: "gone.py" }).click();
    await eventually(() => rows.filter({ hasText: "Add tax and a cart" }).count()).toBe(2);
    await rows.filter({ hasText: "Add tax and a cart" }).first().click();
    await eventually(sides).toEqual(["print('no longer needed')\n", ""]);
    await vscode.toggleView("Tasklets");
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
