import { join } from "node:path";
import { expect, test } from "vitest";
import { Folder } from "../../scripts/testing/sandbox.ts";
import {
  agent,
  blame,
  cart,
  column,
  eventually,
  hasColumn,
  panelText,
  panelTexts,
  repository,
  sandbox,
  vscode,
  workspace,
} from "./window.ts";

const CODE = { "app.py": "print('a line that an agent wrote')\n" };

/** Plays a session that writes one line, and opens its tasklet. */
async function show(...turns) {
  const folder = repository();
  const session = agent(folder);
  session.play(...turns);
  await blame(folder.path("app.py"));
  await eventually(() => panelTexts(".prompt")).toHaveLength(turns.length);
  return { folder, session };
}

const highlighted = () => vscode.editor.locator('.view-overlays [class*="TextEditorDecorationType"]').count();

export function panelSuite() {
  test("it follows the selection and counts the tasklets", async () => {
    await blame(cart().path("cart.py"));
    await eventually(panelText).toContain("No recorded prompt wrote this line");
    await vscode.goToLine(2);
    await eventually(() => panelText("h1")).toMatch(/^Line 2\s1 tasklet$/);
    await vscode.goToLine(4);
    await eventually(() => panelText("h1")).toMatch(/^Line 4\s2 tasklets$/);
    expect(await panelTexts("h2:has(.badge:visible) .title")).toEqual(["Add up the cart"]);
    expect(await vscode.panel.getByRole("status").textContent()).toBe("Apply discounts. 2 tasklets");
    await vscode.page.keyboard.press("Shift+ArrowDown");
    await vscode.page.keyboard.press("Shift+ArrowDown");
    await eventually(() => panelText("h1")).toMatch(/^Lines 4–5\s2 tasklets$/);
    expect(await panelTexts("h2:has(.badge:visible)")).toEqual([]);
  });

  test("picking a tasklet by keyboard opens it and highlights its lines", async () => {
    await blame(cart().path("cart.py"));
    await vscode.goToLine(4);
    await eventually(highlighted).toBe(1);
    await eventually(() => panelText(".survival")).toBe("1 of 1 line remains");
    await vscode.panel.getByRole("button", { name: "Forget…" }).focus();
    await vscode.page.keyboard.press("Tab");
    await vscode.page.keyboard.press("Enter");
    await vscode.panel.getByRole("button", { name: /^Add up the cart overwritten/, expanded: true }).waitFor();
    await eventually(highlighted).toBe(4);
    await eventually(() => panelTexts(".survival")).toContain("4 of 5 lines remain");
  });

  test("prompts come in order with their questions, answers and Markdown replies", async () => {
    await show(
      {
        text: "Plan *the* greeting",
        question: { text: "Which language?", options: ["English", "Dutch"], answers: ["Frisian"] },
        reply: "I would use **print**:\n\n```python\nimport sys\n```",
        cost: 0.25,
      },
      { text: "Anything else?", question: { text: "Add tests?", options: ["Yes"], answers: [] } },
      { text: "Write it", files: CODE, cost: 1 },
    );
    expect(await panelTexts(".type")).toEqual(["Plan", "Plan", "Build"]);
    expect(await panelTexts(".input")).toEqual(["Plan *the* greeting", "Anything else?", "Write it"]);
    expect(await panelTexts(".prompt time")).toHaveLength(3);
    expect(await panelTexts(".chosen .plain")).toEqual(["Frisian"]);
    await eventually(() => panelText(".prompt:nth-child(2)")).toContain("Dismissed without an answer");
    expect(await panelTexts(".reply strong")).toEqual(["print"]);
    const colour = (selector) => vscode.panel.locator(selector).evaluate((element) => getComputedStyle(element).color);
    expect(await colour(".hljs-keyword")).not.toBe(await colour("pre code"));
    await eventually(() => panelText("dl")).toMatch(/app\.py[\s\S]*local\/coder-32b[\s\S]*\$1\.25/);
  });

  test("the summary leads a tasklet, under a heading that is not broken", async () => {
    const folder = repository();
    agent(folder).play({
      text: "Greet whoever starts the program for the first time. Never print the user's name.",
      files: { "hi.py": "print('hello')\n" },
    });
    await blame(folder.path("hi.py"));
    await eventually(() => panelTexts(".summary p, .summary li, .input")).toEqual([
      "Never print the user's name.",
      "Greet whoever starts the program for the first time. Never print the user's name.",
    ]);
    const word = await vscode.panel.locator(".summary strong").boundingBox();
    expect(word.height).toBeLessThan(24);
  });

  test("a reply and a commit each refresh the open tasklet", async () => {
    const { folder, session } = await show({ text: "Write it", files: CODE });
    session.reply("All done now.");
    await eventually(() => panelTexts(".reply")).toEqual(["All done now."]);
    const commit = folder.commit("Add the app");
    await eventually(panelText).toContain(commit.slice(0, 7));
  });

  test("markup in prompts and replies stays text in the column, the hover and the panel", async () => {
    // A title keeps a link that follows a name, which may be an index.
    const text = "<b>it's</b> x[a](command:x) \\ $(zap) www.example.invalid";
    const reply = `<img src="a.png"> ![b](https://example.invalid/b.png) [c](command:x)`;
    await show({ text, reply, question: { text, options: [text], answers: [text] }, files: CODE });
    await eventually(column).toEqual([`${text}|`]);
    await eventually(() => panelText(".input")).toBe(text);
    await eventually(() => panelText(".reply")).toContain('<img src="a.png">');
    expect(await vscode.panel.locator("main :is(b, a, img)").count()).toBe(0);

    await vscode.pointAt(1);
    const hover = vscode.page.locator(".monaco-hover:visible", { hasText: "Show prompts" });
    expect(await hover.locator("strong").innerText()).toBe(text);
    expect(await hover.locator("a").allInnerTexts()).toEqual(["Show prompts", "Open changes", "Copy prompt"]);
  });

  test("the page's policy refuses an image and a script that are not its own", async () => {
    await show({ text: "Write it", files: CODE });
    const refused = await vscode.panel.locator("body").evaluate(
      (body) =>
        new Promise((resolve) => {
          const directives = [];
          document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
            if (directives.push(effectiveDirective) === 2) resolve(directives.sort());
          });
          new Image().src = "data:image/png;base64,";
          body.append(Object.assign(document.createElement("script"), { textContent: "0" }));
        }),
    );
    expect(refused).toEqual(["img-src", "script-src-elem"]);
  });

  test("a 1 MB prompt is drawn in part until the rest is asked for", async () => {
    const text = `Explain this log\n${"a line of the log, ".repeat(60_000)}its end`;
    await show({ text, files: CODE });
    const drawn = () => vscode.panel.locator(".input").textContent();
    expect((await drawn()).length).toBeLessThan(30_000);
    await vscode.panel.getByRole("button", { name: /more characters/ }).click();
    expect((await drawn()) === text).toBe(true);
  });

  test("a long list of tasklets comes a page at a time", async () => {
    const folder = repository();
    const rows = Array.from({ length: 52 }, (_, i) => `setting_${i} = lookup("key ${i}")\n`);
    const turns = rows.map((_, i) => ({
      text: `Add setting ${i}`,
      files: { "many.py": rows.slice(0, i + 1).join("") },
    }));
    agent(folder).play(...turns);
    await blame(folder.path("many.py"));
    await vscode.goToLine(1);
    await vscode.page.keyboard.press("ControlOrMeta+A");
    await eventually(() => panelText("h1")).toContain("52 tasklets");
    // The newest fifty, and the picked one, which is the oldest.
    expect(await panelTexts(".title")).toHaveLength(51);
    await vscode.panel.getByRole("button", { name: "Show More (1 tasklet left)" }).click();
    expect(await panelTexts(".title")).toEqual(turns.map(({ text }) => text).reverse());
  });

  test("a store that cannot be read is explained, and can be tried again", async () => {
    const folder = cart();
    const format = folder.read(".git/tracelet/format");
    folder.write({ ".git/tracelet/format": "99\n" });
    await blame(folder.path("cart.py"));
    await eventually(panelText).toMatch(/could not be traced[\s\S]*format version 99/);
    await eventually(() => vscode.statusItem.innerText()).toContain("unavailable");
    folder.write({ ".git/tracelet/format": format });
    await vscode.panel.getByRole("button", { name: "Try Again" }).click();
    await eventually(hasColumn).toBe(true);
  });

  test("it says why nothing is marked", async () => {
    const traced = cart();
    traced.write({ "notes.txt": "written by hand\n" });
    await blame(traced.path("notes.txt"));
    await eventually(panelText).toContain("No line here is traced");
    expect(await hasColumn()).toBe(false);

    const loose = new Folder(join(workspace(), "loose"), sandbox.env);
    loose.write({ "loose.txt": "text\n" });
    await blame(loose.path("loose.txt"));
    await eventually(panelText).toContain("This file is not in a git repository");
    loose.git("init", "--quiet");
    await vscode.panel.getByRole("button", { name: "Try Again" }).click();
    await eventually(panelText).toContain("Nothing is recorded in this repository yet");
  });
}
