// What blame costs, against `git blame` of the same file.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../lib/programs.ts";
import type { Folder } from "../testing/sandbox.ts";
import { command, inTurn, type Medians, ratio, row } from "./measure.ts";
import { HOT, history, teammate, undoing } from "./repositories.ts";
import { moduleCommand, npmCommand, type Runtime, Server } from "./runtimes.ts";

const SIZES = [500, 5000];

/** Blames the file as the editor does, or some text in its place. */
export async function blameOnce(server: Server, repo: Folder, text?: string): Promise<number> {
  const contents = text === undefined ? {} : { contents: Buffer.from(text).toString("base64") };
  const { ms, result } = await server.call("blame", { dir: repo.dir, path: HOT, brief: true, ...contents });
  if (Object.keys(result.tasklets).length < 40) throw new Failure("blame lost its tasklets");
  return ms;
}

function warm(runtime: Runtime, repo: Folder, typing: boolean): Promise<Medians> {
  const lines = repo.read(HOT).split("\n");
  const keystroke = (): string => {
    lines[1500] += "x";
    return lines.join("\n");
  };
  const git = command(repo, "git", "blame", HOT);
  return undoing(repo, () =>
    Server.with(runtime, async (server) => {
      const once = (): Promise<number> => blameOnce(server, repo, typing ? keystroke() : undefined);
      for (let call = 0; call < 10; call++) await once();
      return inTurn(once, git, 7);
    }),
  );
}

function first(runtime: Runtime, repo: Folder, cache: "kept" | "deleted"): Promise<Medians> {
  const once = (): Promise<number> =>
    undoing(repo, () => {
      if (cache === "deleted") rmSync(join(repo.dir, ".git", "tracelet", "cache"), { recursive: true });
      return Server.with(runtime, (server) => blameOnce(server, repo));
    });
  return inTurn(once, command(repo, "git", "blame", HOT), cache === "kept" ? 5 : 1);
}

export async function blame(): Promise<void> {
  for (const commits of SIZES) {
    const repo = await history(commits);
    await row(`Blame, warm, ${commits} commits`, (runtime) => warm(runtime, repo, false));
    await row(`Blame after a keystroke, ${commits} commits`, (runtime) => warm(runtime, repo, true));
    await row(`First blame, ${commits} commits`, (runtime) => first(runtime, repo, "kept"));
    await row(`First blame with the cache deleted, ${commits} commits`, (runtime) => first(runtime, repo, "deleted"));
  }
}

export async function clone(): Promise<void> {
  for (const commits of SIZES) {
    const repo = await teammate(commits);
    await row(`First blame in a fresh clone, ${commits} commits`, (runtime) => first(runtime, repo, "kept"));
  }
}

export async function commands(): Promise<void> {
  for (const commits of SIZES) {
    const repo = await history(commits);
    await undoing(repo, async () => {
      const [git, node] = [command(repo, "git", "blame", HOT), command(repo, process.execPath, "-e", "0")];
      const both = async (): Promise<number> => (await node()) + (await git());
      const cells: string[] = [];
      for (const program of [moduleCommand, npmCommand]) {
        cells.push(ratio(await inTurn(command(repo, ...program, "blame", HOT), both, 11, 1)));
      }
      console.log(`| \`tracelet blame\` through npm, ${commits} commits | ${cells[0]} | | | ${cells[1]} |`);
    });
  }
}
