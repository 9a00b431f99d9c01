import { expect, test } from "vitest";
import { tab } from "./compare.ts";
import {
  agent,
  blame,
  CART,
  CART_COLUMN,
  cart,
  column,
  eventually,
  hasColumn,
  narrowly,
  panelText,
  picture,
  repository,
  vscode,
} from "./window.ts";

const labels = async (editor) =>
  (await vscode.rows(editor)).filter(({ after }) => after).map(({ line, after }) => `${line} ${after}`);
const CART_LABELS = ["2 Add up the cart", "4 Apply discounts", "5 Add up the cart"];

/** Where the rows of code start, and how far the longest passes the editor's right edge. */
const extent = () =>
  vscode.editor.evaluate((editor) => {
    const rows = [...editor.querySelectorAll(".view-line")].flatMap((row) => {
      const words = [...row.querySelectorAll("span > span")].filter((span) => span.textContent);
      const boxes = words.map((span) => {
        const range = document.createRange();
        range.selectNodeContents(span);
        return range.getBoundingClientRect();
      });
      return boxes.length > 0 ? [{ left: boxes[0].left, right: boxes.at(-1).right }] : [];
    });
    const hidden = Math.max(...rows.map(({ right }) => right)) - editor.getBoundingClientRect().right;
    return { starts: new Set(rows.map(({ left }) => Math.round(left))).size, hidden: Math.max(0, hidden) };
  });

async function chooseStyle(name) {
  await vscode.command("Tracelet: Choose AI Blame Style…");
  await vscode.choose(name, name);
}

export function formsSuite() {
  test("with word wrap, all of a long line is in sight and in line with the rest", async () => {
    const filler = Array.from({ length: 2000 }, (_, i) => `limit_${i} = ${i}\n`).join("");
    const folder = repository({ "notes.py": filler });
    const long = `MESSAGE = "${"Your order has been received and will be shipped soon. ".repeat(6)}"\n`;
    agent(folder).play({
      text: "hmm ok so\n\nadd the confirmation message pls, the one from\tthe ticket!!",
      files: { "notes.py": `${CART}${long}${filler}` },
    });
    await vscode.open(folder.path("notes.py"));
    await vscode.command("View: Toggle Word Wrap");
    await vscode.titleButton("AI Blame").click();
    await eventually(labels).toEqual([expect.stringMatching(/^1 .*confirmation message/)]);
    expect((await vscode.rows()).filter(({ line }) => line === 0).length).toBeGreaterThan(1);
    expect(await extent()).toEqual({ starts: 1, hidden: 0 });
    await picture("wrapped");
  });

  test("the column gives way in a split editor and a narrow window, and comes back", async () => {
    await blame(cart().path("cart.py"));
    await eventually(column).toEqual(CART_COLUMN);
    await vscode.goToLine(1);
    await vscode.page.keyboard.press("ControlOrMeta+\\");
    await eventually(labels).toEqual(CART_LABELS);
    expect(await hasColumn()).toBe(false);
    await picture("split");
    await vscode.page.locator(".editor-group-container.active .tab.active").click({ button: "middle" });
    await eventually(column).toEqual(CART_COLUMN);

    await narrowly(async () => {
      await eventually(labels).toEqual(CART_LABELS);
      await vscode.goToLine(2);
      await eventually(panelText).toContain("Added total.");
      const parts = vscode.panel.locator(".prompt > h3 > :is(.type, time)");
      const broken = await parts.evaluateAll((all) =>
        all.map((part) => part.offsetHeight > 22 || part.scrollWidth > part.clientWidth),
      );
      expect(broken).toEqual([false, false]);
      await picture("narrow");
    });
    await eventually(column).toEqual(CART_COLUMN);
  });

  test("one style annotates only the line at the cursor", async () => {
    await blame(cart().path("cart.py"));
    await chooseStyle("Current Line");
    try {
      await vscode.goToLine(4);
      await eventually(labels).toEqual(["4 Apply discounts · 2 hours ago · coder-32b"]);
      expect(await hasColumn()).toBe(false);
      await picture("current-line");
      await vscode.goToLine(1);
      await eventually(labels).toEqual([]);
      await chooseStyle("Compact");
      await eventually(labels).toEqual(CART_LABELS);
    } finally {
      await chooseStyle("Automatic");
    }
    await eventually(column).toEqual(CART_COLUMN);
  });

  test("git's diffs have blame on both sides, staged or not, and say who removed a line", async () => {
    const folder = cart();
    const [comment, ...rest] = CART.split("\n");
    const text = [comment, ...rest.slice(0, 3), "TAX = load_settings().sales_tax_rate", ""].join("\n");
    agent(folder).play({ text: "Swap the description for a tax rate", files: { "cart.py": text } });
    const both = async () => [await labels(vscode.side("original")), await labels(vscode.side("modified"))];
    const expected = [
      [...CART_LABELS.slice(0, 2), "5 Removed by Swap the description for a tax rate"],
      [...CART_LABELS.slice(0, 2), "5 Swap the description for a tax rate"],
    ];
    await vscode.open(folder.path("cart.py"));
    await vscode.titleButton("Open Changes").click();
    await vscode.side("original").waitFor();
    await vscode.titleButton("AI Blame").click();
    await eventually(both).toEqual(expected);
    await picture("git-diff");
    await vscode.titleButton("Hide AI Blame").click();
    await eventually(both).toEqual([[], []]);

    folder.git("add", "cart.py");
    // The git extension opens the staged diff once it has seen that nothing else is left.
    await eventually(async () => {
      await vscode.open(folder.path("cart.py"));
      await vscode.titleButton("Open Changes").click();
      await vscode.side("original").waitFor();
      return tab();
    }).toContain("(Index)");
    await vscode.titleButton("AI Blame").click();
    await eventually(both).toEqual(expected);
    await vscode.side("original").getByText("subtotal").first().click();
    await eventually(panelText).toContain("Add up the cart");
  });
}
