import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import {
  agent,
  blame,
  CART,
  CART_COLUMN,
  cart,
  column,
  eventually,
  hasColumn,
  notifications,
  panelText,
  press,
  repository,
  vscode,
} from "./window.ts";

export function onDemandSuite() {
  test("it is shown for the selected lines, which follow typing", async () => {
    await vscode.open(cart().path("cart.py"));
    await vscode.goToLine(4);
    await vscode.page.keyboard.press("Shift+ArrowDown");
    await vscode.page.keyboard.press("Shift+ArrowDown");
    await vscode.command("Tracelet: Show AI Blame for Selected Lines");
    const marked = ["", "", "", "Apply discounts|", "Add up the cart|", ""];
    await eventually(column).toEqual(marked);
    await vscode.goToLine(1);
    await vscode.page.keyboard.insertText("import decimal\n");
    await eventually(column).toEqual(["", ...marked]);
    await eventually(panelText).toContain("AI Blame is shown only for lines 5–6.");
    await press("Show the whole file");
    await eventually(column).toEqual(["", ...CART_COLUMN]);
    await vscode.command("File: Revert File");
  });

  test("it is shown for one session, in every file until it is hidden", async () => {
    const folder = cart();
    const files = { "cart.py": `${CART}CURRENCY = load_currency()\n`, "tax.py": "RATE = load_rate()\n" };
    agent(folder).play({ text: "Load the settings", files });
    await vscode.open(folder.path("cart.py"));
    await vscode.command("Tracelet: Show AI Blame for a Session");
    await vscode.choose("settings", "Load the settings");
    await eventually(column).toEqual(["", "", "", "", "", "", "Load the settings|"]);
    await vscode.open(folder.path("tax.py"));
    await eventually(column).toEqual(["Load the settings|"]);
    await vscode.titleButton("Hide AI Blame").click();
    await vscode.open(folder.path("cart.py"));
    await eventually(panelText).toContain("AI Blame is off for this file");
  });

  test.skipIf(process.platform === "win32")("slow work shows progress, and can be cancelled", async () => {
    // Git waits for as long as nobody writes to this part of its settings.
    const folder = repository({ "slow.py": "pass\n" });
    const pipe = folder.path(".git/pipe");
    folder.git("config", "include.path", pipe);
    execFileSync("mkfifo", [pipe]);
    onTestFinished(() => {
      const held = openSync(pipe, "r+");
      rmSync(pipe);
      closeSync(held);
    });
    await blame(folder.path("slow.py"));
    await eventually(panelText).toContain("Tracing this file…");
    await press("Cancel");
    await eventually(panelText).toContain("AI Blame is off for this file");

    await vscode.command("Tracelet: Copy Prompt");
    await vscode.page.locator(".notifications-toasts").getByRole("button", { name: "Cancel" }).click();
    await eventually(notifications).toBe("");
    await vscode.open(cart().path("cart.py"));
    await press("Show AI Blame");
    await eventually(column).toEqual(CART_COLUMN);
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
