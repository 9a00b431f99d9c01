// The four ways to run the core, each in a process of its own that times its own calls.
// A request is a line {method, params}, and its reply a line {ms, rss, answer}.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { nativePath } from "../../wasm/command/native.ts";
import type { Methods } from "../../wasm/js/api.ts";
import { bundle } from "../lib/bundle.ts";
import { Failure, root, run } from "../lib/programs.ts";
import { openCodeBinary } from "../testing/opencode.ts";
import { Sandbox } from "../testing/sandbox.ts";

export const RUNTIMES = ["Node", "Bun", "wazero", "native"] as const;
export type Runtime = (typeof RUNTIMES)[number];

export const home: string = join(root, ".cache", "bench");
export const sandbox: Sandbox = new Sandbox();
process.on("exit", () => sandbox.remove());

/** The package as npm installs it from the tarball. */
export const dist: string = join(home, "installed", "node_modules", "tracelet", "dist");
const suffix = process.platform === "win32" ? ".exe" : "";
const goServer = join(home, `server${suffix}`);
const jsServer = join(home, "server.mjs");
export const nativeCommand: string[] = [nativePath(dist)];
export const npmCommand: string[] = [process.execPath, join(dist, "tracelet.js")];
/** The same where the package has no native build. */
export const moduleCommand: string[] = ["env", "TRACELET_NATIVE=0", ...npmCommand];

export async function buildRuntimes(): Promise<void> {
  run([process.execPath, join("scripts", "run.js"), "build"]);
  const prefix = join(home, "installed");
  rmSync(prefix, { recursive: true, force: true });
  mkdirSync(prefix, { recursive: true });
  writeFileSync(join(prefix, "package.json"), "{}");
  const tarball = run(["npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", prefix], { capture: true });
  run(["npm", "install", "--silent", "--offline", "--prefix", prefix, join(prefix, tarball.trim())]);
  run(["go", "build", "-o", goServer, "./wasm/internal/benchserver"]);
  await bundle("scripts/bench/server.ts", jsServer, { format: "esm" });
}

export interface Timed<R> {
  ms: number;
  /** The process's resident memory in bytes, under Node and Bun. */
  rss: number;
  result: R;
}

/** One loaded core. */
export class Server {
  readonly #child: ChildProcess;
  readonly #replies: AsyncIterator<string>;

  private constructor([program = "", ...args]: string[]) {
    const env = { ...sandbox.env, BUN_BE_BUN: "1", DO_NOT_TRACK: "1" };
    const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
    this.#child = child;
    this.#replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  }

  /** Lends a core that has loaded and done nothing else. */
  static async with<T>(runtime: Runtime | "bare Node", work: (server: Server) => Promise<T>): Promise<T> {
    const commands: Record<typeof runtime, () => string[]> = {
      "bare Node": () => [process.execPath, jsServer],
      Node: () => [process.execPath, jsServer, dist],
      Bun: () => [openCodeBinary(1), jsServer, dist],
      wazero: () => [goServer, join(dist, "tracelet.wasm")],
      native: () => [goServer],
    };
    const server = new Server(commands[runtime]());
    const exit = once(server.#child, "exit");
    try {
      await server.call("version", {});
      return await work(server);
    } finally {
      server.#child.stdin?.end();
      await exit;
    }
  }

  async call<M extends keyof Methods>(method: M, params: Methods[M]["params"]): Promise<Timed<Methods[M]["result"]>> {
    this.#child.stdin?.write(`${JSON.stringify({ method, params })}\n`);
    const reply = await this.#replies.next();
    if (reply.done) throw new Failure(`the core stopped during ${method}`);
    const { ms, rss, answer } = JSON.parse(reply.value);
    if (answer.error) throw new Failure(`${method}: ${answer.error.message}`);
    return { ms, rss, result: answer.result };
  }
}
