import { createHash } from "node:crypto";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import {
  agent,
  CART,
  cart,
  column,
  eventually,
  panelText,
  panelTexts,
  press,
  repository,
  sandbox,
  secondFolder,
  vscode,
} from "./window.ts";

const tree = () => vscode.page.getByRole("tree", { name: "Tasklets" });
const rows = () => tree().locator(".label-name").allInnerTexts();
const row = (name) => tree().getByRole("treeitem").filter({ hasText: name });
const hits = () => vscode.page.locator(".quick-input-list .monaco-list-row");

async function search(query) {
  await vscode.command("Tracelet: Search Prompts and Replies");
  await vscode.page.getByPlaceholder("Search prompts and replies").fill(query);
}

/** Copies a repository's one tasklet many times over, in the store's documented format. */
function multiply(folder, count) {
  const digest = (...parts) => {
    const text = parts.map((part) => `${part}\0`).join("");
    return createHash("sha1").update(`blob ${text.length}\0${text}`).digest("hex");
  };
  const journal = (records) => records.map((record) => `\n${JSON.stringify(record)}\n`).join("");
  const evidence = folder.read(".git/tracelet/evidence.jsonl");
  const { window } = JSON.parse(evidence.trim().split("\n").at(-1));
  const [session, ids] = ["long", Array.from({ length: count }, (_, i) => `${i}`)];
  const turns = ids.flatMap((prompt_id) => [
    {
      event: "prompt",
      session_id: session,
      prompt_id,
      type: "build",
      text: `Add step number ${prompt_id}.`,
      timestamp: window.time,
    },
    { event: "changed", session_id: session, prompt_id },
  ]);
  const windows = ids.map((prompt) => ({
    window: { ...window, session, prompt, tasklet: digest("tasklet", session, prompt).slice(0, 20) },
  }));
  folder.write({
    ".git/tracelet/evidence.jsonl": evidence + journal(windows),
    [`.git/tracelet/sessions/${digest(session).replace(/^../, "$&/")}.jsonl`]: journal(turns),
  });
}

export function browseSuite() {
  afterAll(() => vscode.page.locator(".pane-header.expanded", { hasText: "Tasklets" }).locator(".title").click());

  test("the tree groups by file, commit and session, and follows the agent", async () => {
    const folder = cart();
    const session = agent(folder);
    session.play(
      { text: "Explain the rounding rules" },
      { text: "Write the notes", files: { "notes.md": "Cents.\n" } },
    );
    await vscode.open(folder.path("notes.md"));
    await vscode.command("Tracelet: Group Tasklets by File");
    await eventually(rows).toEqual(["cart.py", "notes.md"]);
    await row("cart.py").click();
    await row("Apply discounts").click();
    await eventually(() => panelText("h1")).toMatch(/^Line 4\s2 tasklets$/);

    await vscode.command("Tracelet: Group Tasklets by Commit");
    await eventually(rows).toEqual(["In no commit on this branch", "Add the cart"]);
    await row("Add the cart").click();
    await eventually(async () => (await rows()).slice(2)).toEqual(["Apply discounts", "Add up the cart"]);

    await vscode.command("Tracelet: Group Tasklets by Session");
    await row("2 prompts").click();
    session.play({ text: "Is that thread safe?", reply: "It holds no state." });
    await row(/Is that thread safe.*changed nothing/).click();
    await eventually(panelText).toMatch(/Prompt 3 of 3\s+It changed no file[\s\S]*It holds no state/);
    await row(/Write the notes.*changed files/).click();
    await eventually(panelText).toContain("Prompt 2 of 3");
    await press("Go to Code");
    await eventually(column).toEqual(["Write the notes|"]);
  });

  test("search finds a reply in another folder's submodule, and goes to where its code has moved", async () => {
    const outer = sandbox.repository({}, secondFolder());
    const library = sandbox.repository({ "lib.py": "" }, join(outer.dir, "library"));
    agent(library).play({ text: "Add the cart", reply: "It uses a Kahan sum.", files: { "lib.py": CART } });
    library.commit("Add the cart");
    library.git("mv", "lib.py", "moved.py");
    outer.git("submodule", "--quiet", "add", "./library", "library");
    outer.git("submodule", "--quiet", "absorbgitdirs");

    await search("kahan SUM");
    await eventually(() => hits().allInnerTexts()).toEqual([expect.stringMatching(/library[\s\S]*Kahan sum/)]);
    await vscode.page.keyboard.press("Enter");
    await eventually(() => vscode.editor.getAttribute("data-uri")).toMatch(/library\/moved\.py$/);
    await eventually(() => panelTexts(".reply")).toEqual(["It uses a Kahan sum."]);
  });

  test("a tasklet with no line left opens in the panel", async () => {
    const folder = repository({ "kept.py": "" });
    agent(folder).play({ text: "Try a bloom filter", files: { "kept.py": "seen = BloomFilter(1024)\n" } });
    folder.git("checkout", "--quiet", "kept.py");
    await vscode.open(folder.path("kept.py"));
    await search("bloom");
    await vscode.page.keyboard.press("Enter");
    await eventually(panelText).toMatch(/No line in the work tree[\s\S]*0 of 1 line remain/);
  });

  test("5,000 tasklets come a page at a time in the tree, the search and the panel", async () => {
    const folder = repository({ "steps.py": "" });
    agent(folder).play({ text: "Start the steps", files: { "steps.py": "steps = load_steps()\n" } });
    multiply(folder, 4999);
    await vscode.open(folder.path("steps.py"));
    await vscode.command("Tracelet: Group Tasklets by File");
    await row("5,000 tasklets").click();
    await row("Add step number 4998").waitFor();
    await vscode.page.keyboard.press("End");
    await row("4,800 rows left").click();
    await eventually(async () => {
      await tree().press("End");
      return row("4,600 rows left").count();
    }).toBe(1);

    await search("step");
    await vscode.page.getByText(/The best 100 of 5,000 prompts/).waitFor();
    await vscode.page.keyboard.press("Escape");

    // No real file's history is that long in a test's time, so the page is handed the listing.
    const drawn = await vscode.panel.locator("main").evaluate((main) => {
      const entries = Array.from({ length: 5000 }, (_, i) => ({ id: `${i}`, title: "A title", colour: "foreground" }));
      const view = { kind: "listing", place: "Lines", count: "", entries };
      window.dispatchEvent(new MessageEvent("message", { data: { type: "view", view } }));
      return main.querySelectorAll("article").length;
    });
    expect(drawn).toBe(50);
  });
}
