import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect } from "vitest";
import { type OpenCode, serveOpenCode } from "../../scripts/testing/opencode-server.ts";
import { projectRoot, Sandbox, until } from "../../scripts/testing/sandbox.ts";
import { ScriptedModel, tool } from "../../scripts/testing/scripted-model.ts";
import { problemLog } from "../../wasm/hosts/problems.ts";
import { Client } from "../../wasm/js/client.ts";

/** What the built command says about a repository. */
export function traces(repo) {
  const json = (...args) => JSON.parse(repo.tracelet(...args));
  return {
    /** Tasklets, oldest first. */
    log: () => json("log", "--json").reverse(),
    /** For each line of a file, the last prompt of the tasklet that wrote it, or null. */
    blame(path) {
      const { lines, ranges, tasklets } = json("blame", "--json", path);
      const owners = Array(lines).fill(null);
      for (const range of ranges) {
        owners.fill(tasklets[range.tasklets[0]].prompts.at(-1).text, range.start - 1, range.end);
      }
      return owners;
    },
  };
}

export async function openWindows(repo) {
  const built = (name) => join(projectRoot, "dist", name);
  const core = new Client({ module: built("tracelet.wasm"), worker: built("worker.cjs") });
  const status = await core.call("status", { dir: repo.dir }).finally(() => core.close());
  return status.open_windows;
}

/** What the plugin has logged. */
export function problems(sandbox) {
  const log = problemLog(sandbox.env);
  return existsSync(log) ? readFileSync(log, "utf8").split("\n").filter(Boolean) : [];
}

export const writes = (path) => ({ tools: [tool.write(path, `The text of ${path}\n`)] });

export const texts = (tasklet) => tasklet.prompts.map(({ text }) => text);

/** A place where a shell command stops until the test lets it go on. */
export function gate(repo, name = "gate") {
  const [reached, opened] = [`.git/${name}-reached`, `.git/${name}-opened`];
  return {
    command: `touch ${reached}; until [ -e ${opened} ]; do sleep 0.05; done`,
    reached: () => until(name, () => existsSync(repo.path(reached))),
    open: () => repo.write({ [opened]: "" }),
  };
}

/** Gives a file's tests one sandbox and one model. */
export function useSetup(version) {
  const setup = { version };
  beforeAll(async () => {
    Object.assign(setup, { sandbox: new Sandbox(), model: await ScriptedModel.start() });
  });
  afterAll(async () => {
    await setup.model?.stop();
    setup.sandbox?.remove();
  });
  return setup;
}

/**
 * Gives a file's tests one OpenCode server, on which no problem may occur.
 * The result makes a repository with a session in it;
 * `config` becomes the repository's own opencode.json.
 */
export function useOpenCode(version, env = {}) {
  const setup = useSetup(version);
  let server: OpenCode;
  beforeAll(async () => {
    server = await serveOpenCode({ ...setup, env });
  });
  afterAll(async () => {
    await server?.stop();
    expect(problems(setup.sandbox).filter((line) => !line.includes("Automatic sync failed"))).toEqual([]);
  });

  return async ({ files = {}, config = {}, folder = "" } = {}) => {
    const settings = JSON.stringify({ $schema: "https://opencode.ai/config.json", ...config });
    const repo = setup.sandbox.repository({ "opencode.json": settings, ...files });
    const dir = repo.path(folder);
    // In version 2 a prompt does not wait for the MCP servers to connect.
    for (const name of version === 2 ? Object.keys(config.mcp ?? {}) : []) {
      await until("the MCP tools", async () => {
        await (await server.session(dir)).prompt("Are they there?");
        return JSON.stringify(setup.model.requests.at(-1)).includes(`tools.${name}.`);
      });
    }
    setup.model.requests.length = 0;
    const session = await server.session(dir);
    return {
      ...traces(repo),
      repo,
      server,
      sandbox: setup.sandbox,
      session,
      model: setup.model,
      /** Sends a prompt that the model answers with the steps. */
      ask(text, steps, agent = "build", model = undefined) {
        setup.model.script(text, steps);
        return session.prompt(text, agent, model);
      },
      /** Ends the plugin, as quitting OpenCode does. The session can go on afterwards. */
      quit: () => server.close(dir),
    };
  };
}

/** A copy of the built plugin, in which `worker` runs ahead of the real worker. */
export function copyOfPlugin({ sandbox }, worker = "") {
  const copy = sandbox.folder({
    "worker.cjs": `${worker}; require("./real-worker.cjs");`,
    "package.json":
      '{"name": "tracelet", "type": "module", "exports": {"./server": "./plugin.js", "./tui": "./tui.js"}}',
  });
  for (const name of ["plugin.js", "tui.js", "tracelet.wasm"]) cpSync(join(projectRoot, "dist", name), copy.path(name));
  cpSync(join(projectRoot, "dist", "worker.cjs"), copy.path("real-worker.cjs"));
  return Object.assign(copy, { entry: pathToFileURL(copy.dir).href });
}
