import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { badRemote } from "../../scripts/testing/bad-remote.ts";
import { projectRoot, until } from "../../scripts/testing/sandbox.ts";
import { sides, tab } from "./compare.ts";
import {
  agent,
  blame,
  CART,
  clear,
  column,
  eventually,
  fourthFolder,
  log,
  notifications,
  panelText,
  press,
  sandbox,
  thirdFolder,
  vscode,
  workspace,
} from "./window.ts";

const [AUTHOR, START] = ["Sample *Author*", "# Prices are whole cents.\n"];
let clones = 0;

/** A teammate has pushed a tasklet and synced. Their checkpoint holds an edit that no commit has. */
function shared(dir = join(workspace(), `clone${++clones}`)) {
  const theirs = sandbox.repository({ "cart.py": START });
  theirs.git("config", "user.name", AUTHOR);
  theirs.write({ "cart.py": `${START}import math\n` });
  agent(theirs).play({ text: "Add up the cart", reply: "Added `total`.", files: { "cart.py": CART }, minutesAgo: 125 });
  const commit = theirs.commit("Add the cart");
  const remote = sandbox.publish(theirs);
  theirs.tracelet("sync");
  return { theirs, remote, commit, mine: sandbox.clone(remote, dir) };
}

const picture = (name) =>
  vscode.page.screenshot({ path: join(projectRoot, ".cache", "team", `${name}.png`), animations: "disabled" });
const toastButton = (name) => vscode.page.locator(".notifications-toasts").getByRole("button", { name });
const dialog = () => vscode.page.locator(".monaco-dialog-box");
const answer = (name) => dialog().getByRole("button", { name, exact: true }).click();

export function teamSuite() {
  test("a fresh clone offers to fetch, and then names the author", async () => {
    const { mine, commit } = shared();
    await blame(mine.path("cart.py"));
    await eventually(panelText).toContain("Teammates may have shared traces");
    await picture("offer");
    expect(mine.tracelet("log", "--json").trim()).toBe("[]");
    await press("Fetch Traces");
    await eventually(notifications).toContain(`Fetched 1 tasklet from origin into ${basename(mine.dir)}.`);
    await eventually(column).toContain("Add up the cart|");

    await vscode.goToLine(2);
    await eventually(() => panelText(".tasklet .facts")).toContain(`${AUTHOR} · 2 hours ago`);
    await vscode.toggleView("Tasklets");
    const tree = vscode.page.getByRole("tree", { name: /Tasklets/ });
    await tree.getByRole("treeitem", { name: /cart\.py/ }).click();
    await eventually(() => tree.innerText()).toContain(`${AUTHOR} · 2 hours ago`);
    await vscode.pointAt(3);
    await eventually(() => vscode.editor.locator(".monaco-hover:visible").first().innerText()).toContain(AUTHOR);
    await picture("author");
    await vscode.toggleView("Tasklets");

    await vscode.command("Tracelet: Compare Before and After");
    await eventually(sides).toEqual([START, CART]);
    expect(await tab()).toContain(`parent of ${commit.slice(0, 7)}`);
    await picture("before");
    await clear();
  });

  test("a sync that hangs leaves blame working, and can be cancelled and tried again", async () => {
    const { theirs, mine, remote } = shared();
    agent(mine).play({ text: "Add tax", files: { "tax.py": "tax = rate * price_of(item)\n" } });
    mine.commit("Add tax");
    mine.git("push", "--quiet");
    const silent = await badRemote("silent");
    onTestFinished(silent.stop);
    mine.git("remote", "set-url", "origin", silent.url);
    await vscode.open(mine.path("tax.py"));
    await vscode.command("Tracelet: Sync Traces");
    await until("the sync to hang", silent.requests);
    await vscode.titleButton("AI Blame").click();
    await eventually(column).toEqual(["Add tax|"]);
    await eventually(notifications).toMatch(/Asking the remote|Fetching traces/);
    await picture("progress");
    await toastButton("Cancel").click();
    await eventually(notifications).toBe("");

    mine.git("remote", "set-url", "origin", remote.dir);
    await vscode.command("Tracelet: Sync Traces");
    await answer("Send");
    await eventually(notifications).toContain("with origin: received 1 tasklet, sent 1.");
    expect(silent.requests()).toBe(1);
    theirs.tracelet("sync");
    expect(theirs.tracelet("log")).toContain("Add tax");
    await clear();
  });

  test("a sync says what it could not see, and shows its warnings", async () => {
    const { theirs, mine } = shared();
    mine.git("switch", "--quiet", "--create", "tax");
    agent(mine).play({ text: "Add tax", files: { "tax.py": "tax = rate * price_of(item)\n" } });
    mine.commit("Add tax");
    mine.git("push", "--quiet", "--set-upstream", "origin", "tax");
    theirs.git("fetch", "--quiet");
    theirs.git("merge", "--quiet", "--squash", "origin/tax");
    theirs.commit("Squash");
    theirs.git("push", "--quiet", "origin", "HEAD", ":tax");
    await vscode.open(mine.path("tax.py"));
    await vscode.command("Tracelet: Sync Traces");
    await eventually(notifications).toContain("lacks some commits of origin.");
    await picture("unfetched");

    mine.git("fetch", "--quiet");
    await toastButton("Sync Again").click();
    await answer("Send");
    await eventually(notifications).toContain("received no new tasklets, sent 1.");
    await clear();

    theirs.tracelet("sync");
    const { id } = JSON.parse(theirs.tracelet("log", "--json")).find(({ title }) => title === "Add tax");
    theirs.tracelet("forget", id);
    theirs.tracelet("sync");
    await vscode.command("Tracelet: Sync Traces");
    await eventually(notifications).toContain(id.slice(0, 8));
    await picture("warning");
    await eventually(log).toContain(`a teammate forgot your tasklet ${id}`);
    await clear();

    mine.tracelet("forget", JSON.parse(mine.tracelet("log", "--json")).find((tasklet) => tasklet.id !== id).id);
    await vscode.command("Tracelet: Sync Traces");
    await eventually(notifications).toContain("Removed the text of 1 forgotten tasklet from origin.");
    await clear();
  });

  test("the first sync asks, for the repository that the view shows", async () => {
    const { mine, remote } = shared(fourthFolder());
    agent(mine).play({ text: "Add <b>tax</b>", files: { "tax.py": "tax = rate * price_of(item)\n" } });
    mine.commit("Add tax");
    mine.git("push", "--quiet");
    const name = basename(mine.dir);
    const traces = () => remote.git("rev-parse", "refs/tracelet/traces");
    const before = traces();
    await blame(shared().mine.path("cart.py"));
    await vscode.toggleView("Tasklets");
    await vscode.command("Tracelet: Choose Repository");
    await vscode.choose(name, name);
    await eventually(() => vscode.page.locator(".part.sidebar").innerText()).toContain(`${name} by`);

    await vscode.command("Tracelet: Sync Traces");
    await eventually(() => dialog().innerText()).toContain(`Send the traces of ${name} to origin?`);
    for (const text of [remote.dir, "1 tasklet, with prompts", "Add <b>tax</b>"])
      expect(await dialog().innerText()).toContain(text);
    await picture("question");
    await answer("Cancel");
    await eventually(notifications).toContain(`Sent nothing from ${name} to origin, and received 1 tasklet.`);
    expect(traces()).toBe(before);

    await vscode.command("Tracelet: Sync Traces");
    await answer("Send");
    await eventually(notifications).toContain(`Synced ${name} with origin: received no new tasklets, sent 1.`);
    expect(traces()).not.toBe(before);
    await vscode.toggleView("Tasklets");
    await clear();
  });

  test("automatic sync fetches unasked once it is turned on", async () => {
    const { mine } = shared(thirdFolder());
    mine.git("config", "tracelet.sync.auto", "true");
    await vscode.page.reload();
    await until("the traces", () => mine.tracelet("log").includes("Add up the cart"));
    await blame(mine.path("cart.py"));
    await eventually(column).toContain("Add up the cart|");
  });
}
