// The one VS Code window that all the suites share. Each test makes a repository of its own in the workspace.

import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { Recorder } from "../../scripts/testing/recorder.ts";
import { type Files, projectRoot, Sandbox } from "../../scripts/testing/sandbox.ts";
import { VSCode } from "../../scripts/testing/vscode.ts";
import { findProgram } from "../../wasm/js/programs.ts";

export let sandbox: Sandbox;
export let vscode: VSCode;
let repositories = 0;

export const workspace = () => join(sandbox.root, "workspace");
/** The workspace has four roots. */
export const secondFolder = () => join(sandbox.root, "second");
export const thirdFolder = () => join(sandbox.root, "third");
export const fourthFolder = () => join(sandbox.root, "fourth");
export const gitPath = () => join(sandbox.root, "chosen-git");
export const openCodePath = () => join(sandbox.root, "opencode-stand-in");

export async function openWindow(programs) {
  sandbox = new Sandbox();
  const [folders, file] = [
    [workspace(), secondFolder(), thirdFolder(), fourthFolder()],
    join(sandbox.root, "all.code-workspace"),
  ];
  for (const folder of folders) mkdirSync(folder);
  writeFileSync(file, JSON.stringify({ folders: folders.map((path) => ({ path })) }));
  // The extension asks whichever agents it finds, so it must find only those that a test provides.
  const hasAgent = (folder) =>
    ["opencode", "claude", "codex", "gemini", "copilot"].some((name) => existsSync(join(folder, name)));
  sandbox.env.PATH = sandbox.env.PATH.split(delimiter)
    .filter((folder) => !hasAgent(folder))
    .join(delimiter);
  const git = `#!/bin/sh\n: > "$0.ran"\nexec '${findProgram("git")}' "$@"\n`;
  writeFileSync(gitPath(), git, { mode: 0o755 });
  const settings = {
    "git.path": [join(sandbox.root, "no-such-git"), gitPath()],
    "tracelet.opencodePath": openCodePath(),
    "diffEditor.useInlineViewWhenSpaceIsLimited": false,
  };
  vscode = await VSCode.start({ programs, sandbox, folder: file, settings });
}

export async function closeWindow() {
  await vscode?.stop();
  sandbox?.remove();
}

export const eventually = (probe) => expect.poll(probe, { timeout: 60_000, interval: 100 });

export const repository = (files: Files = {}) => sandbox.repository(files, join(workspace(), `r${++repositories}`));

export const agent = (folder) => new Recorder(sandbox, folder);

/** What the column says beside each line that has code, with `|` for a solid bar and `:` for a dotted one. */
export async function column() {
  const bars = { solid: "|", dotted: ":", none: "" };
  const rows = await vscode.rows();
  return rows.filter(({ code }) => code.trim()).map(({ label = "", bar }) => label + bars[bar]);
}

export const hasColumn = async () => (await vscode.rows()).some(({ label }) => label !== undefined);

export const panelText = (selector = "main") => vscode.panel.locator(selector).first().innerText();

export const panelTexts = (selector) => vscode.panel.locator(selector).allInnerTexts();

export const press = (name) => vscode.panel.getByRole("button", { name, exact: true }).click();

export const notifications = async () =>
  (await vscode.page.locator(".notifications-toasts .notification-list-item-message").allInnerTexts()).join("\n");

/** The extension's output channel. */
export function log() {
  const logs = join(vscode.data, "logs");
  const files = readdirSync(logs, { recursive: true }).filter((name) => name.endsWith("Tracelet.log"));
  return files.map((name) => readFileSync(join(logs, name), "utf8")).join("");
}

/** Keeps a picture in .cache/pictures, to be looked at after a change to what is drawn. */
export const picture = (name) =>
  vscode.page.screenshot({ path: join(projectRoot, ".cache", "pictures", `${name}.png`), animations: "disabled" });

/** Runs some steps in a window 800 pixels wide. */
export async function narrowly(steps) {
  const size = vscode.page.viewportSize();
  await vscode.page.setViewportSize({ ...size, width: 800 });
  try {
    await steps();
  } finally {
    await vscode.page.setViewportSize(size);
  }
}

export async function blame(path) {
  await vscode.open(path);
  // The panel is slower than the editor, and a test must not press the last file's buttons.
  await eventually(() => vscode.panel.locator(".tasklet").count()).toBe(0);
  await vscode.titleButton("AI Blame").click();
}

export const CART = [
  "# Prices are whole cents.",
  "def total(items):",
  "    subtotal = sum(item.price * item.count for item in items)",
  "    return subtotal - discount_for(subtotal, items)",
  "def describe(item):",
  '    return f"{item.count} x {item.name} at {item.price} cents"',
  "",
].join("\n");

/** A person wrote line 1. One tasklet wrote lines 2 to 6, and a second then overwrote line 4. */
export function cart() {
  const folder = repository({ "cart.py": "# Prices are whole cents.\n" });
  agent(folder).play({
    text: "Add up the cart",
    reply: "Added `total`.",
    files: { "cart.py": CART.replace(" - discount_for(subtotal, items)", "") },
    minutesAgo: 3 * 24 * 60 + 5,
  });
  agent(folder).play({ text: "Apply discounts", files: { "cart.py": CART }, minutesAgo: 125 });
  folder.commit("Add the cart");
  return folder;
}

export const CART_COLUMN = [
  "",
  "Add up the cart|",
  "3 days ago · coder-32b|",
  "Apply discounts|",
  "Add up the cart|",
  "3 days ago · coder-32b|",
];

/** VS Code shows at most three notifications in 800 ms, and those that were cleared count. */
export async function clear() {
  await vscode.command("Notifications: Clear All Notifications");
  await vscode.page.waitForTimeout(800);
}
