import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { sides, tab, textOf } from "./compare.ts";
import { agent, CART, eventually, narrowly, notifications, picture, repository, vscode } from "./window.ts";

const TAX = "\ndef tax(amount):\n    return round(amount * RATES['standard'])\n";
const COUPON = "\ndef coupon(code):\n    return COUPONS.get(code.strip().upper())\n";
const NOTE = "# Checked against the price list.\n";

const items = () => vscode.page.getByRole("tree", { name: "Review" }).getByRole("treeitem");
const rows = () =>
  items()
    .locator(".monaco-icon-label-container")
    .evaluateAll((all) =>
      all.map((row) =>
        [...row.children]
          .map((part) => part.textContent)
          .join(" ")
          .trim(),
      ),
    );
const row = (text) => items().filter({ hasText: text }).first();
const answer = (name) =>
  vscode.page.locator(".notifications-toasts").getByRole("button", { name, exact: true }).click();

async function askToRevert(title) {
  await row(title).hover();
  await row(title).getByRole("button", { name: "Revert Tasklet…" }).click();
  await eventually(tab).toContain("Revert preview");
}

/** An agent's branch: one tasklet is committed and one is not, and a person has added a line. */
function branch() {
  const folder = repository({ "cart.py": CART });
  folder.git("switch", "--quiet", "--create", "checkout");
  const session = agent(folder);
  session.play({
    text: "ok now add sales tax\n\nthe rates are in RATES i think?? dont touch total()",
    reply: "Added `tax` to cart.py. I round once at the end, because prices are whole cents.",
    files: {
      "cart.py": CART + TAX,
      "rates.py": "RATES = {'standard': 0.2}\n",
      "poetry.lock": "[[package]]\nname = 'rates'\n",
    },
  });
  session.ran(["pytest -q", 1]);
  folder.commit("Add tax");
  session.play({ text: "Look up coupons", files: { "cart.py": CART + TAX + COUPON } });
  session.ran(["pytest -q", 0]);
  folder.write({ "cart.py": NOTE + CART + TAX + COUPON });
  return { folder, session };
}

export function reviewSuite() {
  test("an agent's branch is reviewed, and one of its tasklets reverted and put back", async () => {
    const { folder } = branch();
    await vscode.open(folder.path("cart.py"));
    await vscode.command("Tracelet: Review Uncommitted Changes");
    const coupons = [
      /Passed.*pytest -q/,
      /^cart\.py \+3$/,
      /^Changes that no tasklet explains 1 file/,
      /^cart\.py \+1$/,
    ];
    const matching = (patterns) => patterns.map((pattern) => expect.stringMatching(pattern));
    await eventually(rows).toEqual(matching([/^1\. Look up coupons 1 file/, ...coupons]));

    await vscode.page.locator(".part.sidebar").getByRole("button", { name: "Review This Branch", exact: true }).click();
    const tax = [
      /^1\. Add sales tax 3 files/,
      /whole cents/,
      /Failed.*pytest -q/,
      /^cart\.py \+3$/,
      /^rates\.py \+1 · new/,
      /^1 lock or generated file/,
    ];
    await eventually(rows).toEqual(matching([...tax, /^2\. Look up coupons/, ...coupons]));
    await row("Look up coupons").click();
    await eventually(sides).toEqual([CART + TAX, CART + TAX + COUPON]);
    await picture("review");
    await narrowly(() => picture("review-narrow"));
    await items().last().click();
    await eventually(sides).toEqual([CART, NOTE + CART + TAX + COUPON]);
    await row("Add sales tax").click();
    await eventually(() => textOf(".multiDiffEntry .editor.modified")).toContain("RATES = {'standard': 0.2}\n");

    await askToRevert("Add sales tax");
    await eventually(notifications).toContain('Revert "Add sales tax" in 3 files?');
    await vscode.page.locator(".multiDiffEntry .line-delete").first().waitFor();
    await picture("revert-preview");
    await answer("Cancel");
    await eventually(tab).not.toContain("Revert preview");
    expect(folder.read("cart.py")).toBe(NOTE + CART + TAX + COUPON);

    await askToRevert("Add sales tax");
    await vscode.titleButton("Apply This Revert").click();
    await eventually(notifications).toContain('Reverted "Add sales tax"');
    expect([folder.read("cart.py"), existsSync(folder.path("rates.py"))]).toEqual([NOTE + CART + COUPON, false]);
    expect(folder.git("diff", "--cached")).toBe("");
    await eventually(rows).toEqual(matching([/^1\. Look up coupons/, ...coupons]));

    await answer("Undo");
    await eventually(() => folder.read("cart.py")).toBe(NOTE + CART + TAX + COUPON);
    await eventually(rows).toEqual(matching([...tax, /^2\. Look up coupons/, ...coupons]));
    await vscode.command("Notifications: Clear All Notifications");
  });

  test("a conflict names the tasklet in the way, and unsaved text is saved first", async () => {
    const { folder, session } = branch();
    const later = NOTE + CART + TAX.replace("round(", "math.ceil(") + COUPON;
    session.play({ text: "Round tax up", files: { "cart.py": later } });
    await vscode.open(folder.path("cart.py"));
    await vscode.goToLine(1);
    await vscode.page.keyboard.insertText("import math\n");
    await vscode.command("Tracelet: Review This Branch");
    await row("Round tax up").waitFor();
    await row("Add sales tax").hover();
    await row("Add sales tax").getByRole("button", { name: "Revert Tasklet…" }).click();
    await vscode.page.getByRole("button", { name: "Save and Continue" }).click();
    await eventually(notifications).toContain(
      'In the way: "Round tax up". cart.py has later changes in the same lines.',
    );
    expect(folder.read("cart.py")).toBe(`import math\n${later}`);
    await narrowly(() => picture("revert-conflict"));
    await answer("Revert with Conflicts");
    await eventually(() => folder.read("cart.py")).toMatch(/^import math\n[\s\S]*<<<<<<< work tree/);
    await eventually(notifications).toContain("Left for you to settle: cart.py.");
    await vscode.command("Notifications: Clear All Notifications");
  });
}
