// Each real agent plays one story with Tracelet on. A clone that never had Tracelet then imports
// from the agent's own folder, and must give each line the owner that recording gave it.

import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ClaudeCode } from "../../../scripts/testing/claude-code.ts";
import { applyPatch, Codex, inScript } from "../../../scripts/testing/codex.ts";
import { loopbackOnly } from "../../../scripts/testing/json-lines.ts";
import type { Answer, ToolCall } from "../../../scripts/testing/model-protocols.ts";
import { openCodeBinary, type Version } from "../../../scripts/testing/opencode.ts";
import { serveOpenCode } from "../../../scripts/testing/opencode-server.ts";
import { Folder, Sandbox } from "../../../scripts/testing/sandbox.ts";
import { ScriptedModel, type Step, tool } from "../../../scripts/testing/scripted-model.ts";
import { problemLog } from "../../hosts/problems.ts";
import { findProgram } from "../setup/programs.ts";

interface Stage {
  sandbox: Sandbox;
  model: ScriptedModel;
  /** All of the PATH that `install` and `import` get. */
  bin: Folder;
}

/** One session of an agent, and the model's steps that call its tools. An edit names whole lines. */
interface Agent {
  plan(text: string): Promise<unknown>;
  prompt(text: string): Promise<unknown>;
  end(): Promise<unknown>;
  read(path: string): Step[];
  write(path: string, content: string): Step;
  edit(path: string, old: string, current: string): Step;
  shell(command: string): Step;
  delegate(steps: Step[]): Step[];
}

const call = (name: string, args: ToolCall["args"], namespace?: string): Answer => ({
  tools: [{ name, args, namespace }],
});

async function claudeCode({ sandbox, model }: Stage, repo: Folder): Promise<Agent> {
  const start = (...args: string[]) => new ClaudeCode(sandbox, model, repo.dir, "--allowedTools=Bash", ...args);
  let claude: ClaudeCode;
  const resumed: string[] = [];
  return {
    async plan(text) {
      const planner = start("--permission-mode=plan");
      resumed.push(`--resume=${await planner.prompt(text)}`);
      await planner.end();
    },
    prompt(text) {
      claude ??= start("--permission-mode=acceptEdits", ...resumed);
      return claude.prompt(text);
    },
    end: () => claude.end(),
    read: (path) => [call("Read", { file_path: repo.path(path) })],
    write: (path, content) => call("Write", { file_path: repo.path(path), content }),
    edit: (path, old_string, new_string) => call("Edit", { file_path: repo.path(path), old_string, new_string }),
    shell: (command) => call("Bash", { command }),
    delegate(steps) {
      model.script("Be the helper", [...steps, { text: "A report." }]);
      const errand = { description: "Help", prompt: "Be the helper", subagent_type: "general-purpose" };
      return [call("Agent", { ...errand, run_in_background: false })];
    },
  };
}

async function codex({ sandbox, model }: Stage, repo: Folder): Promise<Agent> {
  const server = await Codex.start(sandbox, model, repo.dir);
  await server.trustHooks();
  await server.open();
  const script = (inner: ToolCall) => call("exec", `await ${inScript(inner)}.catch(text)`);
  const split = (text: string) => text.replace(/\n$/, "").split("\n");
  return {
    plan: (text) => server.prompt(text, "plan"),
    prompt: (text) => server.prompt(text),
    end: () => server.end(),
    read: (path) => [script({ name: "exec_command", args: { cmd: `sed -n '1,999p' ${path}` } })],
    write: (path, content) => script(applyPatch(`*** Add File: ${path}`, ...split(content).map((line) => `+${line}`))),
    edit(path, old, current) {
      const lines = [...split(old).map((line) => `-${line}`), ...split(current).map((line) => `+${line}`)];
      return script(applyPatch(`*** Update File: ${path}`, "@@", ...lines));
    },
    shell: (cmd) => script({ name: "exec_command", args: { cmd } }),
    // A subagent's task is no user's message, so the two agents' requests are told apart by who got it.
    delegate(steps) {
      const helper = [...steps, { text: "A report." }];
      const parent = [
        call("spawn_agent", { task_name: "helper", message: "Help" }, "collaboration"),
        call("wait_agent", {}, "collaboration"),
      ];
      return [...parent, ...helper].map(() => () => {
        const helping = model.requests.at(-1).input.some(({ recipient }) => recipient === "/root/helper");
        return (helping ? helper : parent).shift();
      });
    },
  };
}

function openCode(version: Version) {
  return async ({ sandbox, model, bin }: Stage, repo: Folder): Promise<Agent> => {
    if (!existsSync(bin.path("opencode"))) symlinkSync(openCodeBinary(version), bin.path("opencode"));
    const server = await serveOpenCode({ version, sandbox, model });
    const session = await server.session(repo.dir);
    return {
      plan: (text) => session.prompt(text, "plan"),
      prompt: (text) => session.prompt(text),
      end: () => server.close(repo.dir).finally(server.stop),
      read: (path) => [{ tools: [tool.read(repo.path(path))] }],
      write: (path, content) => ({ tools: [tool.write(repo.path(path), content)] }),
      edit: (path, old, current) => ({ tools: [tool.edit(repo.path(path), old, current)] }),
      shell: (command) => ({ tools: [tool.bash(command)] }),
      delegate(steps) {
        model.script("Be the helper", [...steps, { text: "A report." }]);
        return [{ tools: [tool.task("Be the helper")] }];
      },
    };
  };
}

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

async function play(agent: Agent, { model }: Stage, repo: Folder): Promise<void> {
  const { read, write, edit, shell, delegate } = agent;
  const turn = (prompt: string, ...steps: (Step | Step[])[]) => {
    model.script(prompt, [...steps.flat(), { text: "Done." }]);
    return agent.prompt(prompt);
  };
  const byHand = (path: string, old: string, current: string) => {
    expect(repo.read(path)).toContain(old);
    repo.write({ [path]: repo.read(path).replace(old, current) });
  };

  model.script("Plan a cart", [{ text: "One file will do." }]);
  await agent.plan("Plan a cart");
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

/** Each line of each file, with its owner. */
function owners(repo: Folder, paths = [...Object.keys(START), "cart.js", "cart.test.js"]) {
  return paths.flatMap((path) => {
    const { ranges, tasklets } = JSON.parse(repo.tracelet("blame", "--json", path));
    const lines = repo.read(path).split("\n").slice(0, -1);
    return lines.map((line, index) => {
      const range = ranges.find(({ start, end }) => start <= index + 1 && index + 1 <= end);
      const named = range?.tasklets.map((id: string) => `${id} ${tasklets[id].title}`);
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

describe.each([
  ["Claude Code", claudeCode],
  ["Codex", codex],
  ["OpenCode 1", openCode(1)],
  ["OpenCode 2", openCode(2)],
])("%s", (_, start) => {
  let stage: Stage;
  let original: Folder;
  let clone: Folder;
  let recorded: ReturnType<typeof owners>;
  let imported: object;
  const run = (repo: Folder, ...args: string[]) => {
    const { sandbox, model, bin } = stage;
    return new Folder(repo.dir, { ...sandbox.env, ...loopbackOnly(model), PATH: bin.dir }).tracelet(...args);
  };
  const importInto = (repo: Folder, ...args: string[]) => JSON.parse(run(repo, "import", "--json", ...args));

  beforeAll(async () => {
    const sandbox = new Sandbox();
    stage = { sandbox, model: await ScriptedModel.start(), bin: sandbox.folder() };
    symlinkSync(findProgram("git", process.env), stage.bin.path("git"));
    original = sandbox.repository(START);

    // The other project gets the very same file, before Tracelet is installed.
    const other = sandbox.repository({ "README.md": "Another project\n" });
    const stranger = await start(stage, other);
    stage.model.script("A secret of another project", [stranger.write("cart.js", CART), { text: "Done." }]);
    await stranger.prompt("A secret of another project");
    await stranger.end();
    expect(other.read("cart.js")).toBe(CART);

    if (start === claudeCode || start === codex) run(original, "install");
    await play(await start(stage, original), stage, original);
    recorded = owners(original);
    clone = sandbox.clone(original);
    imported = importInto(clone);
  });

  afterAll(async () => {
    const problems = problemLog(stage.sandbox.env);
    const logged = existsSync(problems) ? readFileSync(problems, "utf8") : "";
    await stage.model.stop();
    stage.sandbox.remove();
    expect(logged).toBe("");
  });

  test("a clone gives each line the owner that recording gave it, unless a shell wrote it", () => {
    expect([recorded.length, recorded.filter(({ owner }) => owner).length]).toEqual([883, 64]);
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
        id,
        tool,
        model,
        session_id,
        tokens,
        prompts: prompts.map(({ prompt_id, type, text, reply, commands }) => ({
          prompt_id,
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
