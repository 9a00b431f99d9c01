// The benchmark's repositories. Making them takes minutes, so they are kept in .cache/bench.

import { createHash, randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { run } from "../lib/programs.ts";
import { Folder } from "../testing/sandbox.ts";
import { Agent, edit, seeded } from "./agent.ts";
import { home, nativeCommand, Server, sandbox } from "./runtimes.ts";

/** The file that is blamed: about 3,000 lines, changed in a tenth of the commits. */
export const HOT = "src/net/http/transport.go";

async function kept(name: string, make: (repo: Folder) => Promise<void> | void): Promise<Folder> {
  const repo = new Folder(join(home, name), sandbox.env);
  const done = `${repo.dir}.done`;
  if (fs.existsSync(done)) return repo;
  console.error(`Making ${name}…`);
  fs.rmSync(repo.dir, { recursive: true, force: true });
  fs.mkdirSync(repo.dir, { recursive: true });
  await make(repo);
  fs.writeFileSync(done, "");
  return repo;
}

function copyGo(to: string): void {
  const from = run(["go", "env", "GOROOT"], { capture: true }).trim();
  for (const entry of fs.readdirSync(from, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name).slice(from.length);
    if (!entry.isFile() || /^[\\/](bin|pkg)[\\/]/.test(path)) continue;
    fs.mkdirSync(dirname(to + path), { recursive: true });
    fs.writeFileSync(to + path, fs.readFileSync(from + path));
  }
}

/** The Go distribution's sources, and nine more copies beside them if asked. */
export function tree(copies: 1 | 10): Promise<Folder> {
  return kept(`tree-${copies}`, (repo) => {
    copyGo(repo.dir);
    for (let copy = 1; copy < copies; copy++) copyGo(join(repo.dir, `copy${copy}`));
    repo.git("init", "--quiet");
    repo.git("config", "gc.auto", "0");
    repo.commit("Start");
    repo.git("gc", "--quiet");
  });
}

/** That tree after so many tasklets, each committed. A person edits the file too in one commit of three. */
export async function history(commits: number): Promise<Folder> {
  const origin = await tree(1);
  return kept(`history-${commits}`, async (repo) => {
    // A sparse checkout makes the same history several times faster.
    repo.git("clone", "--quiet", "--sparse", "--config", "gc.auto=0", origin.dir, ".");
    repo.git("sparse-checkout", "set", "--sparse-index", dirname(HOT));
    const others = fs
      .readdirSync(join(repo.dir, dirname(HOT)))
      .map((name) => `${dirname(HOT)}/${name}`)
      .filter((path) => path.endsWith(".go") && path !== HOT && fs.statSync(join(repo.dir, path)).size < 50_000);
    const random = seeded(1);
    await Server.with("native", async (server) => {
      const agent = new Agent(server, repo.dir, 2);
      for (let number = 1; number <= commits; number++) {
        const path = number % 10 === 0 ? HOT : (others[random(others.length)] ?? HOT);
        await agent.prompt();
        await agent.change(path, "edit");
        if (number % 3 === 0) edit(join(repo.dir, path), random);
        repo.git("commit", "--quiet", "--all", "--message", `Change ${number}`);
      }
    });
    repo.git("sparse-checkout", "disable");
    repo.git("gc", "--quiet");
  });
}

/** A clone that has synced such a history, and recorded nothing. */
export async function teammate(commits: number): Promise<Folder> {
  const author = await history(commits);
  return kept(`teammate-${commits}`, async (repo) => {
    const remote = `${repo.dir}.git`;
    fs.rmSync(remote, { recursive: true, force: true });
    author.git("clone", "--quiet", "--bare", ".", remote);
    author.git("remote", "set-url", "origin", remote);
    author.git("fetch", "--quiet");
    await undoing(author, async () => author.run([...nativeCommand, "sync"]));
    repo.git("clone", "--quiet", remote, ".");
    repo.run([...nativeCommand, "sync"]);
  });
}

/** The history of 500, with evidence of more tasklets on other files written straight into the store. */
export async function crowded(tasklets: number): Promise<Folder> {
  const origin = await history(500);
  return kept(`crowded-${tasklets}`, (repo) => {
    fs.cpSync(origin.dir, repo.dir, { recursive: true, preserveTimestamps: true });
    const store = join(repo.dir, ".git", "tracelet");
    const hex = (bytes: number): string => randomBytes(bytes).toString("hex");
    const marks = (count: number): string =>
      Buffer.from(
        Array.from({ length: count }, () => hex(4))
          .sort()
          .join(""),
        "hex",
      ).toString("base64");
    const time = new Date().toISOString();
    const records = [""];
    for (let number = 500; number < tasklets; number++) {
      const [session, prompt] = [`filler-${Math.floor(number / 5)}`, `p${number}`];
      const [before, after] = [`100644 ${hex(20)}`, `100644 ${hex(20)}`];
      const changes = [{ path: `filler/${number % 2000}.go`, before, after, added: marks(20), removed: marks(5) }];
      const window = {
        tasklet: hex(10),
        session,
        prompt,
        time,
        worktree: "main",
        before: hex(20),
        after: hex(20),
        changes,
      };
      records.push(JSON.stringify({ window }));
      const name = createHash("sha1")
        .update(`blob ${session.length + 1}\0${session}\0`)
        .digest("hex");
      const journal = join(store, "sessions", name.slice(0, 2), `${name.slice(2)}.jsonl`);
      fs.mkdirSync(dirname(journal), { recursive: true });
      const event = {
        event: "prompt",
        session_id: session,
        prompt_id: prompt,
        type: "build",
        text: "Filler",
        timestamp: time,
      };
      fs.appendFileSync(journal, `${JSON.stringify(event)}\n`);
    }
    fs.appendFileSync(join(store, "evidence.jsonl"), `${records.join("\n")}\n`);
    repo.run([...nativeCommand, "blame", HOT]);
  });
}

/** Runs some work, and then puts the store's journals and caches and the work tree back as they were. */
export async function undoing<T>(repo: Folder, work: () => Promise<T>): Promise<T> {
  const store = join(repo.dir, ".git", "tracelet");
  const saved = `${repo.dir}.saved`;
  const parts = ["cache", "state", "evidence.jsonl"];
  const copy = (from: string, to: string): void => {
    for (const part of parts) {
      fs.rmSync(join(to, part), { recursive: true, force: true });
      if (fs.existsSync(join(from, part))) {
        fs.cpSync(join(from, part), join(to, part), { recursive: true, preserveTimestamps: true });
      }
    }
  };
  copy(store, saved);
  try {
    return await work();
  } finally {
    copy(saved, store);
    repo.git("checkout", "--quiet", "--", HOT);
  }
}
