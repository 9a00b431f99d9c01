import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { blame, cart, eventually, notifications, panelText, press, repository, vscode } from "./window.ts";

async function answer(goal = "") {
  await vscode.page.locator(".quick-input-list").getByText("Review", { exact: true }).click();
  await vscode.page.getByText("Your goal, if you have one").waitFor();
  await vscode.page.keyboard.insertText(goal);
  await vscode.page.keyboard.press("Enter");
}

/** Reads the pack that opens, and closes it. */
async function opened() {
  await eventually(() => vscode.editor.getAttribute("data-uri")).toMatch(/^untitled:/);
  await eventually(async () => {
    await vscode.page.keyboard.press("ControlOrMeta+A");
    await vscode.page.keyboard.press("ControlOrMeta+C");
    return vscode.page.evaluate(() => navigator.clipboard.readText());
  }).toContain("# Project Context Pack");
  const text = await vscode.page.evaluate(() => navigator.clipboard.readText());
  await vscode.page.evaluate(() => navigator.clipboard.writeText(""));
  await vscode.command("View: Revert and Close Editor");
  return text;
}

async function packFromExplorer(folder) {
  await vscode.command("File: Reveal Active File in Explorer View");
  const name = folder.dir.split("/").at(-1);
  await vscode.menu(vscode.page.getByRole("treeitem", { name, exact: true }).first(), "Create Context Pack of Folder");
  await answer();
}

export function packSuite() {
  test("a selection, a file and a folder become packs, and no file is written", async () => {
    const folder = cart();
    folder.write({ "notes.txt": "Remember the milk\n" });
    await vscode.open(folder.path("cart.py"));
    await vscode.goToLine(4);
    await vscode.command("Tracelet: Create Context Pack of Selection");
    await answer("Is it right?");
    const selection = await opened();
    expect(selection).toMatch(/Is it right\?.*Mode: `review`.*Lines 4-4 of 6.*Prompt \(build\): Apply discounts/s);
    expect(selection).not.toContain("Add up the cart");

    await vscode.open(folder.path("cart.py"));
    await vscode.command("Tracelet: Create Context Pack of File");
    await answer();
    expect(await opened()).toMatch(/Files included: `1`.*def describe.*Add up the cart.*Apply discounts/s);

    await vscode.open(folder.path("cart.py"));
    await packFromExplorer(folder);
    expect(await opened()).toMatch(/Files included: `2`.*Remember the milk/s);
    expect(folder.git("status", "--porcelain").trim()).toBe("?? notes.txt");
  });

  test("the panel shows a tasklet's variables as text, and packs it", async () => {
    const folder = cart();
    const { id } = JSON.parse(folder.tracelet("log", "--json"))[0];
    folder.tracelet("vars", "set", "--tasklet", id, "ticket=<b>SHOP-41");
    await blame(folder.path("cart.py"));
    await vscode.goToLine(4);
    await eventually(() => panelText()).toContain("ticket: <b>SHOP-41");
    await press("Context pack");
    await answer();
    expect(await opened()).toContain(`This pack hands over tasklet \`${id}\``);
  });

  test("a large pack shows its progress, and can be cancelled", async () => {
    const folder = repository({ "a.txt": "one\n" });
    const text = "const password_policy = secret_of(token);\n".repeat(1000);
    folder.write(Object.fromEntries(Array.from({ length: 4000 }, (_, i) => [`many/${i}.js`, text])));
    await vscode.open(folder.path("a.txt"));
    await packFromExplorer(folder);
    await eventually(notifications).toMatch(/Packing: Reading files, [\d,]+ of 4,001/);
    await vscode.page.locator(".notifications-toasts").getByRole("button", { name: "Cancel" }).click();
    await eventually(notifications).not.toMatch(/Packing|cancelled/);
    expect(await vscode.editor.getAttribute("data-uri")).toMatch(/a\.txt$/);
    rmSync(folder.path("many"), { recursive: true });
  });
}
