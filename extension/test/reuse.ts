import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "vitest";
import { agent, blame, eventually, openCodePath, press, repository, vscode } from "./window.ts";

// biome-ignore lint/suspicious/noTemplateCurlyInString: VS Code's own variables must stay text too.
const PROMPT = '--fix $(date) `id` ${env:HOME} "it\'s" *; <b>\n\nand a second line';

const clipboard = () => vscode.page.evaluate(() => navigator.clipboard.readText());

async function opened() {
  const folder = repository();
  agent(folder).play({ text: PROMPT, files: { "app.py": "print('a line that an agent wrote')\n" } });
  await blame(folder.path("app.py"));
  await eventually(() => vscode.panel.locator(".input").allTextContents()).toEqual([PROMPT]);
  return folder;
}

export function reuseSuite() {
  test("a prompt is copied as typed, and a tasklet as Markdown", async () => {
    await opened();
    await press("Copy as Markdown");
    await eventually(clipboard).toContain(`\n\`\`\`text\n${PROMPT}\n\`\`\`\n`);
    await vscode.pointAt(1);
    await vscode.page.locator(".monaco-hover:visible").getByText("Copy prompt").click();
    await eventually(clipboard).toBe(PROMPT);
  });

  test("an edited prompt reaches the program as one argument, in the repository", async () => {
    const seen = `${openCodePath()}.json`;
    const script = `require("fs").writeFileSync(${JSON.stringify(seen)}, JSON.stringify([process.cwd(), ...process.argv.slice(2)]))`;
    writeFileSync(openCodePath(), `#!${process.execPath}\n${script}`, { mode: 0o755 });
    const folder = await opened();
    await press("Edit Prompt and Send to OpenCode");
    await vscode.titleButton(/^Send to OpenCode/).waitFor();
    await vscode.goToLine(3);
    await vscode.page.keyboard.insertText("é ");
    await vscode.page.keyboard.press("ControlOrMeta+Enter");
    await eventually(() => existsSync(seen) && readFileSync(seen, "utf8")).toBe(
      JSON.stringify([folder.dir, `--prompt=${PROMPT.replace("and a", "é and a")}`]),
    );
    rmSync(openCodePath());
    await vscode.command("View: Revert and Close Editor");
  });
}
