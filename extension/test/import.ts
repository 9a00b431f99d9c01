import { existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pastSession } from "../../scripts/testing/past-session.ts";
import { projectRoot, until } from "../../scripts/testing/sandbox.ts";
import { sides } from "./compare.ts";
import {
  blame,
  CART,
  clear,
  column,
  eventually,
  hasColumn,
  log,
  notifications,
  panelText,
  press,
  repository,
  sandbox,
  vscode,
} from "./window.ts";

const PROMPT = "Add up the <b>cart</b>";

const picture = (name) =>
  vscode.page.screenshot({ path: join(projectRoot, ".cache", "import", `${name}.png`), animations: "disabled" });
const toastButton = (name) => vscode.page.locator(".notifications-toasts").getByRole("button", { name });
const dialog = () => vscode.page.locator(".monaco-dialog-box");
const answer = (name) => dialog().getByRole("button", { name, exact: true }).click();

/** A session wrote cart.py, and changed a line of a tax.py that git never saw. Another changed nothing. */
function worked() {
  // Other suites must not find a Claude Code that only these tests brought.
  const claude = join(sandbox.home, ".claude");
  const brought = existsSync(claude) ? join(claude, "projects") : claude;
  onTestFinished(async () => {
    rmSync(brought, { recursive: true, force: true });
    await clear();
  });
  const repo = repository({ "README.md": "A shop.\n" });
  repo.write({ "tax.py": "import rates\ntax = 0\n" });
  pastSession(sandbox, repo, {
    text: PROMPT,
    reply: "Added `total`, and the tax.",
    writes: { "cart.py": CART },
    edits: { "tax.py": ["tax = 0", "tax = rates.standard * price_of(item)"] },
  });
  pastSession(sandbox, repo, { text: "Explain the cart", cut: true });
  repo.commit("Add the cart");
  return repo;
}

export function importSuite() {
  test("the empty panel offers the import, which leads to blame and can be undone", async () => {
    const repo = worked();
    await blame(repo.path("README.md"));
    await eventually(panelText).toContain("Found 2 past sessions");
    await eventually(panelText).not.toContain("Checking your agents");
    await picture("offer");
    await press("Import Past Sessions");
    await eventually(notifications).toContain(
      `Imported 2 sessions into ${basename(repo.dir)}. Now 7 lines in 2 files have an answer. Try cart.py. The log lists 1 transcript with skipped records.`,
    );
    await eventually(log).toMatch(/Skipped in .*\.jsonl: a record that is cut off/);
    await eventually(panelText).toContain("No line here is traced");
    expect(await panelText()).not.toContain("past session");
    await picture("result");

    await toastButton("Show AI Blame").click();
    await eventually(column).toContain(`${PROMPT}|`);
    await eventually(() => panelText(".tasklet .facts")).toContain("imported");
    await eventually(panelText).toContain("7 of 7 lines remain");
    await eventually(() => panelText(".untold")).toBe('tax.py · no "before" is known');
    await vscode.pointAt(3);
    const hover = () => vscode.editor.locator(".monaco-hover:visible").first().innerText();
    await eventually(hover).toMatch(/imported\s+No "before" is known for tax\.py\./);
    await picture("tasklet");

    await vscode.command("Tracelet: Compare Before and After");
    await eventually(sides).toEqual(["", CART]);
    await press("All changes");
    await eventually(notifications).toContain("Left out 1 file");
    // The diff takes the focus once it is drawn, which would close a quick pick.
    // It keeps spare editors outside the window.
    const line = await until("the diff to be drawn", () =>
      vscode.page
        .locator(".multiDiffEntry .editor.modified .view-line")
        .evaluateAll((lines) =>
          lines
            .map((each) => each.getBoundingClientRect().toJSON())
            .find(({ x, y, height }) => height > 0 && x >= 0 && x < innerWidth && y >= 0 && y < innerHeight),
        ),
    );
    await vscode.page.mouse.click(line.x + 2, line.y + line.height / 2);
    await blame(repo.path("tax.py"));
    await eventually(column).toEqual(["", `${PROMPT}|`]);
    await vscode.goToLine(2);
    await vscode.command("Tracelet: Compare Before and After");
    await eventually(notifications).toContain('No "before" is known for tax.py.');
    await clear();

    await vscode.command("Tracelet: Undo Import");
    await eventually(() => dialog().innerText()).toContain("This takes out 2 imported sessions and 1 tasklet.");
    await picture("undo");
    await answer("Cancel");
    expect(repo.tracelet("log")).toContain(PROMPT);
    await vscode.command("Tracelet: Undo Import");
    await answer("Undo Import");
    await eventually(notifications).toContain("Took out 2 imported sessions and 1 tasklet.");
    await eventually(hasColumn).toBe(false);
    await eventually(panelText).toContain("Found 2 past sessions");
  });

  test("sync holds imported conversations back until the user agrees", async () => {
    const repo = worked();
    const theirs = sandbox.clone(sandbox.publish(repo));
    await vscode.open(repo.path("cart.py"));
    await vscode.command("Tracelet: Import Past Sessions");
    await eventually(notifications).toContain("Imported 2 sessions");
    await clear();

    await vscode.command("Tracelet: Sync Traces");
    await toastButton("Share…").click();
    await eventually(() => dialog().innerText()).toContain("Sync will then send 1 imported tasklet");
    await picture("share");
    await answer("Cancel");
    expect(JSON.parse(repo.tracelet("import", "--share", "--dry-run", "--json")).tasklets).toBe(1);

    await vscode.command("Tracelet: Share Imported Sessions");
    await answer("Share");
    await eventually(notifications).toContain("Sync may now send 1 imported tasklet.");
    await vscode.command("Tracelet: Sync Traces");
    await answer("Send");
    await eventually(notifications).toContain("sent 1.");
    theirs.tracelet("sync");
    expect(theirs.tracelet("log")).toContain(PROMPT);
  });

  test("an import that is cancelled leaves blame working, and the next one finishes it", async () => {
    const repo = worked();
    const many = 400;
    for (let n = 0; n < many; n++) {
      pastSession(sandbox, repo, {
        text: `Add rate ${n}`,
        writes: { [`rates/${n}.py`]: `rate_${n} = lookup_rate(${n})\n` },
      });
    }
    await vscode.open(repo.path("cart.py"));
    await vscode.command("Tracelet: Import Past Sessions");
    await eventually(notifications).toContain("Reading sessions");
    await toastButton("Cancel").click();
    await eventually(notifications).toContain("The import was stopped.");
    await vscode.titleButton("AI Blame").click();
    await vscode.command("Tracelet: Import Past Sessions");
    await eventually(notifications).toMatch(/have an answer|Nothing is new/);
    await eventually(column).toContain(`${PROMPT}|`);
    expect(JSON.parse(repo.tracelet("import", "--undo", "--dry-run", "--json")).sessions).toBe(many + 2);
  });
}
