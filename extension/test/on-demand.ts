import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blame, CART, CART_COLUMN, cart, column, eventually, hasColumn, panelText, vscode } from "./window.ts";

function log() {
  const logs = join(vscode.data, "logs");
  const files = readdirSync(logs, { recursive: true }).filter((name) => name.endsWith("Tracelet.log"));
  return files.map((name) => readFileSync(join(logs, name), "utf8")).join("");
}

export function onDemandSuite() {
  test("nothing is shown or loaded until blame is asked for", async () => {
    await vscode.open(cart().path("cart.py"));
    await vscode.page.getByRole("tab", { name: "Tracelet" }).click();
    await eventually(panelText).toContain("AI Blame is off for this file");
    expect(await hasColumn()).toBe(false);
    expect(log()).not.toContain("Loading the core");

    await vscode.panel.getByRole("button", { name: "Show AI Blame" }).click();
    await eventually(column).toEqual(CART_COLUMN);
    await eventually(log).toContain("Loading the core");
  });

  test("the button, the status bar, the command and the key each switch it, and change nothing", async () => {
    const folder = cart();
    const index = readFileSync(folder.path(".git/index"));
    await vscode.open(folder.path("cart.py"));
    const ways = [
      (on) => vscode.titleButton(on ? "AI Blame" : "Hide AI Blame").click(),
      () => vscode.statusItem.click(),
      () => vscode.command("Tracelet: Toggle AI Blame"),
      async () => {
        await vscode.goToLine(1);
        await vscode.page.keyboard.press("ControlOrMeta+K");
        await vscode.page.keyboard.press("a");
      },
    ];
    for (const press of ways) {
      await press(true);
      await eventually(column).toEqual(CART_COLUMN);
      await eventually(() => vscode.statusItem.innerText()).toContain("AI Blame: 5 of 6 lines");
      await press(false);
      await eventually(hasColumn).toBe(false);
    }
    expect(folder.read("cart.py")).toBe(CART);
    expect(readFileSync(folder.path(".git/index"))).toEqual(index);
  });

  test("it is shown for one file, and is still there after a visit to another", async () => {
    const [first, second] = [cart().path("cart.py"), cart().path("cart.py")];
    await blame(first);
    await eventually(column).toEqual(CART_COLUMN);
    await vscode.open(second);
    await eventually(panelText).toContain("AI Blame is off for this file");
    expect(await hasColumn()).toBe(false);
    await vscode.open(first);
    await eventually(column).toEqual(CART_COLUMN);
  });
}
