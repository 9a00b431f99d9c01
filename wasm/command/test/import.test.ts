// Each real agent plays one story with Tracelet on. A clone that never had Tracelet then imports
// from the agent's own folder, and must give each line the owner that recording gave it.

import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { copilot } from "../../../scripts/testing/players/copilot.ts";
import { REAL } from "../../../scripts/testing/players/index.ts";
import type { Player } from "../../../scripts/testing/players/player.ts";
import type { Folder } from "../../../scripts/testing/sandbox.ts";
import type { Step } from "../../../scripts/testing/scripted-model.ts";
import { setStage } from "./stage.ts";

const text = (...lines: string[]) => `${lines.join("\n")}\n`;
const rate = (n: number) => text(`export function rate${n}(amount) {`, `  return amount * ${n} + BASE_FEE;`, "}", "");
const guarded = (name: string, result: string) =>
  text(`export function ${name}(cart) {`, "  if (!cart) {", "    return null;", "  }", "", `  return ${result};`, "}");

const ROUND = text(
  "export function roundToCents(amount) {",
  "  const cents = Math.round(amount * 100);",
  "  return cents / 100;",
  "}",
);
const TOTAL = guarded("total", "cart.items.reduce((sum, item) => sum + item.price, 0)");
const CART = [text("// The shopping cart."), TOTAL, guarded("count", "cart.items.length"), ROUND].join("\n");
const settings = (...lines: string[]) =>
  text("export const settings = {", '  currency: "EUR",', ...lines.map((line) => `  ${line},`), "};");

const START = {
  "app.js": [text('import { settings } from "./settings.js";'), guarded("open", "cart.open()")].join("\n"),
  "settings.js": settings('locale: "nl-NL"', "retries: 3"),
  "money.js": text("export const BASE_FEE = 2;"),
  "notes.md": text("# Notes", "", "Nothing yet."),
  "rates.js": Array.from({ length: 200 }, (_, n) => rate(n)).join(""),
};
const BY_SHELL = "export const builtBy = 'a shell command';";

async function play(agent: Player, repo: Folder): Promise<void> {
  const { read, write, edit, shell, delegate } = agent;
  const turn = (prompt: string, ...steps: (Step | Step[])[]) =>
    agent.prompt(prompt, [...steps.flat(), { text: "Done." }]);
  const byHand = (path: string, old: string, current: string) => {
    expect(repo.read(path)).toContain(old);
    repo.write({ [path]: repo.read(path).replace(old, current) });
  };

  await agent.prompt("Plan a cart", [{ text: "One file will do." }], "plan");
  await turn("Write the cart", write("cart.js", CART));

  const opening = text("  return cart.open();", "}");
  await turn(
    "Close and empty it",
    read("app.js"),
    edit("app.js", opening, [opening, guarded("close", "cart.close()"), guarded("empty", "cart.clear()")].join("\n")),
    edit(
      "app.js",
      text("  return cart.close();"),
      text("  cart.save();", "", "  cart.save();", "  return cart.close();"),
    ),
    edit("app.js", text("  this line is not in the file"), text("  return cart.checkedByHand();")),
  );

  byHand("app.js", "  return cart.clear();", "  return cart.checkedByHand();");
  byHand("cart.js", "cart.items.length", "cart.items.length + cart.gifts.length");
  byHand("cart.js", "// The shopping cart.\n", "// The shopping cart.\n// Prices include tax, says a person.\n");
  byHand("settings.js", "  retries: 3,\n", '  retries: 3,\n  warehouse: "Rotterdam, by hand",\n');
  await turn(
    "Rewrite the settings",
    read("settings.js"),
    write("settings.js", settings("timeoutSeconds: 30", "retries: 3", 'warehouse: "Rotterdam, by hand"', "x: 1")),
    read("cart.js"),
    edit(
      "cart.js",
      text("export function total(cart) {"),
      text("/** Sums the prices. */", "export function total(cart) {"),
    ),
  );
  repo.commit("Add a cart");

  await turn(
    "Move the rounding",
    read("money.js"),
    edit("money.js", START["money.js"], `${START["money.js"]}\n${ROUND}`),
    edit("cart.js", ROUND, text('export { roundToCents } from "./money.js";')),
  );

  byHand("rates.js", "amount * 20 + BASE_FEE", "amount * 20 + surchargeByHand()");
  await turn(
    "Cap a rate",
    read("rates.js"),
    edit(
      "rates.js",
      text("  return amount * 150 + BASE_FEE;"),
      text("  if (amount > 1000) {", "    return 0;", "  }", "", "  return Math.min(amount * 150, 9000);"),
    ),
    edit("rates.js", text("export function rate7(amount) {"), `${rate(1000)}export function rate7(amount) {\n`),
  );

  byHand("notes.md", "Nothing yet.\n", "Nothing yet.\nAsk the warehouse about returns.\n");
  await turn(
    "Have it tested",
    delegate([
      ...read("notes.md"),
      write("notes.md", `${repo.read("notes.md")}\nThe cart has a test now.\n`),
      write("cart.test.js", text('import { total } from "./cart.js";', "", "assert.equal(total(null), null);")),
      ...read("app.js"),
      edit(
        "app.js",
        text("export function open(cart) {"),
        text("// Tested by a helper.", "export function open(cart) {"),
      ),
    ]),
  );

  byHand("rates.js", "amount * 90 + BASE_FEE", "discountByHand(amount)");
  await turn(
    "Stamp the build",
    read("rates.js"),
    write("rates.js", `// Stamped, with every rate retyped.\n${repo.read("rates.js")}`),
    shell(`echo "${BY_SHELL}" >> money.js`),
    read("money.js"),
    edit("money.js", START["money.js"], text("export const BASE_FEE = 2;", "export const VAT_PERCENT = 21;")),
  );
  await agent.end();
  repo.commit("Finish the cart");
}

/** Gemini CLI and Copilot give a prompt no id, so recording and importing each make one up. */
const hasIds = (tool: string) => !["gemini", "copilot"].includes(tool);

/** Each line of each file, with its owner. */
function owners(repo: Folder, paths = [...Object.keys(START), "cart.js", "cart.test.js"]) {
  return paths.flatMap((path) => {
    const { ranges, tasklets } = JSON.parse(repo.tracelet("blame", "--json", path));
    const lines = repo.read(path).split("\n").slice(0, -1);
    return lines.map((line, index) => {
      const range = ranges.find(({ start, end }) => start <= index + 1 && index + 1 <= end);
      const named = range?.tasklets.map((id: string) => `${hasIds(tasklets[id].tool) && id} ${tasklets[id].title}`);
      return { line: `${path}:${index + 1}: ${line}`, owner: range ? `${range.origin} ${named}` : "" };
    });
  });
}

const log = (repo: Folder) => JSON.parse(repo.tracelet("log", "--json"));

/** The text of the store's journals. */
function journals(repo: Folder): string {
  const names = readdirSync(repo.path(".git/tracelet"), { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => /\.jsonl?$/.test(name))
    .map((name) => repo.read(`.git/tracelet/${name}`))
    .join("");
}

const patching = { title: "Copilot CLI with patches", tool: "copilot", start: (stage) => copilot(stage, "gpt") };

describe.each([...REAL, patching])("$title", (cast) => {
  let stage: Awaited<ReturnType<typeof setStage>>;
  let original: Folder;
  let clone: Folder;
  let recorded: ReturnType<typeof owners>;
  let imported: object;
  const importInto = (repo: Folder, ...args: string[]) => JSON.parse(stage.run(repo, "import", "--json", ...args));

  beforeAll(async () => {
    stage = await setStage(cast, START);
    original = stage.repo;

    // The other project gets the very same file, before Tracelet is installed.
    const other = stage.sandbox.repository({ "README.md": "Another project\n" });
    const stranger = await cast.start({ ...stage, repo: other });
    await stranger.prompt("A secret of another project", [stranger.write("cart.js", CART), { text: "Done." }]);
    await stranger.end();
    expect(other.read("cart.js")).toBe(CART);

    stage.install(cast.tool);
    await play(await cast.start(stage), original);
    recorded = owners(original);
    clone = stage.sandbox.clone(original);
    imported = importInto(clone);
  });

  afterAll(async () => expect(await stage.strike()).toBe(""));

  test("a clone gives each line the owner that recording gave it, unless a shell wrote it", () => {
    expect(recorded.filter(({ owner }) => owner)).toHaveLength(64);
    expect(imported).toMatchObject({ sessions: 1, prompts: 8, tasklets: 7, skipped: [] });
    const found = owners(clone);
    const byShell = ({ line }) => line.endsWith(BY_SHELL);
    expect(recorded.find(byShell).owner).toContain("Stamp the build");
    expect(["", recorded.find(byShell).owner]).toContain(found.find(byShell).owner);
    expect(found.filter((line) => !byShell(line))).toEqual(recorded.filter((line) => !byShell(line)));
  });

  test("the conversations are those that were recorded", () => {
    const told = (repo: Folder) =>
      log(repo).map(({ id, tool, model, session_id, tokens, prompts }) => ({
        id: hasIds(tool) && id,
        tool,
        model,
        session_id,
        tokens,
        prompts: prompts.map(({ prompt_id, type, text, reply, commands }) => ({
          prompt_id: hasIds(tool) && prompt_id,
          type,
          text,
          reply,
          // An import does not see what a shell wrote, so fewer of its commands are stale.
          commands: commands.map(({ text, exit_code }) => ({ text, exit_code })),
        })),
      }));
    expect(told(original).at(-1).prompts).toMatchObject([{ type: "plan" }, { type: "build" }]);
    expect(told(clone)).toEqual(told(original));
  });

  test("another project's session is not in the store", () => {
    expect(journals(clone)).toContain("Write the cart");
    expect(journals(clone)).not.toContain("A secret");
  });

  test("nothing is added where it was recorded", () => {
    const before = log(original);
    expect(importInto(original)).toMatchObject({ sessions: 0, prompts: 0, tasklets: 0, known: 1, skipped: [] });
    expect(log(original)).toEqual(before);
    expect(owners(original, ["cart.js"])).toEqual(recorded.filter(({ line }) => line.startsWith("cart.js")));
  });

  test("a second import adds nothing, and an undo leaves nothing", () => {
    const before = log(clone);
    expect(importInto(clone)).toMatchObject({ sessions: 0, prompts: 0, tasklets: 0, known: 1, skipped: [] });
    expect(log(clone)).toEqual(before);

    expect(importInto(clone, "--undo")).toEqual({ sessions: 1, tasklets: 7 });
    expect(log(clone)).toEqual([]);
    expect(owners(clone, ["cart.js"]).filter(({ owner }) => owner)).toEqual([]);
    expect(journals(clone)).not.toContain("Write the cart");
  });
});
