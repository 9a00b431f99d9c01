import { test } from "vitest";
import { blame, CART_COLUMN, cart, column, eventually, hasColumn, vscode } from "./window.ts";

export function stayingSuite() {
  test("blame stays on through a rename in the Explorer and a reload", async () => {
    await blame(cart().path("cart.py"));
    await eventually(column).toEqual(CART_COLUMN);
    await vscode.command("File: Reveal Active File in Explorer View");
    await vscode.page.locator(".explorer-folders-view .monaco-list-row.focused", { hasText: "cart.py" }).waitFor();
    await vscode.page.keyboard.press("F2");
    await vscode.page.locator(".explorer-folders-view input").fill("basket.py");
    await vscode.page.keyboard.press("Enter");
    await vscode.page.locator(".tab.active", { hasText: "basket.py" }).waitFor();
    await eventually(column).toEqual(CART_COLUMN);

    await Promise.all([vscode.page.waitForEvent("load"), vscode.command("Developer: Reload Window")]);
    await vscode.page.locator(".tab.active", { hasText: "basket.py" }).waitFor();
    await eventually(column).toEqual(CART_COLUMN);
  });

  test("blame can be on in every file, and off in one", async () => {
    const [first, second] = [cart(), cart()];
    await vscode.open(first.path("cart.py"));
    await vscode.command("Tracelet: Toggle AI Blame in Every File");
    await eventually(column).toEqual(CART_COLUMN);
    await vscode.titleButton("Hide AI Blame").click();
    await eventually(hasColumn).toBe(false);
    await vscode.open(second.path("cart.py"));
    await eventually(column).toEqual(CART_COLUMN);
    await vscode.command("Tracelet: Toggle AI Blame in Every File");
    await eventually(hasColumn).toBe(false);
  });
}
