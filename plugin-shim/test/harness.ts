import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect } from "vitest";
import { OpenCode } from "../../scripts/testing/opencode.ts";
import { projectRoot, Sandbox, until } from "../../scripts/testing/sandbox.ts";
import { ScriptedModel } from "../../scripts/testing/scripted-model.ts";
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

/** The plugin's faults in OpenCode's log. */
export function faults(sandbox) {
  const dir = join(sandbox.env.XDG_DATA_HOME, "opencode", "log");
  const lines = readdirSync(dir).flatMap((name) => readFileSync(join(dir, name), "utf8").split("\n"));
  return lines.filter((line) => /level=ERROR.*tracelet: /.test(line));
}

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
export function useSetup() {
  const setup = {};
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
 * Gives a file's tests one OpenCode server, on which no fault may occur.
 * The result makes a repository with a session in it;
 * `config` becomes the repository's own opencode.json.
 */
export function useOpenCode(env = {}) {
  const setup = useSetup();
  let server: OpenCode;
  beforeAll(async () => {
    server = await OpenCode.start({ ...setup, env });
  });
  afterAll(async () => {
    await server?.stop();
    expect(faults(setup.sandbox)).toEqual([]);
  });

  return async ({ files = {}, config = {}, folder = "" } = {}) => {
    const settings = JSON.stringify({ $schema: "https://opencode.ai/config.json", ...config });
    const repo = setup.sandbox.repository({ "opencode.json": settings, ...files });
    const dir = repo.path(folder);
    const session = await server.session(dir);
    return {
      ...traces(repo),
      repo,
      server,
      session,
      model: setup.model,
      /** Sends a prompt that the model answers with the steps. */
      ask(text, steps, agent = "build", extra = {}) {
        setup.model.script(text, steps);
        return session.prompt(text, agent, extra);
      },
      /** Ends the plugin, as quitting OpenCode does. The session can go on afterwards. */
      quit: () => server.close(dir),
    };
  };
}
