// What the hooks of one tool call cost, each a new process, against starting Node as often.

import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { command, inTurn, ratio } from "./measure.ts";
import { HOT, tree, undoing } from "./repositories.ts";
import { nativeCommand, npmCommand, sandbox } from "./runtimes.ts";

export async function hooks(): Promise<void> {
  const repo = await tree(1);
  const node = command(repo, process.execPath, "-e", "0");
  let calls = 0;
  const hook = ([program = "", ...args]: string[], event: string, fields: object): number => {
    const payload = { hook_event_name: event, session_id: `bench-${process.pid}`, cwd: repo.dir, ...fields };
    const began = performance.now();
    execFileSync(program, [...args, "hook", "claude-code"], { env: sandbox.env, input: JSON.stringify(payload) });
    return performance.now() - began;
  };
  for (const tool_name of ["Read", "Edit", "Bash"]) {
    const cells: string[] = [];
    for (const argv of [npmCommand, nativeCommand]) {
      const call = (): number => {
        const fields = { tool_name, tool_use_id: `${++calls}`, tool_input: { file_path: HOT, command: "make" } };
        const before = hook(argv, "PreToolUse", fields);
        if (tool_name !== "Read") appendFileSync(repo.path(HOT), `// Call ${calls} of ${process.pid}.\n`);
        return before + hook(argv, "PostToolUse", fields);
      };
      await undoing(repo, async () => {
        hook(argv, "UserPromptSubmit", { prompt: `Measure ${tool_name}` });
        cells.push(ratio(await inTurn(call, async () => (await node()) + (await node()), 15, 2)));
      });
    }
    console.log(`| Hooks of ${tool_name}, 15,000 files | ${cells[0]} | | | ${cells[1]} |`);
  }
}
