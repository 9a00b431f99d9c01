import { join } from "node:path";
import { test } from "vitest";
import { projectRoot } from "../../scripts/testing/sandbox.ts";
import { sides } from "./compare.ts";
import { blame, CART, column, eventually, panelText, sandbox, vscode, workspace } from "./window.ts";

const START = "# Prices are whole cents.\n";

const picture = (name) =>
  vscode.page.screenshot({ path: join(projectRoot, ".cache", "notes", `${name}.png`), animations: "disabled" });

function note(repo, key, records) {
  const metadata = JSON.stringify({ schema_version: "authorship/3.0.0", base_commit_sha: "", prompts: {}, ...records });
  repo.git("notes", "--ref=ai", "add", "--force", "--message", `cart.py\n  ${key} 2-3\n---\n${metadata}`);
}

export function notesSuite() {
  test("a git-ai note shows with its agent, model and messages, and blame follows the notes", async () => {
    const theirs = sandbox.repository({ "cart.py": START });
    theirs.write({ "cart.py": CART });
    theirs.commit("Add the cart");
    const repo = sandbox.clone(sandbox.publish(theirs), join(workspace(), "noted"));
    const messages = [
      { type: "user", text: "Add up the <b>cart</b>" },
      { type: "assistant", text: "Added `total`." },
    ];
    const agent_id = { tool: "cursor", id: "chat-1", model: "composer-2" };
    note(repo, "0123456789abcdef", { prompts: { "0123456789abcdef": { agent_id, messages } } });

    await blame(repo.path("cart.py"));
    await eventually(column).toContain("Add up the <b>cart</b>|");
    await vscode.goToLine(2);
    await eventually(panelText).toContain("2 of 2 lines remain");
    for (const text of ["Add up the <b>cart</b>", "Added total.", "cursor", "composer-2", "A git-ai note"]) {
      await eventually(panelText).toContain(text);
    }
    await picture("messages");

    const key = "s_0123456789abcd";
    note(repo, `${key}::t_0123456789abcd`, { sessions: { [key]: { agent_id, human_author: "Sample" } } });
    await eventually(column).toContain("cursor: Add the cart|");
    await eventually(panelText).toContain("it holds no messages");
    await picture("silent");

    await vscode.command("Tracelet: Compare Before and After");
    await eventually(sides).toEqual([START, CART]);
  });
}
