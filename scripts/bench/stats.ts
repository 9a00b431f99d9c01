// What the first `tracelet stats` of a repository costs, against `git blame` of each of its text files.

import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Folder } from "../testing/sandbox.ts";
import { command, inTurn, ratio } from "./measure.ts";
import { npmCommand, sandbox } from "./runtimes.ts";

/** A clone of the repository that TRACELET_BENCH_NOTED names, with its git-ai notes. */
function noted(origin: string): Folder {
  const repo = sandbox.folder();
  repo.git("clone", "--quiet", origin, ".");
  repo.git("fetch", "--quiet", "origin", "refs/notes/ai:refs/notes/ai");
  return repo;
}

export async function stats(): Promise<void> {
  const origin = process.env.TRACELET_BENCH_NOTED;
  if (!origin) {
    console.error("To measure stats, set TRACELET_BENCH_NOTED to the address of a repository with git-ai notes.");
    return;
  }
  const repo = noted(origin);
  const files = repo.git("grep", "-I", "-z", "--name-only", "").split("\0").slice(0, -1);
  const first = (): Promise<number> | number => {
    rmSync(join(repo.dir, ".git", "tracelet"), { recursive: true, force: true });
    return command(repo, ...npmCommand, "stats")();
  };
  const blames = async (): Promise<number> => {
    let sum = 0;
    for (const file of files) sum += await command(repo, "git", "blame", "HEAD", "--", file)();
    return sum;
  };
  console.log(`| First \`stats\`, ${files.length} files | | | | ${ratio(await inTurn(first, blames, 3))} |`);
}
