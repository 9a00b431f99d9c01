import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { loopbackOnly } from "../../../scripts/testing/json-lines.ts";
import { openCodeBinary } from "../../../scripts/testing/opencode.ts";
import { Folder, Sandbox } from "../../../scripts/testing/sandbox.ts";
import { ScriptedModel } from "../../../scripts/testing/scripted-model.ts";
import { problemLog } from "../../hosts/problems.ts";
import { findProgram } from "../setup/programs.ts";

/** A sandbox, a model and a repository for one agent. `run` starts a Tracelet that finds only git and that OpenCode. */
export async function setStage({ title }: { title: string }, files = {}, asks = false) {
  const [sandbox, model] = [new Sandbox(), await ScriptedModel.start()];
  const bin = sandbox.folder();
  symlinkSync(findProgram("git", process.env), bin.path("git"));
  if (title.startsWith("OpenCode")) symlinkSync(openCodeBinary(Number(title.at(-1))), bin.path("opencode"));
  const env = { ...sandbox.env, ...loopbackOnly(model), PATH: bin.dir };
  const run = (folder: Folder, ...args: string[]) => new Folder(folder.dir, env).tracelet(...args);
  const repo = sandbox.repository(files);
  return {
    sandbox,
    model,
    repo,
    asks,
    bin,
    run,
    /** OpenCode gets the plugin through its environment. To name Cursor would ask for its editor's command too. */
    install(tool: string) {
      if (tool === "cursor") mkdirSync(join(sandbox.home, ".cursor"));
      if (tool !== "opencode") run(repo, "install", ...(tool === "cursor" ? [] : [tool]));
    },
    /** Clears up, and gives the problems that were logged. */
    async strike() {
      const log = problemLog(sandbox.env);
      const problems = existsSync(log) ? readFileSync(log, "utf8") : "";
      await model.stop();
      sandbox.remove();
      return problems;
    },
  };
}

/** For each line that is not blank, "tool: prompt", or "" if it is no agent's. */
export function owners(repo: Folder, ...paths: string[]) {
  const lines = paths.flatMap((path) => {
    const { ranges, tasklets } = JSON.parse(repo.tracelet("blame", "--json", path));
    const owner = (line: number) => {
      const tasklet = tasklets[ranges.find(({ start, end }) => start <= line && line <= end)?.tasklets[0]];
      return tasklet ? `${tasklet.tool}: ${tasklet.prompts.at(-1).text}` : "";
    };
    return repo
      .read(path)
      .split("\n")
      .map((text, index) => [text, owner(index + 1)]);
  });
  return Object.fromEntries(lines.filter(([text]) => text));
}

/** The tasklets with their prompts, oldest first. */
export function tasklets(repo: Folder) {
  const ids = JSON.parse(repo.tracelet("log", "--json")).map(({ id }) => id);
  return ids.reverse().map((id) => JSON.parse(repo.tracelet("show", "--json", id)));
}
