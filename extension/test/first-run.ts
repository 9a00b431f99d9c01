// What needs a window in which blame has never been asked for. The order matters.

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import {
  agent,
  blame,
  CART_COLUMN,
  cart,
  column,
  eventually,
  gitPath,
  hasColumn,
  log,
  notifications,
  panelText,
  repository,
  sandbox,
  vscode,
} from "./window.ts";

/** A module with the core's exports, whose `call` is one `unreachable`. */
const TRAPPING = Buffer.concat([
  Buffer.from("0061736d01000000 010401600000 0303020000 0503010001 071f03".replaceAll(" ", ""), "hex"),
  Buffer.from("\x06memory\x02\x00\x0b_initialize\x00\x00\x04call\x00\x01", "latin1"),
  Buffer.from("0a080202000b0300000b", "hex"),
]);

async function typeAndSave(text) {
  await vscode.goToLine(1);
  await vscode.page.keyboard.insertText(text);
  await vscode.page.keyboard.press("ControlOrMeta+S");
}

export function firstRunSuite() {
  test("the plugin is offered, and installed outside the extension's folder", async () => {
    await vscode.page.getByRole("button", { name: "Install Plugin" }).click();
    await eventually(notifications).toContain("Restart OpenCode");
    const settings = JSON.parse(readFileSync(join(sandbox.env.XDG_CONFIG_HOME, "opencode", "opencode.json"), "utf8"));
    expect(settings.plugin).toEqual([pathToFileURL(join(sandbox.env.XDG_DATA_HOME, "tracelet")).href]);
  });

  test("the first release's entry, which OpenCode 2 skips, is updated when the user agrees", async () => {
    const file = join(sandbox.env.XDG_CONFIG_HOME, "opencode", "opencode.json");
    const copy = pathToFileURL(join(sandbox.env.XDG_DATA_HOME, "tracelet")).href;
    writeFileSync(file, JSON.stringify({ plugin: [`${copy}/plugin.js`] }));
    await vscode.page.reload();
    await vscode.page.getByRole("button", { name: "Update Entry" }).click();
    await eventually(() => JSON.parse(readFileSync(file, "utf8")).plugin).toEqual([copy]);
  });

  test("it is offered neither when it is registered, nor a second time", async () => {
    await vscode.page.reload();
    await eventually(log).toContain("The OpenCode plugin is registered");
    rmSync(join(sandbox.env.XDG_CONFIG_HOME, "opencode", "opencode.json"));
    await vscode.page.reload();
    await eventually(log).toContain("has been offered before");
    expect(await notifications()).toBe("");
  });

  test("nothing is shown or loaded by opening a file, the panel or the walkthrough, or by a save", async () => {
    await vscode.command("Welcome: Open Walkthrough");
    await vscode.choose("AI Blame", "Get Started with AI Blame");
    const picture = vscode.page.locator(".getting-started-media img");
    await eventually(() => picture.evaluate((image) => image.naturalWidth)).toBeGreaterThan(1000);

    const folder = cart();
    await vscode.open(folder.path("cart.py"));
    await typeAndSave("import sys\n");
    await eventually(() => folder.read("cart.py")).toContain("import sys");
    await vscode.page.getByRole("tab", { name: "Tracelet" }).click();
    await eventually(panelText).toContain("AI Blame is off for this file");
    expect(await hasColumn()).toBe(false);
    expect(log()).not.toContain("Loading the core");
  });

  test("a file saved during an agent's shell call is the person's", async () => {
    const folder = repository({ "mine.py": "" });
    await vscode.open(folder.path("mine.py"));
    await agent(folder).shell("Generate the table", async () => {
      folder.write({ "table.py": "TABLE = build_lookup_table(256)\n" });
      await typeAndSave("typed_by_a_person = True\n");
      await eventually(log).toContain("mine.py was saved during a tool call");
    });
    expect(log()).toContain("Loading the core");
    expect(JSON.parse(folder.tracelet("log", "--json")).map(({ files }) => files)).toEqual([["table.py"]]);
  });

  test("a trap restarts the worker, and the extension carries on", async () => {
    const module = join(vscode.installed, "tracelet.wasm");
    const real = readFileSync(module);
    onTestFinished(() => writeFileSync(module, real));
    writeFileSync(module, TRAPPING);
    await blame(cart().path("cart.py"));
    await eventually(panelText).toContain("the core stopped: unreachable");
    writeFileSync(module, real);
    await vscode.panel.getByRole("button", { name: "Try Again" }).click();
    await eventually(column).toEqual(CART_COLUMN);
    expect(log().match(/Loading the core/g)).toHaveLength(1);
  });

  test("the core runs the git that git.path names", async () => {
    const folder = cart();
    rmSync(`${gitPath()}.ran`, { force: true });
    await blame(folder.path("cart.py"));
    await eventually(column).toEqual(CART_COLUMN);
    expect(existsSync(`${gitPath()}.ran`)).toBe(true);
  });

  test("the package stays out of untrusted workspaces, and credits what is in the module", () => {
    const read = (name) => readFileSync(join(vscode.installed, name), "utf8");
    expect(JSON.parse(read("package.json")).capabilities.untrustedWorkspaces.supported).toBe(false);
    expect(read("ThirdPartyNotices.txt")).toMatch(/= markdown-it [\s\S]*= go1\.[\s\S]*= github.com\/go-git\/go-git/);
  });
}
