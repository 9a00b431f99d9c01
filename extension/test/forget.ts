import { expect, test } from "vitest";
import { agent, blame, column, eventually, panelText, panelTexts, press, repository, vscode } from "./window.ts";

const CODE = "print('a line that an agent wrote')\n";

const dialog = () => vscode.page.locator(".monaco-dialog-box");
const answer = (name) => dialog().getByRole("button", { name, exact: true }).click();
const tree = () => vscode.page.getByRole("tree", { name: "Tasklets" });
const row = (name) => tree().getByRole("treeitem").filter({ hasText: name });
const found = (folder, word) => JSON.parse(folder.tracelet("search", "--json", word)).length;

export function forgetSuite() {
  test("the panel forgets a prompt and then its tasklet, each after asking", async () => {
    const folder = repository();
    agent(folder).play({ text: "Write to my <b>landlord</b>" }, { text: "Print a line", files: { "app.py": CODE } });
    await blame(folder.path("app.py"));
    await eventually(() => panelTexts(".input")).toEqual(["Write to my <b>landlord</b>", "Print a line"]);
    const forgetFirst = () => vscode.panel.getByRole("button", { name: "Forget Prompt…" }).first().click();

    await forgetFirst();
    await eventually(() => dialog().innerText()).toMatch(/Forget this prompt\?[\s\S]*1 prompt[\s\S]*landlord/);
    await answer("Cancel");
    expect(found(folder, "landlord")).toBeGreaterThan(0);
    await forgetFirst();
    await answer("Forget");
    await eventually(() => panelTexts(".input")).toEqual(["(forgotten)", "Print a line"]);
    expect(found(folder, "landlord")).toBe(0);

    await press("Forget…");
    await eventually(() => dialog().innerText()).toMatch(/Print a line[\s\S]*1 stored version[\s\S]*app\.py/);
    await answer("Forget with File Versions");
    await eventually(column).toEqual(["(forgotten)|"]);
    await eventually(panelText).not.toContain("Print a line");
    const [{ id }] = JSON.parse(folder.tracelet("log", "--json"));
    expect(folder.tracelet("show", id)).toContain("a version was erased");
  });

  test("the tree forgets a prompt that changed nothing, and a session", async () => {
    const folder = repository();
    agent(folder).play({ text: "Print a line", files: { "app.py": CODE } }, { text: "Is the boiler broken?" });
    await vscode.open(folder.path("app.py"));
    await vscode.command("Tracelet: Group Tasklets by Session");
    await row(/Print a line.*2 prompts/).click();
    await row("boiler").click();
    await eventually(panelText).toContain("boiler");
    await vscode.menu(row("boiler"), "Forget Prompt…");
    await answer("Forget");
    await row(/\(forgotten\).*changed nothing/).waitFor();
    await eventually(panelText).not.toContain("boiler");

    await vscode.menu(row("2 prompts"), "Forget Session…");
    await answer("Forget");
    await row(/\(forgotten\).*2 prompts/).waitFor();
    expect(found(folder, "line")).toBe(0);
    await vscode.command("Tracelet: Group Tasklets by File");
    await vscode.page.locator(".pane-header.expanded", { hasText: "Tasklets" }).locator(".title").click();
  });
}
