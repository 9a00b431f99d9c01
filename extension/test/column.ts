import { expect, test } from "vitest";
import {
  agent,
  blame,
  CART,
  CART_COLUMN,
  cart,
  column,
  eventually,
  panelText,
  panelTexts,
  repository,
  vscode,
} from "./window.ts";

/** The colours painted in the overview ruler. */
function rulerColours() {
  return vscode.editor.locator("canvas.decorationsOverviewRuler").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(canvas.width / 2, 0, 1, canvas.height);
    const colours = new Set();
    for (let i = 0; i < data.length; i += 4) colours.add(`rgb(${data[i]}, ${data[i + 1]}, ${data[i + 2]})`);
    return [...colours];
  });
}

async function blamedCart() {
  const folder = cart();
  await blame(folder.path("cart.py"));
  await eventually(column).toEqual(CART_COLUMN);
  return folder;
}

export function columnSuite() {
  test("each tasklet has one colour, in the column and in the ruler", async () => {
    await blamedCart();
    const [, first, , second, again] = (await vscode.rows()).map(({ colour }) => colour);
    expect(again).toBe(first);
    expect(second).not.toBe(first);
    await eventually(rulerColours).toEqual(expect.arrayContaining([first, second]));
  });

  test("a hover gives title, model and age, and its link opens an overwritten tasklet", async () => {
    await blamedCart();
    await vscode.pointAt(4);
    const hover = vscode.page.locator(".monaco-hover:visible", { hasText: "Apply discounts" });
    expect(await hover.innerText()).toMatch(/local\/coder-32b · 2 hours ago[\s\S]*Overwrote[\s\S]*2 tasklets/);
    await hover.getByText("Add up the cart").click();
    await eventually(panelText).toContain("Line 4");
    await eventually(() => panelTexts('[aria-current="true"] .title')).toEqual(["Add up the cart"]);
    await eventually(panelText).toContain("Added total.");
  });

  test("a click on a marker opens the panel, and a click in the gutter still sets a breakpoint", async () => {
    await blamedCart();
    await vscode.command("View: Show Explorer");
    await vscode.clickMarker(4);
    await eventually(() => vscode.page.locator(".part.sidebar .composite.title").innerText()).toMatch(/tracelet/i);
    await eventually(() => panelTexts(".title")).toEqual(["Apply discounts", "Add up the cart"]);

    const { width } = await vscode.editor.locator(".margin").boundingBox();
    await vscode.pointAt(4, 8 - width);
    await vscode.page.mouse.down();
    await vscode.page.mouse.up();
    await eventually(() => vscode.editor.locator(".codicon-debug-breakpoint").count()).toBe(1);
  });

  test("a marker beside an empty line has a hover and can be clicked", async () => {
    const folder = repository({ "gap.py": "import sys\n" });
    agent(folder).play({ text: "Print the arguments", files: { "gap.py": "import sys\n\nprint(sys.argv[1:])\n" } });
    await blame(folder.path("gap.py"));
    await eventually(async () => (await vscode.rows())[1]).toMatchObject({ code: "", label: "Print the arguments" });
    await vscode.pointAt(2);
    await eventually(() => vscode.page.locator(".monaco-hover:visible").allInnerTexts()).toEqual([
      expect.stringContaining("Print the arguments"),
    ]);
    await vscode.clickMarker(2);
    await eventually(() => panelText("h1")).toMatch(/^Line 2\s1 tasklet$/);
  });

  test("markers follow typing that is not saved", async () => {
    const folder = await blamedCart();
    await vscode.goToLine(6);
    await vscode.page.keyboard.press("End");
    await vscode.page.keyboard.insertText(".strip()");
    await vscode.goToLine(1);
    await vscode.page.keyboard.insertText("import decimal\n");
    await eventually(column).toEqual(["", ...CART_COLUMN.slice(0, -1), "✎ edited by a person:"]);
    await vscode.goToLine(7);
    await eventually(panelText).toContain("An agent wrote this line, and a person edited it.");
    expect(folder.read("cart.py")).toBe(CART);

    await vscode.command("File: Revert File");
    await eventually(column).toEqual(CART_COLUMN);
  });

  test("markers appear when an agent first records, though the editor's text is the same", async () => {
    const folder = repository({ "tax.py": "" });
    const text = "def tax(amount):\n    return round(amount * RATE)\n";
    await blame(folder.path("tax.py"));
    await eventually(panelText).toContain("Nothing is recorded in this repository yet");
    // With unsaved text the editor does not reload, so only the record can bring the markers.
    await vscode.goToLine(1);
    await vscode.page.keyboard.insertText("RATE = settings.load().sales_tax_rate");
    await eventually(() => vscode.statusItem.innerText()).toContain("0 of 1 line");
    agent(folder).play({ text: "Add tax", files: { "tax.py": `RATE = settings.load().sales_tax_rate\n${text}` } });
    await eventually(column).toEqual(["Add tax|"]);
    await vscode.command("File: Revert File");
  });

  test("markers follow a checkout", async () => {
    const folder = await blamedCart();
    folder.git("checkout", "--quiet", "HEAD~1");
    await eventually(column).toEqual([""]);
    folder.git("checkout", "--quiet", "main");
    await eventually(column).toEqual(CART_COLUMN);
  });

  test("keys go from block to block, and round the end", async () => {
    await blamedCart();
    await vscode.goToLine(1);
    for (const [key, line] of [
      ["]", 2],
      ["]", 4],
      ["]", 5],
      ["]", 2],
      ["[", 5],
      ["[", 4],
    ]) {
      await vscode.page.keyboard.press("ControlOrMeta+K");
      await vscode.page.keyboard.press(key);
      await eventually(() => panelText("h1")).toContain(`Line ${line}`);
    }
  });

  test.each([
    ["CRLF and a byte order mark", Buffer.from("\ufeffcafé = first_value\r\nnaïve = second_value\r\n")],
    ["no final line end", Buffer.from("café = first_value\nnaïve = second_value")],
  ])("a file with %s, and an awkward name, is the agent's throughout", async (_, bytes) => {
    const [folder, name] = [repository(), "é (1.txt"];
    agent(folder).play({ text: "Set values", files: { [name]: bytes } });
    await blame(folder.path(name));
    await eventually(column).toEqual(["Set values|", expect.stringMatching(/coder-32b\|$/)]);
    await vscode.pointAt(2);
    await vscode.page.locator(".monaco-hover:visible").getByText("Show prompts").click();
    await eventually(() => panelText("h1")).toContain("Line 2");
  });

  test("the far end of a long file is marked", async () => {
    const text = Array.from({ length: 5000 }, (_, i) => `row ${i}\n`).join("");
    const folder = repository({ "long.txt": text });
    agent(folder).play({ text: "Add a last row", files: { "long.txt": `${text}the very last row\n` } });
    await blame(folder.path("long.txt"));
    await eventually(() => vscode.statusItem.innerText()).toContain("1 of 5,001 lines");
    await vscode.goToLine(5001);
    await eventually(async () => (await column()).at(-1)).toBe("Add a last row|");
  });
}
