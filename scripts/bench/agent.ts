// A pretend agent and person, whose edits are the same on every run.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Event } from "../../wasm/js/api.ts";
import { Failure } from "../lib/programs.ts";
import type { Server } from "./runtimes.ts";

/** Park and Miller's generator. */
export function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

/** Puts three new lines in the place of two. */
export function edit(file: string, random: (below: number) => number): void {
  const lines = readFileSync(file, "utf8").split("\n");
  const statement = (): string => `\tvalue${random(1e9)} := compute${random(1e9)}(input, ${random(100)})`;
  lines.splice(random(lines.length), 2, statement(), statement(), statement());
  writeFileSync(file, lines.join("\n"));
}

const PROMPTS_A_SESSION = 5;

export class Agent {
  readonly #server: Server;
  readonly #dir: string;
  readonly #name: string;
  readonly #random: (below: number) => number;
  #prompts = 0;

  constructor(server: Server, dir: string, seed: number) {
    this.#server = server;
    this.#dir = dir;
    this.#name = `bench-${seed}`;
    this.#random = seeded(seed);
  }

  async prompt(): Promise<void> {
    const prompt_id = `p${++this.#prompts}`;
    const text = `Handle case ${this.#prompts} when the connection closes early, and keep the old behaviour otherwise`;
    await this.#record({ event: "prompt", prompt_id, type: "build", text, timestamp: new Date().toISOString() });
    await this.#record({ event: "reply", prompt_id, text: "Done. The new branch runs only after a short read." });
  }

  /** Changes a file in one tool call, and returns the milliseconds that its start and its end took. */
  async change(path: string, tool: "edit" | "shell"): Promise<number> {
    const what = tool === "edit" ? { paths: [path] } : { command: `sed -i -f script ${path}` };
    const start = await this.#record({ event: "tool-start", call_id: "call", ...what });
    edit(join(this.#dir, path), this.#random);
    const end = await this.#record({ event: "tool-end", call_id: "call" });
    if (!end.tasklet) throw new Failure(`the change to ${path} was not traced`);
    return start.ms + end.ms;
  }

  async #record(event: Event): Promise<{ ms: number; tasklet: string | undefined }> {
    const session_id = `${this.#name}-${Math.ceil(this.#prompts / PROMPTS_A_SESSION)}`;
    const { ms, result } = await this.#server.call("record", { dir: this.#dir, event: { ...event, session_id } });
    return { ms, tasklet: result.tasklet };
  }
}
