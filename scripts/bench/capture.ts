// What recording costs an agent's tool call, against `git status`.

import type { Folder } from "../testing/sandbox.ts";
import { Agent } from "./agent.ts";
import { command, inTurn, type Medians, row } from "./measure.ts";
import { HOT, tree, undoing } from "./repositories.ts";
import { type Runtime, Server } from "./runtimes.ts";

/** Lends an agent that has sent its prompt, and undoes its work. */
export function withAgent<T>(
  runtime: Runtime,
  repo: Folder,
  work: (agent: Agent, server: Server) => Promise<T>,
): Promise<T> {
  return undoing(repo, () =>
    Server.with(runtime, async (server) => {
      const agent = new Agent(server, repo.dir, Date.now() % 1e9);
      await agent.prompt();
      return work(agent, server);
    }),
  );
}

function toolCall(runtime: Runtime, repo: Folder, tool: "edit" | "shell", rounds: number): Promise<Medians> {
  return withAgent(runtime, repo, async (agent) => {
    for (let call = 0; call < 10; call++) await agent.change(HOT, "edit");
    return inTurn(() => agent.change(HOT, tool), command(repo, "git", "status", "--porcelain"), rounds, 2);
  });
}

export async function capture(): Promise<void> {
  for (const [copies, files, rounds] of [
    [1, "15,000", 15],
    [10, "150,000", 5],
  ] as const) {
    const repo = await tree(copies);
    await row(`Edit tool, ${files} files`, (runtime) => toolCall(runtime, repo, "edit", rounds));
    await row(`Shell call, ${files} files`, (runtime) => toolCall(runtime, repo, "shell", rounds));
  }
}
