// Drives the views of predicates in real VS Code. They have a window of their own, whose workspace is a repository.

import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { Recorder } from "../../scripts/testing/recorder.ts";
import { projectRoot, Sandbox } from "../../scripts/testing/sandbox.ts";
import { VSCode } from "../../scripts/testing/vscode.ts";
import { programsOrSkip } from "../../scripts/testing/vscode-programs.ts";
import { eventually } from "./window.ts";

const programs = programsOrSkip();

function predicate(source, { long = "Plain **words**", format = "markdown", rest = "" } = {}) {
  return `<?xml version="1.0" encoding="UTF-8"?>
<predicate version="1.0">
  <metadata><sourceFile>${source}</sourceFile><lastModified>2026-03-01T09:30:00Z</lastModified></metadata>
  <decisions>
    <oneLiner>About ${source} &lt;b&gt;</oneLiner>
    <short>In short</short>
    <long format="${format}"><![CDATA[${long}]]></long>
    <context><tradeoffs><tradeoff>Speed for clarity</tradeoff></tradeoffs></context>
  </decisions>
  ${rest}
</predicate>
`;
}

const RELATED = `<relationships>
    <relationship target="src/page.py" type="depends_on">Draws it</relationship>
    <relationship target="src/gone.py" type="uses"/>
  </relationships>`;

const UNSAFE = `<h1 class="levels" style="position:fixed" onclick="document.title='ran'">Heading</h1>
<script>document.title='ran'</script><style>main{display:none}</style><img src="data:," onerror="document.title='ran'">
<form><input></form><iframe></iframe><svg><a href="command:workbench.action.quit">drawn</a></svg>
<table><tbody><tr><td colspan="2">Cell</td></tr></tbody></table>
<a href="command:workbench.action.quit">command</a><a href="https://example.invalid/">web</a>`;

describe.skipIf(!programs)("predicates in VS Code", () => {
  let sandbox: Sandbox;
  let vscode: VSCode;
  let repo: ReturnType<Sandbox["repository"]>;
  const text = (selector = "main") => vscode.panel.locator(selector).first().innerText();
  const press = (name) => vscode.panel.getByRole("button", { name, exact: true }).click();
  const rows = () => vscode.page.getByRole("tree", { name: "Predicates" }).getByRole("treeitem");
  const activeFile = () => vscode.editor.getAttribute("data-uri");

  beforeAll(async () => {
    sandbox = new Sandbox();
    repo = sandbox.repository({
      "src/cart.py": "CART = []\n",
      "src/.cart.py.predicate": predicate("src/cart.py", { rest: RELATED }),
      "src/page.py": "PAGE = 1\n",
      "src/.page.py.predicate": predicate("src/page.py", { format: "html", long: UNSAFE }),
    });
    new Recorder(sandbox, repo).play({
      text: "Round prices to cents",
      question: { text: "Which way do halves go?", options: ["Up", "To even"], answers: ["To even"] },
      files: { "price.py": "def rounded(price):\n    return round(price, 2)\n" },
    });
    vscode = await VSCode.start({ programs, sandbox, folder: repo.dir });
  });
  afterAll(async () => {
    await vscode?.stop();
    sandbox?.remove();
  });
  afterEach(async ({ task }) => {
    if (task.result?.state !== "fail") return;
    const folder = join(projectRoot, ".cache", "failures");
    mkdirSync(folder, { recursive: true });
    await vscode.page.screenshot({ path: join(folder, `${task.name.replace(/\W+/g, "-")}.png`) });
  });

  test("the core loads when the view opens, which shows three levels", async () => {
    const logs = join(vscode.data, "logs");
    const log = () =>
      readdirSync(logs, { recursive: true })
        .filter((name) => name.endsWith("Tracelet.log"))
        .map((name) => readFileSync(join(logs, name), "utf8"))
        .join("");
    await vscode.open(repo.path("src/cart.py"));
    await vscode.page.getByRole("tab", { name: "Tracelet" }).click();
    await eventually(text).toContain("AI Blame is off");
    expect(log()).not.toContain("Loading the core");

    await vscode.page.getByRole("tab", { name: "Decisions" }).click();
    await eventually(() => vscode.page.locator("iframe.webview.ready").count()).toBe(1);
    await eventually(text).toMatch(/About src\/cart.py <b>\s+In short\s+Relationships/);
    await eventually(log).toContain("Loading the core");
    expect((await vscode.page.locator("iframe.webview.ready").boundingBox()).height).toBeGreaterThan(400);
    await press("One-liner");
    expect(await text()).not.toContain("In short");
    await press("Long");
    expect(await text(".long strong")).toBe("words");
    expect(await text(".context")).toBe("Speed for clarity");
  });

  test("a relationship opens its file, whose HTML keeps only text, structure and web links", async () => {
    expect(await text(".relationships")).toContain("uses src/gone.py (not found)");
    await press("src/page.py");
    await eventually(activeFile).toMatch(/src\/page\.py$/);
    await eventually(text).toContain("Heading");
    expect((await vscode.panel.locator(".long .markdown").innerHTML()).replaceAll("\n", "")).toBe(
      '<h4>Heading</h4><table><tbody><tr><td colspan="2">Cell</td></tr></tbody></table>' +
        '<a>command</a><a href="https://example.invalid/">web</a>',
    );
  });

  test("a predicate is generated on request, joins the tree, and is refreshed once stale", async () => {
    await eventually(() => rows().count()).toBe(3);
    await vscode.open(repo.path("price.py"));
    await eventually(text).toContain("price.py has no predicate");
    expect(existsSync(repo.path(".price.py.predicate"))).toBe(false);
    await press("Generate Predicate");
    await eventually(text).toMatch(/Defines rounded.*To even/s);
    await eventually(() => rows().last().innerText()).toMatch(/price\.py.*Defines rounded/s);

    await vscode.goToLine(3);
    await vscode.page.keyboard.type("CENTS = 100");
    await vscode.page.keyboard.press("ControlOrMeta+S");
    await eventually(text).toContain("May be out of date");
    await press("Refresh It");
    await eventually(text).not.toContain("May be out of date");

    await rows().filter({ hasText: "cart.py" }).click();
    await eventually(activeFile).toMatch(/src\/cart\.py$/);
  });

  test("problems are diagnostics, which follow typing", async () => {
    const problems = () => vscode.page.locator(".markers-panel .monaco-list-row").allInnerTexts();
    await vscode.command("Tracelet: Open Predicate");
    await eventually(activeFile).toMatch(/\.cart\.py\.predicate$/);
    await vscode.command("Problems: Focus on Problems View");
    await eventually(async () => (await problems()).join()).toMatch(/src\/gone\.py.*Ln 12,/s);

    await vscode.goToLine(14);
    await vscode.page.keyboard.insertText("<tags><tag>two words</tag></tags>");
    await eventually(async () => (await problems()).join()).toMatch(/two words.*Ln 14,/s);
    await vscode.page.keyboard.press("ControlOrMeta+S");
    await eventually(text).toContain("The predicate has 1 error");
    await eventually(() => rows().filter({ hasText: "cart.py" }).innerText()).toContain("1 error");
  });
});
