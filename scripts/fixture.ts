// Usage: node scripts/run.js fixture NAME [RELEASE]
//
// Freezes a release in wasm/internal/released/testdata/NAME: a store that it wrote, with every kind of record, and what
// it offers and answers. RELEASE is a folder with its source and its dist/, by default this project.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { root, run } from "./lib/programs.ts";
import { pastSession } from "./testing/past-session.ts";
import { Folder, Sandbox } from "./testing/sandbox.ts";

const [name = "", release = root] = process.argv.slice(2);
const frozen = join(root, "wasm", "internal", "released", "testdata", name);
if (existsSync(frozen)) {
  console.error(`Name a new fixture. ${frozen} exists, and is never made again.`);
  process.exit(2);
}

const sandbox = new Sandbox();
process.on("exit", () => sandbox.remove());
const top = sandbox.folder();

function tracelet(repo: Folder, args: string[], input = ""): string {
  const command = [resolve(release, "dist", "tracelet.js"), ...args];
  return execFileSync(process.execPath, command, { cwd: repo.dir, env: sandbox.env, input, encoding: "utf8" });
}

function clone(person: string): Folder {
  top.git("init", "--quiet", "--template=", person);
  const repo = new Folder(top.path(person), sandbox.env);
  repo.git("remote", "add", "origin", "../origin.git");
  repo.git("config", "user.name", person);
  return repo;
}

/** One agent's session. */
class Session {
  #prompts = 0;
  #calls = 0;

  constructor(
    private readonly repo: Folder,
    private readonly id: string,
  ) {}

  record(event: string, fields: object = {}): void {
    const input = JSON.stringify({ event, session_id: this.id, prompt_id: `p${this.#prompts}`, ...fields });
    tracelet(this.repo, ["record"], input);
  }

  prompt(text: string, type = "build"): void {
    this.#prompts++;
    const timestamp = new Date().toISOString();
    this.record("prompt", { type, text, timestamp, tool: "opencode", agent: type, model: "scripted/demo" });
  }

  call(fields: object, work: () => void): void {
    const call_id = `c${++this.#calls}`;
    this.record("tool-start", { call_id, ...fields });
    work();
    this.record("tool-end", { call_id });
  }

  append(path: string, text: string): void {
    const old = existsSync(this.repo.path(path)) ? this.repo.read(path) : "";
    this.call({ paths: [path] }, () => this.repo.write({ [path]: old + text }));
  }
}

function forget(repo: Folder, prompt: string): void {
  tracelet(repo, ["forget", JSON.parse(tracelet(repo, ["log", "--json", "--grep", prompt]))[0].id]);
  tracelet(repo, ["sync"]);
}

const total = "\ndef total(items):\n    return sum(item.price * item.count for item in items)\n";
const tax = "\ndef with_tax(amount):\n    return round(amount * (1 + TAX_RATE), 2)\n";

top.git("init", "--quiet", "--bare", "--template=", "origin.git");
const owner = clone("owner");
owner.write({ "cart.py": "TAX_RATE = 0.2\n" });
owner.commit("Start the shop");
tracelet(owner, ["vars", "set", "ticket=SHOP-41"]);

// A conversation with every kind of part.
const first = new Session(owner, "first");
first.prompt("How should a cart be summed?", "plan");
first.record("reply", { part_id: "r1", text: "Multiply, then add. Prices are in €." });
first.record("question", { part_id: "q1", text: "Add tax?", options: ["Yes", "No"], answers: ["Yes"] });
first.prompt("Use floats everywhere", "plan");
first.record("undo");
first.prompt("Sum the cart");
first.record("tool-start", { call_id: "check", command: "python -m pytest" });
first.record("tool-end", { call_id: "check", exit_code: 1 });
first.append("cart.py", total + tax);
first.record("command", { part_id: "again", text: "python -m pytest" });
first.record("command", { part_id: "again", exit_code: 0 });
first.record("usage", { part_id: "u1", tokens: { input: 1200, output: 80 }, cost: 0.25 });
const summary = { text: "Sum the cart", decisions: ["Round once"], reasons: ["Rounding each item drifts"] };
first.record("summary", { model: "scripted/demo", title: "Total the cart", ...summary });
owner.write({ "cart.py": owner.read("cart.py").replace(", 2)", ", 3)") });
owner.commit("Sum the cart");

// A shell call that copies a file and commits, and a tasklet that moves its own lines.
first.prompt("Keep a copy");
first.call({ command: "cp cart.py old.py && git add . && git commit -m Copy" }, () => {
  owner.write({ "old.py": owner.read("cart.py"), "frozen.txt": "old.py is the first release.\n" });
  owner.commit("Keep a copy");
});
first.prompt("Allow discounts");
const [before, discount] = [owner.read("cart.py"), "def discounted(amount, share):\n    return amount * (1 - share)\n"];
const moved = `# Discounts.\n${discount}`;
first.append("cart.py", discount);
first.call({ paths: ["cart.py", "rabais é.py"] }, () => owner.write({ "cart.py": before, "rabais é.py": moved }));
owner.commit("Allow discounts");
const [discounts] = JSON.parse(tracelet(owner, ["log", "--json", "--grep", "Allow discounts"]));
tracelet(owner, ["retitle", discounts.id, "Take a share off the price"]);
owner.git("push", "--quiet", "--set-upstream", "origin", "main");
tracelet(owner, ["sync"]);

// A teammate shares a conversation, forgets a second and withholds a third. The owner forgets one too.
const mate = clone("mate");
mate.git("pull", "--quiet", "--set-upstream", "origin", "main");
tracelet(mate, ["sync"]);
const theirs = new Session(mate, "theirs");
function publish(prompt: string, path: string, text: string): void {
  theirs.prompt(prompt);
  theirs.append(path, text);
  mate.commit(`Change ${path}`);
  mate.git("push", "--quiet");
  tracelet(mate, ["sync"]);
}
publish("Empty the cart", "cart.py", "\ndef clear(items):\n    del items[:]\n");
publish("Name our supplier", "supplier.txt", "Goods come from the north depot.\n");
forget(mate, "Name our supplier");
mate.git("config", "tracelet.share.text", "false");
publish("State the hours", "hours.txt", "The shop opens at nine.\n");
owner.git("pull", "--quiet");
forget(owner, "Keep a copy");

// One prompt of a tasklet is forgotten, and another with the version of a file that it wrote.
const aside = new Session(owner, "aside");
aside.prompt("Draft a private note");
aside.prompt("Try the depot's password");
aside.append("depot.txt", "The depot's password is on the wall.\n");
owner.git("clean", "--quiet", "--force", "depot.txt");
for (const words of ["private note", "depot's password"]) {
  const [hit] = JSON.parse(tracelet(owner, ["search", "--json", words]));
  tracelet(owner, ["forget", "--files", `${hit.session_id}/${hit.prompt_id}`]);
}

// A call during a merge, and one whose file another session changes before it ends.
owner.git("switch", "--quiet", "--create", "side");
owner.write({ "notes.txt": "Prices come from the catalogue.\n" });
owner.commit("Add notes");
owner.git("switch", "--quiet", "main");
owner.git("merge", "--quiet", "--no-ff", "--no-commit", "side");
const second = new Session(owner, "second");
second.prompt("Finish the merge");
second.append("notes.txt", "Tax is added once, to the total.\n");
owner.commit("Merge the notes");
second.prompt("Describe shipping");
second.call({ command: "make notes" }, () => {
  owner.write({ "shipping.txt": "Parcels leave on weekdays.\n" });
  first.prompt("Mention returns");
  first.append("shipping.txt", "Returns are free for a month.\n");
});
owner.commit("Describe shipping");

// Two shell calls that overlap and leave a gap, and an imported session that may be shared.
second.call({}, () => first.call({}, () => owner.write({ "either.txt": "Either call may have written this.\n" })));
pastSession(sandbox, owner, {
  text: "List the suppliers",
  writes: { "suppliers.txt": "The north depot sends flour.\n" },
});
owner.commit("List the suppliers");
tracelet(owner, ["import", "claude-code"]);
tracelet(owner, ["import", "--share"]);
owner.git("gc", "--quiet");
tracelet(owner, ["gc"]);

// Two stamped predicates. The source of the first changes below.
tracelet(owner, ["predicate", "generate", "cart.py", "rabais é.py"]);
owner.commit("Record the decisions");

// A revert that has not been undone, of a tasklet that removed a line and was shared.
second.prompt("Drop the line on returns");
second.call({ paths: ["shipping.txt"] }, () => owner.write({ "shipping.txt": "Parcels leave on weekdays.\n" }));
owner.commit("Drop returns");
owner.git("push", "--quiet");
tracelet(owner, ["sync"]);
tracelet(owner, ["revert", JSON.parse(tracelet(owner, ["log", "--json", "--grep", "Drop the line"]))[0].id]);

// Loose objects, work that is not committed, a large file that no agent touched, and work in another repository.
owner.write({ "dump.bin": "\0".repeat(40_000) });
second.prompt("Count the items");
second.append("cart.py", "\ndef size(items):\n    return sum(item.count for item in items)\n");
const other = clone("other");
second.prompt("Note it in the other repository");
second.call({ paths: [other.path("news.txt")] }, () => other.write({ "news.txt": "Carts have a size.\n" }));

mkdirSync(frozen);
top.run(["tar", "--numeric-owner", "-czf", join(frozen, "repositories.tar.gz"), "owner", "origin.git"]);
run([
  "go",
  "test",
  "./wasm/internal/released",
  "-short",
  "-run",
  `TestReleases/^${name}$`,
  "-freeze",
  resolve(release),
]);
