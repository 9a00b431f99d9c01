// What jobs cost at ten times their size, as the native command runs them.

import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Event } from "../../wasm/js/api.ts";
import type { Folder } from "../testing/sandbox.ts";
import { seeded } from "./agent.ts";
import { play } from "./import.ts";
import { command, inTurn, ratio, type Trial } from "./measure.ts";
import { nativeCommand, sandbox } from "./runtimes.ts";

function record(repo: Folder, events: Event[]): void {
  const input = events.map((event) => `${JSON.stringify({ session_id: "s", ...event })}\n`).join("");
  execFileSync(nativeCommand[0] ?? "", ["record"], { cwd: repo.dir, env: sandbox.env, input, maxBuffer: 1 << 28 });
}

function turn(prompt_id: string, text: string): Event[] {
  const reply = `It is handled in the parser. ${"The rest of the answer is long. ".repeat(150)}`;
  return [
    { event: "prompt", prompt_id, type: "build", text, timestamp: new Date().toISOString() },
    { event: "reply", prompt_id, text: reply },
  ];
}

function tasklet(repo: Folder, text: string, work: () => void): void {
  record(repo, [...turn(text, text), { event: "tool-start", call_id: text }]);
  work();
  record(repo, [{ event: "tool-end", call_id: text }]);
}

function sources(count: number, library: string): Record<string, string> {
  const random = seeded(1);
  const lines = (): string => Array.from({ length: 40 }, (_, n) => `const v${random(1e9)} = f(${n});\n`).join("");
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`src/d${n % 50}/f${n}.js`, `import "${library}";\n${lines()}`]),
  );
}

/** Runs a command with nothing derived in the cache. */
function cold(repo: Folder, ...args: string[]): Trial {
  return () => {
    rmSync(join(repo.dir, ".git", "tracelet", "cache", "derived"), { recursive: true, force: true });
    return command(repo, ...nativeCommand, ...args)();
  };
}

function longSession(times: number): Folder {
  const repo = sandbox.repository();
  record(repo, Array.from({ length: 300 * times }, (_, n) => turn(`${n}`, `Why does case ${n} fail?`)).flat());
  for (let step = 0; step < 6; step++)
    tasklet(repo, `Take step ${step}`, () => repo.write({ "n.py": `n = ${step}\n` }));
  return repo;
}

const JOBS: Record<string, (times: number) => Trial> = {
  "The tasklets of a commit that moves 200 files"(times) {
    const repo = sandbox.repository(sources(200 * times, "old"));
    tasklet(repo, "Move it", () => repo.git("mv", "src", "lib"));
    return cold(repo, "log", "--commit", repo.commit("Move"));
  },
  "The newest three tasklets of a session of 300 turns": (times) => cold(longSession(times), "log", "-n", "3"),
  "Searching those turns": (times) => cold(longSession(times), "search", "parser", "case"),
  "Reviewing a change to 200 files"(times) {
    const repo = sandbox.repository(sources(200 * times, "old"));
    tasklet(repo, "Use the new library", () => repo.write(sources(200 * times, "new")));
    return cold(repo, "review");
  },
  "Importing 5 sessions"(times) {
    const repo = sandbox.repository();
    mkdirSync(`${repo.dir}-transcripts`);
    play(repo, `${repo.dir}-transcripts`, 5 * times);
    return () => {
      rmSync(join(repo.dir, ".git", "tracelet"), { recursive: true, force: true });
      return command(repo, ...nativeCommand, "import", `${repo.dir}-transcripts`)();
    };
  },
  "Redacting a log of 1 MB, with a secret in every tenth line"(times) {
    const block = `${"2026-01-01 12:00:00 INFO the key was read from the token store\n".repeat(9)}DB_PASSWORD=hunter2x91\n`;
    const folder = sandbox.folder({ log: block.repeat((1e6 * times) / block.length) });
    return cold(sandbox.repository(), "pack", "--stdout", "--error", folder.path("log"));
  },
};

export async function tenfold(): Promise<void> {
  for (const [title, prepare] of Object.entries(JOBS)) {
    console.log(`| ${title}, times ten | | | | ${ratio(await inTurn(prepare(10), prepare(1), 5))} |`);
  }
}
