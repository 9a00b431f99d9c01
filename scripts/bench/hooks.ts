// What the hooks of one tool call cost as `tracelet install` writes them, against `git status`.

import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../lib/programs.ts";
import { command, inTurn, ratio } from "./measure.ts";
import { HOT, tree, undoing } from "./repositories.ts";
import { npmCommand, sandbox } from "./runtimes.ts";

/** Gives the hook's command line. */
function install(env: NodeJS.ProcessEnv): string {
  execFileSync(process.execPath, [...npmCommand.slice(1), "install", "claude-code"], { env, cwd: sandbox.home });
  return JSON.parse(readFileSync(join(sandbox.home, ".claude", "settings.json"), "utf8")).hooks.Stop[0].hooks[0]
    .command;
}

export async function hooks(): Promise<void> {
  const repo = await tree(1);
  let calls = 0;
  for (const tool_name of ["Edit", "Bash"]) {
    const cells: string[] = [];
    for (const TRACELET_NATIVE of ["0", "1"]) {
      const env = { ...sandbox.env, TRACELET_NATIVE };
      const line = install(env);
      const hook = (event: string, fields: object): number => {
        const payload = { hook_event_name: event, session_id: `bench-${process.pid}`, cwd: repo.dir, ...fields };
        const began = performance.now();
        execFileSync("/bin/sh", ["-c", line], { env, input: JSON.stringify(payload) });
        return performance.now() - began;
      };
      const call = (): number => {
        const fields = { tool_name, tool_use_id: `${++calls}`, tool_input: { file_path: HOT, command: "make" } };
        const before = hook("PreToolUse", fields);
        appendFileSync(repo.path(HOT), `// Call ${calls} of ${process.pid}.\n`);
        return before + hook("PostToolUse", fields);
      };
      await undoing(repo, async () => {
        hook("UserPromptSubmit", { prompt: `Measure ${tool_name}` });
        cells.push(ratio(await inTurn(call, command(repo, "git", "status", "--porcelain"), 15, 2)));
        const { ranges } = JSON.parse(repo.run([...npmCommand, "blame", "--json", HOT]));
        if (ranges.length === 0) throw new Failure(`the hooks of ${tool_name} traced nothing`);
      });
    }
    console.log(`| Installed hooks of ${tool_name}, 15,000 files | ${cells[0]} | | | ${cells[1]} |`);
  }
}
